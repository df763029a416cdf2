//! Passes over stray copies, such as `stats_… (1).csv` and `ui_output_… copy`.
//!
//! Names only say which files to compare. A copy is known by its content, which is the original's
//! or a beginning of it, and the fuller of the two is kept.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use super::files::Files;
use super::inventory::Inventory;
use super::names::{self, Ids, TraceName};
use super::paths::{self, file_name, file_stem, folder_of};
use super::{stats_csv, text};
use crate::{Health, Issue, IssueKind};

/// How many different files with like names a further one is compared with.
const COMPARED: usize = 8;
const OLD_STATS_FILE: &str = "att_output.csv";

pub(super) fn drop_from(inventory: &mut Inventory) {
    let Inventory { traces, ui_folders, stats_files, counter_files, health, .. } = inventory;
    let trace_name = |file: &Path| {
        let stem = file_stem(file);
        let name = TraceName::parse(&stem);
        (name.prefix.to_owned(), name.ids, name.engine)
    };
    let decoded_name =
        |name: &str| Ids::find(name).ok_or_else(|| names::before_copying(name).to_owned());
    thin(traces, trace_name, compare_files, health);
    thin(ui_folders, |folder| decoded_name(&file_name(folder)), compare_folders, health);
    thin(
        counter_files,
        |file| names::before_copying(&file_stem(file)).to_owned(),
        compare_files,
        health,
    );

    let has_ids = |file: &Path| Ids::find(&file_name(file)).is_some();
    if !stats_files.iter().all(|file| has_ids(file)) {
        let homes = stats_files.iter().map(|file| folder_of(file));
        let old: Vec<_> = homes.filter_map(|home| paths::find(home, OLD_STATS_FILE)).collect();
        stats_files.extend(old);
        // A copy under a name of its own, such as `backup.csv`.
        let renamed = |a: &Path, b: &Path| match (has_ids(a), has_ids(b)) {
            (true, false) => compare_files(a, b).map(|_| Ordering::Greater),
            (false, true) => compare_files(a, b).map(|_| Ordering::Less),
            _ => None,
        };
        thin(stats_files, paths::size, renamed, health);
    }
    thin(stats_files, |file| decoded_name(&file_stem(file)), compare_tables, health);
    stats_files.retain(|file| file_name(file) != OLD_STATS_FILE);
}

/// Of the paths in one folder with one `key`, keeps one of each set that `compare` finds related.
fn thin<K: Ord>(
    all: &mut BTreeSet<PathBuf>,
    key: impl Fn(&Path) -> K,
    compare: impl Fn(&Path, &Path) -> Option<Ordering>,
    health: &mut Health,
) {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for path in &*all {
        groups.entry((folder_of(path).as_os_str(), key(path))).or_default().push(path.as_path());
    }
    let mut copies = Vec::new();
    for mut group in groups.into_values().filter(|group| group.len() > 1) {
        // Copying lengthens a name.
        group.sort_by_key(|path| path.as_os_str().len());
        let mut kept: Vec<&Path> = Vec::new();
        for path in group {
            match kept.iter_mut().take(COMPARED).find_map(|one| Some((compare(one, path)?, one))) {
                Some((Ordering::Less, one)) => copies.push(std::mem::replace(one, path).to_owned()),
                Some(_) => copies.push(path.to_owned()),
                None => kept.push(path),
            }
        }
    }
    for copy in copies {
        all.remove(&copy);
        health.add(passed_over(&copy));
    }
}

/// Moves the traces of `other` to `files`, if they are the same dispatch's in a copied folder.
pub(super) fn merge_traces(files: &mut Files, other: &Files, health: &mut Health) -> bool {
    let fuller = |(engine, theirs): (&u32, &PathBuf)| {
        let Some(ours) = files.traces.get(engine) else { return Some((*engine, theirs.clone())) };
        Some((*engine, if compare_files(ours, theirs)?.is_lt() { theirs } else { ours }.clone()))
    };
    let is_alike = (&files.prefix, files.ids) == (&other.prefix, other.ids);
    let Some(traces) =
        is_alike.then(|| other.traces.iter().map(fuller).collect::<Option<Vec<_>>>()).flatten()
    else {
        return false;
    };
    for (engine, kept) in traces {
        let both = [files.traces.insert(engine, kept.clone()), other.traces.get(&engine).cloned()];
        both.iter()
            .flatten()
            .filter(|file| **file != kept)
            .for_each(|copy| health.add(passed_over(copy)));
    }
    true
}

fn passed_over(copy: &Path) -> Issue {
    Issue::new(IssueKind::PassedOver, "passed over, since another copy of it is read").in_file(copy)
}

/// Which is longer, if one file's content begins with all of the other's.
fn compare_files(a: &Path, b: &Path) -> Option<Ordering> {
    let (mut a, mut b) =
        (BufReader::new(text::reader(a).ok()?), BufReader::new(text::reader(b).ok()?));
    loop {
        // A gzip'd file that breaks off ends there.
        let (left, right) = (a.fill_buf().unwrap_or_default(), b.fill_buf().unwrap_or_default());
        let common = left.len().min(right.len());
        if common == 0 || left[..common] != right[..common] {
            return (common == 0).then(|| left.len().cmp(&right.len()));
        }
        a.consume(common);
        b.consume(common);
    }
}

/// A spreadsheet changes a copy's bytes, but not its figures.
fn compare_tables(a: &Path, b: &Path) -> Option<Ordering> {
    compare_files(a, b).or_else(|| {
        let [a, b] = [a, b].map(|file| stats_csv::read(file).ok().map(|rows| rows.hit()));
        (a == b && !a?.is_empty()).then_some(Ordering::Equal)
    })
}

fn compare_folders(a: &Path, b: &Path) -> Option<Ordering> {
    for name in ["code.json", OLD_STATS_FILE, "filenames.json", "occupancy.json"] {
        if let (Some(ours), Some(theirs)) = (paths::find(a, name), paths::find(b, name)) {
            compare_files(&ours, &theirs)?;
        }
    }
    let [a, b] = [a, b].map(|folder| {
        let parts =
            paths::list(folder).into_iter().filter(|file| names::is_ui_file(&file_name(file)));
        parts.map(|file| paths::size(&file)).sum::<u64>()
    });
    Some(a.cmp(&b))
}
