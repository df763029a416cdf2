//! What was kept of one dispatch: its engines, its saved listing, and one stream of its records.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wavelens_codeobj::CodeObject;
use wavelens_decode::{Code, Family, Header, Options, Pc, Record, Timing};

use super::code::Layout;
use super::context::Context;
use super::counter_files::CounterFile;
use super::files::Files;
use super::names::{self, TraceName};
use super::objects::Object;
use super::paths::{self, file_stem, has_extension};
use super::process::Process;
use super::saved::{SavedCount, SavedListing, SavedRows};
use super::side_files::{KernelSymbol, Launch};
use super::ui::{self, UiFolder};
use super::{att, stats_csv};
use crate::parallel::Threads;
use crate::{Health, Issue, IssueKind, Listing, Symbol};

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
    trace_bytes: u64,
}

#[derive(Debug)]
pub(crate) struct Recording {
    files: Files,
    pub(super) process: Arc<Process>,
    pub(super) context: Arc<Context>,
    pub(crate) counter_files: Vec<Arc<CounterFile>>,
    ui: Option<UiFolder>,
    /// With the traces for which JSON stands in.
    engines: OnceLock<(Vec<Engine>, Health)>,
    layout: OnceLock<Layout>,
    saved: OnceLock<(SavedListing, Health)>,
    saved_listing: OnceLock<Arc<Listing>>,
    changed_trace: OnceLock<Issue>,
}

/// What its files state.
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

/// Its code.
impl Recording {
    /// Whether the listing is to be disassembled. Wave files come with their own.
    pub(crate) fn has_code_objects(&self) -> bool {
        (self.has_traces() && !self.process.objects.is_empty()) || !self.context.supplied.is_empty()
    }

    pub(super) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }

    pub(super) fn object(&self, id: u64) -> Option<&Object> {
        let supplied = self.layout().supplied.iter().find(|object| object.id == id);
        let own = || self.process.objects.get(&id).filter(|it| self.has_traces() || self.lists(it));
        supplied.or_else(own)
    }

    /// Whether the saved listing shows that `object`, which only lies nearby, is the one that ran.
    fn lists(&self, object: &Object) -> bool {
        let symbols = self.saved().blocks.iter().filter_map(|block| block.symbol.as_ref());
        let mut symbols = symbols.filter(|symbol| symbol.pc.code_object == object.id).peekable();
        let has = |code: &CodeObject, symbol: &Symbol| {
            code.symbols()
                .iter()
                .any(|its| its.address == symbol.pc.address && *its.name == *symbol.mangled)
        };
        symbols.peek().is_some()
            && object.open().is_ok_and(|code| symbols.all(|symbol| has(code, symbol)))
    }

    pub(crate) fn code_object(&self, id: u64) -> Option<&CodeObject> {
        self.object(id)?.open().ok().map(|object| &**object)
    }

    pub(crate) fn funcmap(&self, code_object: u64) -> Option<String> {
        let section =
            self.code_object(code_object).and_then(|object| object.section(".sqtt_funcmap"));
        let saved = || self.saved().funcmaps.get(&code_object).cloned();
        section.map(|bytes| String::from_utf8_lossy(bytes).into_owned()).or_else(saved)
    }

    /// The best saved listing that can be read; it is empty if there is none.
    pub(crate) fn saved(&self) -> &SavedListing {
        &self.read_saved().0
    }

    pub(crate) fn saved_health(&self) -> &Health {
        &self.read_saved().1
    }

    fn read_saved(&self) -> &(SavedListing, Health) {
        self.saved.get_or_init(|| {
            let mut health = Health::default();
            let rows = self.files.listings().find_map(|file| health.keep(self.read_rows(&file)));
            (rows.map(SavedListing::new).unwrap_or_default(), health)
        })
    }

    fn read_rows(&self, file: &Path) -> Result<SavedRows, Issue> {
        let mut rows =
            if has_extension(file, "json") { ui::read_code(file) } else { stats_csv::read(file) }?;
        if self.context.options.timing == Timing::default() {
            rows.count_barriers_once();
        }
        Ok(rows)
    }

    pub(crate) fn saved_listing(&self) -> &Arc<Listing> {
        self.saved_listing.get_or_init(|| Arc::new(Listing::new(self.saved().blocks.clone())))
    }

    pub(crate) fn saved_lines(&self) -> &[Pc] {
        &self.saved().pc_of_line
    }

    /// What each saved file counts. Those that cannot be read go into `health`.
    pub(crate) fn saved_counts(&self, health: &mut Health) -> Vec<SavedCount> {
        let known = self.saved.get().map(|(saved, _)| &saved.count);
        let count = |file: PathBuf| match known.filter(|known| known.file == file) {
            Some(known) => Some(known.clone()),
            None => health.keep(self.read_rows(&file)).map(|rows| rows.count()),
        };
        self.files.listings().filter_map(count).collect()
    }
}

