//! What was kept of one dispatch: its engines, its saved listing, and one stream of its records.

mod code;
mod waves;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wavelens_decode::{Family, Header, Timing};

use super::context::Context;
use super::counter_files::CounterFile;
use super::files::Files;
use super::layout::Layout;
use super::names::{self, TraceName};
use super::paths::{self, file_stem, has_extension};
use super::process::Process;
use super::saved::SavedListing;
use super::side_files::{KernelSymbol, Launch};
use super::ui::UiFolder;
use crate::parallel::Threads;
use crate::{Health, Issue, Listing, Symbol};

/// One shader engine of a dispatch.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Engine {
    /// Its number, counted across all dies.
    pub number: u32,
    /// Its raw trace; `None` where it is read from JSON.
    pub trace_file: Option<PathBuf>,
    /// The header of that trace, if it has a good one.
    pub header: Option<Header>,
    /// The size of that trace when it was first seen, which every pass must find again.
    pub(crate) trace_bytes: u64,
}

#[derive(Debug)]
pub(crate) struct Recording {
    files: Files,
    process: Arc<Process>,
    context: Arc<Context>,
    pub(crate) counter_files: Vec<Arc<CounterFile>>,
    ui: Option<UiFolder>,
    /// With the traces for which JSON stands in.
    engines: OnceLock<(Vec<Engine>, Health)>,
    layout: OnceLock<Layout>,
    saved: OnceLock<(SavedListing, Health)>,
    saved_listing: OnceLock<Arc<Listing>>,
    changed_trace: OnceLock<Issue>,
}

impl Recording {
    pub(super) fn new(
        files: Files,
        process: Arc<Process>,
        counter_files: Vec<Arc<CounterFile>>,
        context: Arc<Context>,
    ) -> Recording {
        Recording {
            ui: files.ui_folder.as_deref().map(UiFolder::new),
            files,
            process,
            context,
            counter_files,
            engines: OnceLock::new(),
            layout: OnceLock::new(),
            saved: OnceLock::new(),
            saved_listing: OnceLock::new(),
            changed_trace: OnceLock::new(),
        }
    }

    pub(crate) fn number(&self) -> Option<u64> {
        self.files.ids.map(|ids| ids.dispatch)
    }

    pub(crate) fn agent(&self) -> Option<u64> {
        self.files.ids.map(|ids| ids.agent)
    }

    pub(crate) fn location(&self) -> PathBuf {
        let decoded = self.files.ui_folder.as_ref().or(self.files.stats_file.as_ref());
        let decoded = decoded.filter(|_| !self.has_traces());
        decoded.cloned().unwrap_or_else(|| self.files.folder.join(&self.files.prefix))
    }

    pub(crate) fn shown(&self, file: &Path) -> PathBuf {
        self.context.unpacked.shown(file)
    }

    pub(crate) fn shown_health(&self, health: Health) -> Health {
        self.context.unpacked.shown_health(health)
    }

    pub(crate) fn threads(&self) -> Threads {
        self.context.options.threads
    }

    pub(crate) fn gpu(&self) -> Option<&str> {
        self.process.gpu(self.agent())
    }

    /// The GPU that the user names, unless the traces are of another family.
    pub(crate) fn chosen_gpu(&self) -> Option<&'static str> {
        let chosen = self.context.options.gpu?;
        self.gfxip().is_none_or(|traced| traced == chosen.family.gfxip()).then_some(chosen.name)
    }

    pub(crate) fn gfxip(&self) -> Option<u32> {
        let traced = self.engines().iter().find_map(|engine| engine.header);
        traced.map(|header| header.family.gfxip()).or_else(|| self.ui.as_ref()?.index().gfxip)
    }

    /// The format of its traces, as far as its files tell.
    pub(crate) fn family(&self) -> Option<Family> {
        let traced =
            self.engines().iter().find_map(|engine| engine.header).map(|header| header.family);
        let stated = |gfxip| Family::ALL.iter().copied().find(|family| family.gfxip() == gfxip);
        traced.or_else(|| stated(self.gfxip()?))
    }

    pub(crate) fn timing(&self) -> Option<Timing> {
        let all_raw = self.engines().iter().all(|engine| engine.trace_file.is_some());
        (all_raw && self.has_traces()).then_some(self.context.options.timing)
    }

    pub(crate) fn counter_names(&self) -> &[String] {
        self.ui.as_ref().map_or(&[], |ui| &ui.index().counter_names)
    }

    pub(crate) fn source_snapshots(&self) -> BTreeMap<String, PathBuf> {
        self.ui.as_ref().map(UiFolder::snapshots).unwrap_or_default()
    }

    pub(crate) fn has_traces(&self) -> bool {
        !self.files.traces.is_empty()
    }

    pub(crate) fn wants_decoded(&self) -> bool {
        self.files.wants_decoded
    }

    /// Whether the dispatch has more traces in its folder than were asked for.
    pub(crate) fn has_traces_beside(&self) -> bool {
        let is_left_out = |file: &PathBuf| {
            let stem = file_stem(file);
            let name = TraceName::parse(&stem);
            has_extension(file, "att")
                && (name.prefix, name.ids) == (&self.files.prefix, self.files.ids)
                && !self.files.traces.contains_key(&name.engine)
        };
        self.has_traces() && paths::list(&self.files.folder).iter().any(is_left_out)
    }

    /// `filenames.json`, and how many waves it names.
    pub(crate) fn listed_waves(&self) -> Option<(&Path, u64)> {
        let index = self.ui.as_ref()?.index();
        Some((index.file.as_deref()?, index.wave_count())).filter(|(_, count)| *count > 0)
    }

    pub(crate) fn launch(&self) -> Option<&Launch> {
        self.process.launch(self.number()?)
    }

    /// The kernel's name according to anything but the code.
    pub(crate) fn launched_kernel(&self) -> Option<&str> {
        let in_name =
            names::rocprofv2_kernel(&self.files.prefix).filter(|_| self.files.ids.is_none());
        in_name.or_else(|| Some(&self.launch()?.kernel))
    }

    /// What `results.json` says of a kernel.
    pub(crate) fn listed_kernel(&self, symbol: &Symbol) -> Option<&KernelSymbol> {
        self.process.results().ok()?.kernel(symbol.pc.code_object, &symbol.mangled)
    }

    /// What is wrong with the files that a pass over the waves does not read.
    pub(crate) fn health(&self) -> Health {
        let mut health = self.process.health();
        self.saved.get().into_iter().for_each(|(_, saved)| health.merge(saved.clone()));
        health.merge(self.ui.iter().filter_map(UiFolder::check_snapshots).collect());
        health
    }
}
