//! Joins raw traces, JSON folders and stats files into dispatches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::inventory::{self, Inventory, file_name, file_stem, folder_of};
use super::names::{Ids, TraceName};
use super::objects::SuppliedObject;
use super::process::Process;
use super::{Dispatch, OpenOptions};
use crate::Error;

/// How many folders above raw traces rocprofv3's other output is looked for, outside the given
/// paths. The default prefix puts it one above.
const LEVELS_ABOVE: usize = 2;

/// The files of one dispatch.
#[derive(Clone, Debug, Default)]
pub(super) struct Files {
    /// Where the raw traces lie, or else the stats file and the JSON folder.
    pub(super) folder: PathBuf,
    pub(super) prefix: String,
    pub(super) ids: Option<Ids>,
    pub(super) traces: BTreeMap<u32, PathBuf>,
    pub(super) ui_folder: Option<PathBuf>,
    /// Whether the JSON folder was asked for, and not just found nearby for its listing.
    pub(super) reads_ui_waves: bool,
    pub(super) stats_file: Option<PathBuf>,
}

impl Files {
    fn adopt(&mut self, decoded: &Files) {
        self.ids = self.ids.or(decoded.ids);
        self.ui_folder.clone_from(&decoded.ui_folder);
        self.stats_file.clone_from(&decoded.stats_file);
        self.reads_ui_waves = decoded.reads_ui_waves;
    }

    fn has_listing(&self) -> bool {
        self.ui_folder.is_some() || self.stats_file.is_some()
    }

    /// Whether nothing speaks against `other`, which lies here or above, being the same dispatch.
    fn may_go_with(&self, other: &Files) -> bool {
        let beside = |folder: &Path| self.folder.ancestors().take(2).any(|above| above == folder);
        (self.ids.is_none() || other.ids.is_none()) && beside(&other.folder)
    }
}

pub(super) fn dispatches(
    inventory: &Inventory,
    options: &OpenOptions,
) -> Result<Vec<Dispatch>, Error> {
    let supplied: Arc<[_]> =
        options.code_objects.iter().map(SuppliedObject::open).collect::<Result<_, _>>()?;
    let mut all = join(group_traces(inventory), group_decoded(inventory));
    all.sort_by_cached_key(|files| {
        let home = files.stats_file.as_deref().or(files.ui_folder.as_deref());
        (home.map_or(&*files.folder, folder_of).to_owned(), files.ids, files.prefix.clone())
    });

    let mut processes = BTreeMap::new();
    let dispatch = |files: Files| {
        let process = processes.entry((files.folder.clone(), files.prefix.clone()));
        let process = process.or_insert_with(|| Arc::new(Process::new(&files, supplied.clone())));
        Dispatch::new(files, process.clone(), options)
    };
    Ok(all.into_iter().map(dispatch).collect())
}

fn group_traces(inventory: &Inventory) -> Vec<Files> {
    let mut groups = BTreeMap::new();
    for path in &inventory.traces {
        let (stem, folder) = (file_stem(path), folder_of(path));
        let mut name = TraceName::parse(&stem);
        let key = |name: &TraceName| (folder, name.prefix.to_owned(), name.ids);
        // Two spellings of one engine, such as `se1` and `1`, are two traces.
        if groups
            .get(&key(&name))
            .is_some_and(|files: &Files| files.traces.contains_key(&name.engine))
        {
            name.prefix = &stem;
        }
        let files = groups.entry(key(&name)).or_insert_with(|| Files {
            folder: folder.to_owned(),
            prefix: name.prefix.to_owned(),
            ids: name.ids,
            ..Files::default()
        });
        files.traces.insert(name.engine, path.clone());
    }
    groups.into_values().collect()
}