/// Its waves.
impl Recording {
    pub(crate) fn engines(&self) -> &[Engine] {
        &self.engines.get_or_init(|| self.find_engines()).0
    }

    fn find_engines(&self) -> (Vec<Engine>, Health) {
        let (mut engines, mut health) = (BTreeMap::new(), Health::default());
        let from_json = |number| Engine { number, trace_file: None, header: None, trace_bytes: 0 };
        let ui = self.ui_with_waves();
        let in_json = ui.map_or_else(BTreeSet::new, UiFolder::engines_with_waves);
        for (&number, file) in &self.files.traces {
            let is_known_to_json =
                || in_json.contains(&number) || ui.is_some_and(|ui| ui.index().file.is_some());
            let header = match att::header(file) {
                Err(issue) if is_known_to_json() => {
                    let message =
                        format!("{}; the JSON folder is read in its place", issue.message);
                    health.add(Issue::unreadable(file, message));
                    engines.insert(number, from_json(number));
                    continue;
                }
                header => header.ok(),
            };
            let trace_bytes = paths::size(file);
            engines.insert(
                number,
                Engine { number, trace_file: Some(file.clone()), header, trace_bytes },
            );
        }
        let is_all_json = engines.values().all(|engine| engine.trace_file.is_none());
        let others = match ui.filter(|_| is_all_json) {
            Some(ui) => {
                health.merge(ui.health());
                ui.engines()
            }
            None => in_json,
        };
        others
            .into_iter()
            .for_each(|number| _ = engines.entry(number).or_insert_with(|| from_json(number)));
        (engines.into_values().collect(), health)
    }

    /// What went wrong with the files that say which engines there are.
    pub(crate) fn index_health(&self) -> Health {
        self.engines.get_or_init(|| self.find_engines()).1.clone()
    }

    pub(crate) fn input_bytes(&self) -> u64 {
        let of_engine = |engine: &Engine| match (&engine.trace_file, &self.ui) {
            (None, Some(ui)) => {
                let files =
                    ui.wave_files(engine.number).iter().filter_map(|file| paths::stored(file));
                files.map(|file| paths::size(&file)).sum()
            }
            _ => engine.trace_bytes,
        };
        self.engines().iter().map(of_engine).sum()
    }

    pub(crate) fn stream(
        &self,
        engine: &Engine,
        code: &mut dyn Code,
        sink: &mut dyn FnMut(Record<'_>),
    ) -> Health {
        let asked = &self.context.options;
        match (&engine.trace_file, &self.ui) {
            (Some(file), _) => {
                let mut options = Options::default();
                (options.timing, options.known_code) = (asked.timing, self.layout().ranges.clone());
                let health = att::stream(file, options, &asked.progress, code, sink);
                if paths::size(file) == engine.trace_bytes {
                    return health;
                }
                let changed = Issue::new(
                    IssueKind::UnreadableTrace,
                    "the file was truncated or changed while it was read",
                );
                let changed = changed.in_file(&self.shown(file));
                Health::from_iter([self.changed_trace.get_or_init(|| changed).clone()])
            }
            (None, Some(ui)) => ui.stream(engine.number, self.saved(), asked, sink),
            (None, None) => Health::default(),
        }
    }

    pub(crate) fn changed_trace(&self) -> Option<&Issue> {
        self.changed_trace.get()
    }

    pub(super) fn trace_files(&self) -> impl Iterator<Item = &Path> {
        self.files.traces.values().map(PathBuf::as_path)
    }

    fn ui_with_waves(&self) -> Option<&UiFolder> {
        self.ui.as_ref().filter(|_| self.files.wants_decoded)
    }
}
