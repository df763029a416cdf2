//! Opening a capture, from the paths to a `Recording` for each dispatch.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::{self, Unpacked};
use super::context::Context;
use super::counter_files::{self, CounterFile};
use super::files::Files;
use super::foreign::Foreign;
use super::inventory::Inventory;
use super::objects::SuppliedObject;
use super::options::OpenOptions;
use super::paths::{self, file_name, has_extension};
use super::process::Processes;
use super::recording::Recording;
use super::ui::{self, Format};
use super::{copies, discover, names};
use crate::{Error, Health, Issue, IssueKind};

pub(crate) struct Found {
    pub(crate) recordings: Vec<Recording>,
    pub(crate) health: Health,
}

pub(crate) fn search(paths: &[&Path], options: &OpenOptions) -> Result<Found, Error> {
    let mut unpacked = Unpacked::default();
    let mut inventory = take_inventory(paths, &mut unpacked)?;
    let supplied =
        options.code_objects.iter().map(SuppliedObject::open).collect::<Result<_, _>>()?;
    let given: Vec<_> =
        options.counters.iter().map(|file| CounterFile::given(file)).collect::<Result<_, _>>()?;
    copies::drop_from(&mut inventory);
    let mut all = discover::dispatches(&mut inventory);
    let counters = counter_files::nearest(&inventory.counter_files, all.iter().map(Files::home));
    let homes_counters = |files: &Files| match &given[..] {
        [] => counters.get(files.home()).cloned().unwrap_or_default(),
        _ => given.clone(),
    };
    select(&mut all, &options.dispatches)?;
    let all = all.into_iter().map(|files| (homes_counters(&files), files)).collect();
    let all = without_other_formats(all, options, &unpacked, &mut inventory.health)?;

    let health = unpacked.shown_health(inventory.health);
    let context = Arc::new(Context {
        options: options.clone(),
        supplied,
        shared: Default::default(),
        decoders: Default::default(),
        unpacked,
    });
    let mut processes = Processes::default();
    let recording = |(counters, mut files): (_, Files)| {
        if !files.has_listing() {
            discover::look_nearby(&mut files);
        }
        let process = processes.of(&files);
        Recording::new(files, process, counters, context.clone())
    };
    Ok(Found { recordings: all.into_iter().map(recording).collect(), health })
}

fn take_inventory(paths: &[&Path], unpacked: &mut Unpacked) -> Result<Inventory, Error> {
    let (mut inventory, mut foreign, mut has_capture) = (Inventory::default(), Vec::new(), false);
    for &path in paths {
        let is_packed = archive::is_archive(path) && !path.is_dir();
        let root = if is_packed { unpacked.add(path)? } else { path.to_owned() };
        let outcome =
            inventory.add(&root).map_err(|cause| Error::Io { path: path.to_owned(), cause })?;
        match (outcome.has_capture, outcome.foreign) {
            (true, _) => has_capture = true,
            (false, Some(found)) => foreign.push(found),
            (false, None) => return Err(Error::NoCapture { path: path.to_owned() }),
        }
    }
    foreign.sort();
    if let Some((kind, path)) = foreign.first().filter(|_| !has_capture) {
        return Err(not_a_trace(*kind, unpacked.shown(path)));
    }
    // A shell's `*` also names the files that are found beside a capture anyway.
    for (kind, path) in foreign.iter().filter(|(kind, _)| *kind < Foreign::Counters) {
        inventory.health.add(passed_over(*kind, path));
    }
    Ok(inventory)
}

fn not_a_trace(kind: Foreign, path: PathBuf) -> Error {
    let (what, advice) = kind.words();
    Error::NotATrace { path, what, advice }
}

fn passed_over(kind: Foreign, path: &Path) -> Issue {
    Issue::new(IssueKind::PassedOver, format_args!("passed over: {}", kind.words().0)).in_file(path)
}

fn select(all: &mut Vec<Files>, wanted: &[u64]) -> Result<(), Error> {
    let number = |files: &Files| Some(files.ids?.dispatch);
    let present: BTreeSet<_> = all.iter().filter_map(number).collect();
    if let Some(&number) = wanted.iter().find(|number| !present.contains(number)) {
        return Err(Error::NoDispatch { number, present: present.into_iter().collect() });
    }
    let wanted: BTreeSet<_> = wanted.iter().collect();
    all.retain(|files| wanted.is_empty() || number(files).is_some_and(|it| wanted.contains(&it)));
    Ok(())
}

/// Folders of PC samples, and those of a later Wavelens, have the same names as the ones we read.
fn without_other_formats<T: Sync>(
    all: Vec<(T, Files)>,
    options: &OpenOptions,
    unpacked: &Unpacked,
    health: &mut Health,
) -> Result<Vec<(T, Files)>, Error> {
    let formats =
        options.threads.map(&all, |(_, files)| files.ui_folder.as_deref().map(ui::format));
    let (mut kept, mut sampled) = (Vec::new(), Vec::new());
    for (one, format) in all.into_iter().zip(formats) {
        match format {
            Some(Format::Newer { file, version }) => {
                return Err(Error::NewerFormat { path: unpacked.shown(&file), version });
            }
            Some(Format::PcSampling) if one.1.traces.is_empty() => sampled.extend(one.1.ui_folder),
            _ => kept.push(one),
        }
    }
    if let Some(folder) = sampled.first().filter(|_| kept.is_empty()) {
        return Err(not_a_trace(Foreign::PcSampling, unpacked.shown(folder)));
    }
    sampled.iter().for_each(|folder| health.add(passed_over(Foreign::PcSampling, folder)));
    Ok(kept)
}

/// Whether the existing `file` is a trace, or part of what opening `paths` finds.
pub(crate) fn would_read(paths: &[&Path], file: &Path) -> bool {
    let Ok(real) = file.canonicalize() else { return false };
    let is_it = |other: &Path| other.canonicalize().is_ok_and(|other| other == real);
    if [file, &real].iter().any(|path| has_extension(path, "att"))
        || paths.iter().any(|path| is_it(path))
    {
        return true;
    }
    let mut inventory = Inventory::default();
    paths.iter().for_each(|path| _ = inventory.add(path));
    if inventory.counter_files.iter().any(|other| is_it(other)) {
        return true;
    }
    // An earlier output of ours in the capture's folder is no input where it is passed over.
    copies::drop_from(&mut inventory);
    let (mut processes, mut seen) = (Processes::default(), BTreeSet::new());
    let name = file_name(&real);
    let may_be_in_ui = names::is_ui_file(&name) || names::is_ui_file(&file_name(file));
    discover::dispatches(&mut inventory).into_iter().any(|mut files| {
        if !files.has_listing() {
            discover::look_nearby(&mut files);
        }
        let ui_files =
            files.ui_folder.iter().filter(|_| may_be_in_ui).flat_map(|ui| paths::list(ui));
        let process = processes.of(&files);
        let is_new = seen.insert(Arc::as_ptr(&process));
        (files.traces.values().cloned().chain(files.listings()).chain(ui_files))
            .any(|other| is_it(&other))
            || (is_new && process.files().any(is_it))
    })
}
