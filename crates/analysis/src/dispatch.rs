//! One traced dispatch, whatever was kept of it, with what has been worked out from that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use wavelens_codeobj::CodeObject;
use wavelens_decode::{Family, Pc, Timing};
use wavelens_machine::{Choice, Target};

use crate::capture::Recording;
use crate::{Counters, Engine, Health, Issue, KernelProfile, Listing, Profile, counters, profile};

/// The traces that rocprofv3 files under one dispatch number. They can hold several kernels.
#[derive(Debug)]
pub struct Dispatch {
    pub(crate) recording: Recording,
    profile: OnceLock<Profile>,
    target: OnceLock<Choice>,
}

impl Dispatch {
    pub(crate) fn new(recording: Recording) -> Dispatch {
        Dispatch { recording, profile: OnceLock::new(), target: OnceLock::new() }
    }

    /// rocprofv3's dispatch id, where a name states it.
    pub fn number(&self) -> Option<u64> {
        self.recording.number()
    }

    /// The handle of the GPU, where a name states it. It changes from run to run.
    pub fn agent(&self) -> Option<u64> {
        self.recording.agent()
    }

    /// Tells it from dispatches of other runs with the same number: the folder and prefix of its
    /// raw traces, or else its JSON folder or stats file.
    pub fn location(&self) -> PathBuf {
        self.shown(&self.recording.location())
    }

    /// One of its files as the user knows it: one that was unpacked goes by its archive and entry.
    pub fn shown(&self, file: &Path) -> PathBuf {
        self.recording.shown(file)
    }

    /// The GPU's name, such as `gfx942`, if the capture or [`OpenOptions`](crate::OpenOptions) states it.
    pub fn gpu(&self) -> Option<&str> {
        let of_code =
            || Some(self.code_object(self.listing().rows().first()?.pc.code_object)?.gpu());
        let stated = self.recording.gpu().or_else(of_code);
        let known = stated.filter(|name| Target::named(name).is_some());
        known.or_else(|| self.recording.chosen_gpu()).or(stated)
    }

    /// The facts about its GPU. Where the capture does not name one that is known, the trace's
    /// family and the code's opcodes decide, and the choice says what was assumed.
    pub fn target(&self) -> &Choice {
        // Computed outside the lock, as the profile is.
        self.target.get().unwrap_or_else(|| {
            let of_header = self.engines().iter().find_map(|engine| Some(engine.header?.family));
            let of_version =
                Family::ALL.iter().copied().find(|it| Some(it.gfxip()) == self.gfxip());
            let texts = self.listing().rows().iter().map(|row| &*row.text);
            let choice = Target::choose(self.gpu(), of_header.or(of_version), texts);
            let choice = choice.with_engines(self.engines().len() as u32);
            self.target.get_or_init(|| choice)
        })
    }

    /// The major version of the instruction set, 9 to 12. A stats file does not state it.
    pub fn gfxip(&self) -> Option<u32> {
        self.recording.gfxip()
    }

    /// The timing conventions of its figures; `None` unless they are all decoded here.
    pub fn timing(&self) -> Option<Timing> {
        self.recording.timing()
    }

    /// The same, or else the later conventions if its saved files show that they follow those.
    pub(crate) fn known_timing(&self) -> Option<Timing> {
        self.timing().or_else(|| self.recording.saved().had_barriers_twice.then_some(Timing::V0_2))
    }

    /// The names of its counters: value `j` of a sample belongs to name `4 × bank + j`.
    pub fn counter_names(&self) -> &[String] {
        self.recording.counter_names()
    }

    /// For each source path as in [`Frame::file`](crate::Frame::file), the copy in the capture.
    pub fn source_snapshots(&self) -> BTreeMap<String, PathBuf> {
        self.recording.source_snapshots()
    }

    /// The address of each line number of the capture's own `code.json`, if it has one.
    #[doc(hidden)]
    pub fn saved_lines(&self) -> &[Pc] {
        self.recording.saved_lines()
    }

    /// The code object with the id `id`, if the capture has it. This opens it.
    pub fn code_object(&self, id: u64) -> Option<&CodeObject> {
        self.recording.code_object(id)
    }

    /// The `.sqtt_funcmap` section of a code object, which names its markers.
    pub fn funcmap(&self, code_object: u64) -> Option<String> {
        self.recording.funcmap(code_object)
    }

    /// Its shader engines, in order of number. Totals alone have none.
    pub fn engines(&self) -> &[Engine] {
        self.recording.engines()
    }

    /// The bytes of waves that one pass reads.
    pub fn input_bytes(&self) -> u64 {
        self.recording.input_bytes()
    }

    /// What each instruction cost. The first call makes one pass over the waves.
    pub fn profile(&self) -> &Profile {
        // Computed outside the lock: a pool thread that waits inside it could be handed a job that
        // needs the same value, and wait for itself.
        self.profile.get().unwrap_or_else(|| {
            let mut profile = profile::of(&self.recording);
            let mut health = counters::health(&self.recording, &profile);
            health.merge(std::mem::take(&mut profile.health));
            profile.health = self.recording.shown_health(health);
            self.profile.get_or_init(|| profile)
        })
    }

    /// The same, if it has been worked out.
    pub(crate) fn known_profile(&self) -> Option<&Profile> {
        self.profile.get()
    }

    /// A trace that a later pass found changed, which the profile's health cannot tell.
    #[doc(hidden)]
    pub fn changed_trace(&self) -> Option<&Issue> {
        self.recording.changed_trace()
    }

    /// The code that ran. With code objects, only a pass over the waves tells what to disassemble,
    /// so this computes the [`profile`](Self::profile).
    pub fn listing(&self) -> &Listing {
        self.shared_listing()
    }

    fn shared_listing(&self) -> &Arc<Listing> {
        match self.recording.has_code_objects() {
            true => &self.profile().listing,
            false => self.recording.saved_listing(),
        }
    }

    /// What went wrong on the way to its [`listing`](Self::listing).
    pub(crate) fn listing_health(&self) -> Health {
        match self.recording.has_code_objects() {
            true => self.profile().health.clone(),
            false => self.recording.shown_health(self.recording.saved_health().clone()),
        }
    }

    /// The hardware counters of one of the kernels of its [`profile`](Self::profile), from the
    /// launches with the same name and size in the capture's or the user's counter files.
    pub fn counters(&self, kernel: &KernelProfile) -> Option<Counters> {
        counters::of(&self.recording, self.profile(), kernel)
    }
}
