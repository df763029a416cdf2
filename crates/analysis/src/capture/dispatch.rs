//! One traced dispatch, whatever was kept of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wavelens_codeobj::CodeObject;
use wavelens_decode::{Code, Header, Options, Pc, Record, Timing};

use super::code::Layout;
use super::discover::Files;
use super::objects::Object;
use super::process::Process;
use super::side_files::Launch;
use super::ui::{self, UiFolder};
use super::{OpenOptions, SavedListing, att, names, stats_csv};
use crate::{Folded, Health, Listing, Profile, Progress, profile};

/// What figures are computed from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Origin {
    /// Raw `.att` files.
    Traces,
    /// The wave files of a `ui_output_*` folder.
    Json,
    /// The totals of a stats CSV or `code.json`. There are no waves.
    Totals,
}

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
}

/// The traces that rocprofv3 files under one dispatch number. They can hold several kernels.
#[derive(Debug)]
pub struct Dispatch {
    files: Files,
    pub(super) process: Arc<Process>,
    timing: Timing,
    progress: Progress,
    ui: Option<UiFolder>,
    engines: OnceLock<Vec<Engine>>,
    layout: OnceLock<Layout>,
    saved: OnceLock<Folded<SavedListing>>,
    listed: OnceLock<Folded<Arc<Listing>>>,
    profile: OnceLock<Profile>,
}

impl Dispatch {
    pub(super) fn new(files: Files, process: Arc<Process>, options: &OpenOptions) -> Dispatch {
        Dispatch {
            ui: files.ui_folder.as_deref().map(UiFolder::new),
            files,
            process,
            timing: options.timing,
            progress: options.progress.clone(),
            engines: OnceLock::new(),
            layout: OnceLock::new(),
            saved: OnceLock::new(),
            listed: OnceLock::new(),
            profile: OnceLock::new(),
        }
    }

    /// rocprofv3's dispatch id, where a name states it.
    pub fn number(&self) -> Option<u64> {
        self.files.ids.map(|ids| ids.dispatch)
    }

    /// The handle of the GPU, where a name states it. It changes from run to run.
    pub fn agent(&self) -> Option<u64> {
        self.files.ids.map(|ids| ids.agent)
    }

    /// Tells it from dispatches of other runs with the same number: the folder and prefix of its
    /// raw traces, or else its JSON folder or stats file.
    pub fn location(&self) -> PathBuf {
        let decoded = self.files.ui_folder.as_ref().or(self.files.stats_file.as_ref());
        let decoded = decoded.filter(|_| self.files.traces.is_empty());
        decoded.cloned().unwrap_or_else(|| self.files.folder.join(&self.files.prefix))
    }

    /// The GPU's name, such as `gfx942`, if the capture states it.
    pub fn gpu(&self) -> Option<&str> {
        let of_code =
            || Some(self.code_object(self.listing().rows().first()?.pc.code_object)?.gpu());
        self.process.gpu(self.agent()).or_else(of_code)
    }

    /// The major version of the instruction set, 9 to 12. A stats file does not state it.
    pub fn gfxip(&self) -> Option<u32> {
        let traced = self.engines().iter().find_map(|engine| engine.header);
        traced.map(|header| header.family.gfxip()).or_else(|| self.ui.as_ref()?.index().gfxip)
    }

    /// The timing conventions of its figures; `None` unless they are all decoded here.
    pub fn timing(&self) -> Option<Timing> {
        let all_raw = self.engines().iter().all(|engine| engine.trace_file.is_some());
        (all_raw && !self.files.traces.is_empty()).then_some(self.timing)
    }

    /// The names of its counters: value `j` of a sample belongs to name `4 × bank + j`.
    pub fn counter_names(&self) -> &[String] {
        self.ui.as_ref().map_or(&[], |ui| &ui.index().counter_names)
    }

    /// For each source path as in [`Frame::file`](crate::Frame::file), the copy in the capture.
    pub fn source_snapshots(&self) -> BTreeMap<String, PathBuf> {
        self.ui.as_ref().map(UiFolder::snapshots).unwrap_or_default()
    }

    /// The address of each line number of the capture's own `code.json`, if it has one.
    #[doc(hidden)]
    pub fn saved_lines(&self) -> &[Pc] {
        &self.saved().pc_of_line
    }

    /// The code object with the id `id`, if the capture has it. This opens it.
    pub fn code_object(&self, id: u64) -> Option<&CodeObject> {
        self.object(id)?.open().ok().map(|object| &**object)
    }

    /// The `.sqtt_funcmap` section of a code object, which names its markers.
    pub fn funcmap(&self, code_object: u64) -> Option<String> {
        let section =
            self.code_object(code_object).and_then(|object| object.section(".sqtt_funcmap"));
        let saved = || self.saved().funcmaps.get(&code_object).cloned();
        section.map(|bytes| String::from_utf8_lossy(bytes).into_owned()).or_else(saved)
    }

