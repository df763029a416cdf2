//! Joins raw traces, JSON folders and stats files into dispatches.

use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::path::Path;

use super::copies;
use super::files::Files;
use super::inventory::{self, Inventory};
use super::names::{Ids, TraceName};
use super::paths::{self, file_name, file_stem, folder_of};
use crate::Health;

/// How many folders above raw traces rocprofv3's other output is looked for, outside the given
/// paths. The default prefix puts it one above.
const LEVELS_ABOVE: usize = 2;

/// The dispatches, by folder and then by number.
pub(super) fn dispatches(inventory: &mut Inventory) -> Vec<Files> {
    let (raw, decoded) = (group_traces(inventory), group_decoded(inventory));
    let mut all = join(raw, decoded, &mut inventory.health);
    all.sort_by_cached_key(|files| (files.home().to_owned(), files.ids, files.prefix.clone()));
    all
}

fn group_traces(inventory: &Inventory) -> Vec<Files> {
    let mut groups = BTreeMap::new();
    // Where two traces claim one engine, the one with the plainer name gets it.
    let mut traces: Vec<_> = inventory.traces.iter().collect();
    traces.sort_by_key(|path| path.as_os_str().len());
    for path in traces {
        let (stem, folder) = (file_stem(path), folder_of(path));
        let mut name = TraceName::parse(&stem);
        let key = |name: &TraceName| (folder.as_os_str(), name.prefix.to_owned(), name.ids);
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

/// A place at which a whole looks for a part. Keys keep the joining linear in the dispatches.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key(OsString, Option<Ids>);

fn key(path: &Path, ids: Option<Ids>) -> Key {
    Key(path.as_os_str().to_owned(), ids)
}

/// The keys of a whole, and the one of a part.
type Rule = (fn(&Files) -> Vec<Key>, fn(&Files) -> Option<Key>);

/// Where ids are missing on either side, they cannot speak against the two going together.
fn loose_keys(whole: &Files, levels: usize) -> Vec<Key> {
    let any_ids = whole.ids.is_none().then_some(Some(Ids::ANY));
    let folders = whole.folder.ancestors().take(levels);
    folders
        .flat_map(|folder| any_ids.into_iter().chain([None]).map(|ids| key(folder, ids)))
        .collect()
}

fn loose_key(part: &Files) -> Option<Key> {
    Some(key(&part.folder, part.ids.map(|_| Ids::ANY)))
}

/// Pairs each JSON folder with the stats file beside it or in it.
fn group_decoded(inventory: &Inventory) -> Vec<Files> {
    let described = |path: &Path| Files {
        folder: folder_of(path).to_owned(),
        ids: Ids::find(&file_name(path)),
        wants_decoded: true,
        ..Files::default()
    };
    let mut groups: Vec<_> = (inventory.ui_folders.iter())
        .map(|ui| Files { ui_folder: Some(ui.clone()), ..described(ui) })
        .collect();
    let mut tables: Vec<_> = (inventory.stats_files.iter())
        .map(|file| Files { stats_file: Some(file.clone()), ..described(file) })
        .collect();

    let the_folder = |ui: &Files| Vec::from_iter(ui.ui_folder.as_deref().map(|it| key(it, None)));
    let rules: [Rule; 4] = [
        (the_folder, |table| {
            let stem = file_stem(table.stats_file.as_ref()?);
            Some(key(&table.folder.join(stem.strip_prefix("stats_")?), None))
        }),
        (|ui| vec![key(&ui.folder, ui.ids)], |table| Some(key(&table.folder, Some(table.ids?)))),
        (the_folder, |table| Some(key(&table.folder, None))),
        (|ui| loose_keys(ui, 1), loose_key),
    ];
    for rule in rules {
        pair_unique(
            groups.iter_mut().filter(|ui| ui.stats_file.is_none()),
            &mut tables,
            rule,
            |ui, table| {
                ui.ids = ui.ids.or(table.ids);
                ui.stats_file.clone_from(&table.stats_file);
            },
        );
    }
    groups.extend(tables);
    groups
}

/// Gives each group of traces what rocprofv3 decoded from it. The rest stand alone.
fn join(mut found: Vec<Files>, decoded: Vec<Files>, health: &mut Health) -> Vec<Files> {
    let name_length = |files: &Files| {
        files.ui_folder.as_ref().or(files.stats_file.as_ref()).map(|path| path.as_os_str().len())
    };
    let mut by_key = HashMap::<_, usize>::new();
    for (index, files) in decoded.iter().enumerate() {
        let named = files.ids.map(|ids| key(&files.folder, Some(ids)));
        for key in named.into_iter().chain(files.ui_folder.as_ref().map(|ui| key(ui, None))) {
            let best = by_key.entry(key).or_insert(index);
            *best = std::cmp::min_by_key(*best, index, |one| name_length(&decoded[*one]));
        }
    }
    let (mut raw, mut owners) = (Vec::<Files>::new(), vec![None; decoded.len()]);
    found.sort_by_key(|files| files.folder.as_os_str().len());
    for mut files in found {
        let named = |folder| by_key.get(&key(folder, Some(files.ids?)));
        let around = || by_key.get(&key(&files.folder, None));
        let nearest = named(&files.folder)
            .or_else(around)
            .or_else(|| files.folder.ancestors().find_map(named));
        if let Some(&index) = nearest {
            let owner: &mut Option<usize> = &mut owners[index];
            files.adopt(&decoded[index]);
            if owner.is_some_and(|owner| copies::merge_traces(&mut raw[owner], &files, health)) {
                continue;
            }
            owner.get_or_insert(raw.len());
        }
        raw.push(files);
    }
    let unowned = decoded.into_iter().zip(owners).filter(|(_, owner)| owner.is_none());
    let mut rest: Vec<_> = unowned.map(|(files, _)| files).collect();

    // Moved or renamed parts are joined only where there is one way to do it.
    let rules: [Rule; 2] = [
        (
            |files| files.folder.ancestors().map(|above| key(above, files.ids)).collect(),
            |other| Some(key(folder_of(&other.folder), Some(other.ids?))),
        ),
        (|files| loose_keys(files, 2), loose_key),
    ];
    for rule in rules {
        pair_unique(
            raw.iter_mut().filter(|files| !files.has_listing()),
            &mut rest,
            rule,
            Files::adopt,
        );
    }
    raw.extend(rest);
    raw
}

/// Moves each of `parts` into the one of `wholes` that it fits, if neither fits another.
fn pair_unique<'a>(
    wholes: impl Iterator<Item = &'a mut Files>,
    parts: &mut Vec<Files>,
    (keys_of_whole, key_of_part): Rule,
    adopt: impl Fn(&mut Files, &Files),
) {
    // For each key, its parts and how many wholes look there.
    let mut places = HashMap::<_, (Vec<usize>, usize)>::new();
    for (index, key) in
        parts.iter().enumerate().filter_map(|(index, part)| Some((index, key_of_part(part)?)))
    {
        places.entry(key).or_default().0.push(index);
    }
    let wholes: Vec<_> =
        wholes.take_while(|_| !places.is_empty()).map(|it| (keys_of_whole(it), it)).collect();
    for key in wholes.iter().flat_map(|(keys, _)| keys) {
        places.get_mut(key).into_iter().for_each(|(_, seekers)| *seekers += 1);
    }
    let mut is_left = vec![true; parts.len()];
    for (keys, whole) in wholes {
        let mut fitting = keys.iter().filter_map(|key| places.get(key));
        if let (Some((indexes, 1)), None) = (fitting.next(), fitting.next())
            && let [index] = indexes[..]
        {
            adopt(whole, &parts[index]);
            is_left[index] = false;
        }
    }
    let mut is_left = is_left.into_iter();
    parts.retain(|_| is_left.next() == Some(true));
}

/// Finds the listing of traces that were asked for without it.
pub(super) fn look_nearby(files: &mut Files) {
    if let Some(name) = files.ids.map(Ids::ui_folder) {
        for folder in files.folder.ancestors().take(LEVELS_ABOVE + 1) {
            files.ui_folder = Some(folder.join(&name)).filter(|path| path.is_dir());
            files.stats_file = paths::find(folder, &format!("stats_{name}.csv"));
            if files.has_listing() {
                return;
            }
        }
    }
    if paths::find(&files.folder, "code.json").is_some() {
        files.ui_folder = Some(files.folder.clone());
    } else if files.ids.is_none() {
        let mut tables = paths::list(&files.folder);
        tables.retain(|file| inventory::is_stats_file(file));
        files.stats_file = tables.pop().filter(|_| tables.is_empty());
    }
}
