//! The waves of a recording, from each engine's trace or else from JSON.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use wavelens_decode::{Code, Options, Record};

use super::{Engine, Recording};
use crate::capture::att::{Part, Reading};
use crate::capture::ui::UiFolder;
use crate::capture::{att, paths};
use crate::{Health, Issue, IssueKind};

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
        match (&engine.trace_file, &self.ui) {
            (Some(file), _) => self.read_trace(engine, file, |reading| reading.stream(code, sink)),
            (None, Some(ui)) => {
                ui.stream(engine.number, self.saved(), &self.context.options, true, sink)
            }
            (None, None) => Health::default(),
        }
    }

    /// The same, with a large trace cut into parts for several threads. Waves may lack timelines.
    pub(crate) fn stream_in_parts<C: Code>(
        &self,
        engine: &Engine,
        code: impl Fn() -> C + Sync,
        whole: &mut impl Part,
    ) -> Health {
        match (&engine.trace_file, &self.ui) {
            (Some(file), _) => self.read_trace(engine, file, |reading| {
                reading.stream_in_parts(self.threads(), code, whole)
            }),
            (None, Some(ui)) => ui.stream(
                engine.number,
                self.saved(),
                &self.context.options,
                false,
                &mut |record| whole.add(record),
            ),
            (None, None) => Health::default(),
        }
    }

    fn read_trace(
        &self,
        engine: &Engine,
        file: &Path,
        read: impl FnOnce(Reading<'_>) -> Health,
    ) -> Health {
        let (asked, mut options) = (&self.context.options, Options::default());
        (options.timing, options.known_code) = (asked.timing, self.layout().ranges.clone());
        let health = read(Reading {
            file,
            options,
            progress: &asked.progress,
            decoders: &self.context.decoders,
        });
        if paths::size(file) == engine.trace_bytes {
            return health;
        }
        let changed = Issue::new(
            IssueKind::UnreadableTrace,
            "the file was truncated or changed while it was read",
        );
        Health::from_iter([self
            .changed_trace
            .get_or_init(|| changed.in_file(&self.shown(file)))
            .clone()])
    }

    pub(crate) fn changed_trace(&self) -> Option<&Issue> {
        self.changed_trace.get()
    }

    fn ui_with_waves(&self) -> Option<&UiFolder> {
        self.ui.as_ref().filter(|_| self.files.wants_decoded)
    }
}