    /// Its shader engines, in order of number. Totals alone have none.
    pub fn engines(&self) -> &[Engine] {
        self.engines.get_or_init(|| {
            let traces = &self.files.traces;
            let mut numbers: BTreeSet<_> = traces.keys().copied().collect();
            if let Some(ui) = self.ui_with_waves() {
                numbers.extend(if traces.is_empty() {
                    ui.engines()
                } else {
                    ui.engines_with_waves()
                });
            }
            let engine = |number| {
                let trace_file = traces.get(&number).cloned();
                Engine { number, header: trace_file.as_deref().and_then(att::header), trace_file }
            };
            numbers.into_iter().map(engine).collect()
        })
    }

    /// The bytes of waves that one pass reads.
    pub fn input_bytes(&self) -> u64 {
        let files = self.engines().iter().flat_map(|engine| match (&engine.trace_file, &self.ui) {
            (None, Some(ui)) => ui.wave_files(engine.number),
            (file, _) => file.as_slice(),
        });
        files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }

    /// What each instruction cost. The first call makes one pass over the waves.
    pub fn profile(&self) -> &Profile {
        once(&self.profile, || profile::of(self))
    }

    /// The code that ran. With code objects, only a pass over the waves tells what to disassemble,
    /// so this computes the [`profile`](Self::profile).
    pub fn listing(&self) -> &Listing {
        &self.listed().value
    }

    pub(crate) fn listed(&self) -> &Folded<Arc<Listing>> {
        once(&self.listed, || {
            if self.has_code_objects() {
                let profile = self.profile();
                return Folded { value: profile.listing.clone(), health: profile.health.clone() };
            }
            let value = Arc::new(Listing::new(self.saved().blocks.clone()));
            Folded { value, health: self.saved_health() }
        })
    }

    pub(crate) fn has_code_objects(&self) -> bool {
        !self.process.objects.is_empty() || !self.process.supplied.is_empty()
    }

    /// The saved listing; it is empty if there is none.
    pub(crate) fn saved(&self) -> &SavedListing {
        let read = || {
            let mut health = Health::default();
            let in_ui = |name| Some(self.ui.as_ref()?.path.join(name)).filter(|file| file.exists());
            let json = in_ui("code.json").and_then(|file| health.keep(ui::read_code(&file)));
            let table = || self.files.stats_file.clone().or_else(|| in_ui("att_output.csv"));
            let value = json.or_else(|| health.keep(stats_csv::read(&table()?)));
            Folded { value: value.unwrap_or_default(), health }
        };
        &self.saved.get_or_init(read).value
    }

    /// What went wrong with the saved listing, if it was needed.
    pub(crate) fn saved_health(&self) -> Health {
        self.saved.get().map(|saved| saved.health.clone()).unwrap_or_default()
    }

    /// What went wrong with the files that name the engines of a JSON folder.
    pub(crate) fn index_health(&self) -> Health {
        self.ui_with_waves()
            .filter(|_| self.files.traces.is_empty())
            .map(UiFolder::health)
            .unwrap_or_default()
    }

    /// How many waves the JSON folder should hold.
    pub(crate) fn listed_wave_count(&self) -> Option<u64> {
        Some(self.ui.as_ref()?.index().wave_count()).filter(|count| *count > 0)
    }

    /// The kernel's name according to anything but the code.
    pub(crate) fn launched_kernel(&self) -> Option<&str> {
        let in_name =
            names::rocprofv2_kernel(&self.files.prefix).filter(|_| self.files.ids.is_none());
        in_name.or_else(|| Some(&self.launch()?.kernel))
    }

    pub(crate) fn stream(
        &self,
        engine: &Engine,
        code: &mut dyn Code,
        sink: &mut dyn FnMut(Record<'_>),
    ) -> Health {
        match (&engine.trace_file, &self.ui) {
            (Some(file), _) => {
                let mut options = Options::default();
                (options.timing, options.known_code) = (self.timing, self.layout().ranges.clone());
                att::stream(file, options, &self.progress, code, sink)
            }
            (None, Some(ui)) => ui.stream(engine.number, self.saved(), &self.progress, sink),
            (None, None) => Health::default(),
        }
    }

    pub(super) fn trace_files(&self) -> impl Iterator<Item = &Path> {
        self.files.traces.values().map(PathBuf::as_path)
    }

    pub(super) fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }

    pub(super) fn object(&self, id: u64) -> Option<&Object> {
        let supplied = self.layout().supplied.iter().find(|object| object.id == id);
        supplied.or_else(|| self.process.objects.get(&id))
    }

    pub(super) fn launch(&self) -> Option<&Launch> {
        self.process.launch(self.number()?)
    }

    fn ui_with_waves(&self) -> Option<&UiFolder> {
        self.ui.as_ref().filter(|_| self.files.reads_ui_waves)
    }
}

/// Computes outside the lock: a pool thread that waits inside it could be handed a job that needs
/// the same value, and wait for itself.
fn once<T>(cell: &OnceLock<T>, compute: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = compute();
        cell.get_or_init(|| value)
    })
}