/// Pairs each JSON folder with the stats file beside it or in it.
fn group_decoded(inventory: &Inventory) -> Vec<Files> {
    let described = |path: &Path| Files {
        folder: folder_of(path).to_owned(),
        ids: Ids::find(&file_name(path)),
        ..Files::default()
    };
    let mut groups: Vec<_> = (inventory.ui_folders.iter())
        .map(|ui| Files { ui_folder: Some(ui.clone()), reads_ui_waves: true, ..described(ui) })
        .collect();
    let tables = inventory.stats_files.iter();
    let mut tables: Vec<_> =
        tables.map(|file| Files { stats_file: Some(file.clone()), ..described(file) }).collect();

    let rules: [fn(&Files, &Files) -> bool; 3] = [
        |ui, table| ui.ids.is_some() && ui.ids == table.ids && ui.folder == table.folder,
        |ui, table| ui.ui_folder.as_ref() == Some(&table.folder),
        |ui, table| ui.folder == table.folder && ui.may_go_with(table),
    ];
    for rule in rules {
        let fits = |ui: &Files, table: &Files| ui.stats_file.is_none() && rule(ui, table);
        pair_unique(&mut groups, &mut tables, fits, |ui, table| {
            ui.ids = ui.ids.or(table.ids);
            ui.stats_file.clone_from(&table.stats_file);
        });
    }
    groups.extend(tables);
    groups
}

/// Gives each group of traces what rocprofv3 decoded from it. The rest stand alone.
fn join(mut raw: Vec<Files>, decoded: Vec<Files>) -> Vec<Files> {
    let mut taken = vec![false; decoded.len()];
    for files in &mut raw {
        let named_alike = |other: &Files| other.ids.is_some() && other.ids == files.ids;
        let nearest = (decoded.iter().enumerate())
            .filter(|(_, other)| {
                (named_alike(other) && files.folder.starts_with(&other.folder))
                    || other.ui_folder.as_ref() == Some(&files.folder)
            })
            .min_by_key(|(_, other)| std::cmp::Reverse(other.folder.as_os_str().len()));
        if let Some((index, other)) = nearest {
            files.adopt(other);
            taken[index] = true;
        }
    }
    let mut rest: Vec<_> = decoded
        .into_iter()
        .zip(taken)
        .filter(|(_, taken)| !taken)
        .map(|(files, _)| files)
        .collect();

    // Moved or renamed parts are joined only where there is one way to do it.
    let rules: [fn(&Files, &Files) -> bool; 2] = [
        |files, other| {
            let near = files.folder.starts_with(folder_of(&other.folder));
            files.ids.is_some() && files.ids == other.ids && near
        },
        Files::may_go_with,
    ];
    for rule in rules {
        let fits = |files: &Files, other: &Files| !files.has_listing() && rule(files, other);
        pair_unique(&mut raw, &mut rest, fits, Files::adopt);
    }
    raw.iter_mut().filter(|files| !files.has_listing()).for_each(look_nearby);
    raw.extend(rest);
    raw
}

/// Moves each of `parts` into the one of `wholes` that it fits, if neither fits another.
fn pair_unique(
    wholes: &mut [Files],
    parts: &mut Vec<Files>,
    fits: impl Fn(&Files, &Files) -> bool,
    adopt: impl Fn(&mut Files, &Files),
) {
    let candidates = parts.clone();
    parts.retain(|part| {
        let mut fitting = wholes.iter_mut().filter(|whole| fits(whole, part));
        let (Some(whole), None) = (fitting.next(), fitting.next()) else { return true };
        let unique = candidates.iter().filter(|other| fits(whole, other)).count() == 1;
        if unique {
            adopt(whole, part);
        }
        !unique
    });
}

/// Finds the listing of traces that were asked for without it.
fn look_nearby(files: &mut Files) {
    if let Some(name) = files.ids.map(Ids::ui_folder) {
        for folder in files.folder.ancestors().take(LEVELS_ABOVE + 1) {
            files.ui_folder = Some(folder.join(&name)).filter(|path| path.is_dir());
            files.stats_file =
                Some(folder.join(format!("stats_{name}.csv"))).filter(|path| path.exists());
            if files.has_listing() {
                return;
            }
        }
    }
    if files.folder.join("code.json").exists() {
        files.ui_folder = Some(files.folder.clone());
    } else if files.ids.is_none() {
        let mut tables = inventory::list(&files.folder);
        tables.retain(|file| inventory::is_stats_file(file));
        files.stats_file = tables.pop().filter(|_| tables.is_empty());
    }
}
