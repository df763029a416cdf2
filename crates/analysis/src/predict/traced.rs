//! Predicts the kernels of a capture from its code, its waves' paths and its launch.

use wavelens_machine::Code;

use super::input::Kernel;
use super::launch::{self, waves};
use super::summary::Subject;
use super::{KernelPrediction, Options};
use crate::replay::{Replay, Residency, Sample, other_targets};
use crate::{Dispatch, Fold, KernelIndex, KernelProfile, ListedWave, Row, RowId};

/// The instructions of all waves that are run.
const STEPS: usize = 400_000;

struct Samples<'a> {
    code: &'a Code,
    index: &'a KernelIndex<'a>,
    by_kernel: Vec<Sample>,
}

impl Fold for Samples<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        if let Some(kernel) = self.index.of(wave.entry) {
            self.by_kernel[kernel].add(self.code, wave);
        }
    }
}

impl Dispatch {
    /// One for each of [`Profile::kernels`](crate::Profile::kernels), in the same order; `None`
    /// for one without code. The times of its instructions play no part.
    pub fn predict(&self, options: &Options) -> Vec<Option<KernelPrediction>> {
        let choice = self.target();
        let code = self.listing().code(choice.target);
        let predict = |(kernel, replay): (&KernelProfile, Option<Replay<'_>>)| {
            let mut said = Vec::from_iter(choice.assumption.is_some().then(|| choice.to_string()));
            let Some(replay) = replay else {
                return Some(launch::predict(&self.untraced(kernel, &code, said)?, options));
            };
            let conditions = options.conditions(&kernel.name, code.target(), &mut said);
            let how =
                if options.waves_per_simd.is_some() { "as asked" } else { "as in the capture" };
            let held = waves(replay.workload.waves_per_simd());
            said.push(format!(
                "A SIMD holds {held}, {how}. The waves take the paths that they took there."
            ));
            let (first_row, rows) = self.rows_of(kernel)?;
            let subject = Subject {
                name: kernel.name.clone(),
                rows,
                first_row,
                lines: &[],
                conditions,
                other_targets: &other_targets(choice),
                said,
            };
            Some(subject.predict(&replay, &[]))
        };
        self.profile().kernels.iter().zip(self.replays(&code, options)).map(predict).collect()
    }

    /// Streams the waves of that prediction to `fold`, as [`read`](Self::read) does the real ones.
    pub fn read_predicted(&self, options: &Options, fold: &mut dyn Fold) {
        let code = self.listing().code(self.target().target);
        for (kernel, replay) in self.profile().kernels.iter().zip(self.replays(&code, options)) {
            let Some(replay) = replay else { continue };
            let conditions = options.conditions(&kernel.name, code.target(), &mut Vec::new());
            replay.workload.run(&conditions).records(|wave, rows| {
                let rows: Vec<_> = rows.iter().map(|row| Some(RowId::new(*row as usize))).collect();
                fold.wave(&ListedWave { wave, rows: &rows });
            });
        }
    }

    fn replays<'a>(&self, code: &'a Code, options: &Options) -> Vec<Option<Replay<'a>>> {
        let (kernels, index) = (&self.profile().kernels, KernelIndex::new(self.profile()));
        let none = || vec![Sample::default(); kernels.len()];
        let engines =
            self.fold(|_| Samples { code, index: &index, by_kernel: none() }, |all| all.by_kernel);
        let mut samples = none();
        for engine in engines.value {
            samples.iter_mut().zip(engine).for_each(|(sample, other)| sample.merge(other));
        }
        let replay = |(kernel, sample): (&KernelProfile, Sample)| {
            let mut replay =
                sample.replay(code, &self.resources(kernel), Residency::Peak, STEPS)?;
            if let Some(asked) = options.waves_per_simd {
                let all = asked.clamp(1, *code.target().wave_slots) * *code.target().timing.simds;
                replay.workload = replay.workload.with_resident_waves(all as usize);
            }
            Some(replay)
        };
        kernels.iter().zip(samples).map(replay).collect()
    }

    /// The first of a kernel's rows, and all of them.
    fn rows_of(&self, kernel: &KernelProfile) -> Option<(usize, &[Row])> {
        let ran = kernel.rows.first()?.0.index()..kernel.rows.last()?.0.index() + 1;
        let own = kernel.symbol.as_ref().map_or(ran.clone(), |symbol| symbol.rows.clone());
        let all = own.start.min(ran.start)..own.end.max(ran.end);
        Some((all.start, &self.listing().rows()[all]))
    }

    fn untraced(
        &self,
        kernel: &KernelProfile,
        code: &Code,
        mut assumptions: Vec<String>,
    ) -> Option<Kernel> {
        let (first_row, all) = self.rows_of(kernel)?;
        let entry = kernel.symbol.as_ref().map_or(first_row, |symbol| symbol.rows.start);
        let rows = all[entry - first_row..].to_vec();
        assumptions.push("The capture has no whole wave of it, so only its code is used.".into());
        Some(Kernel {
            name: kernel.name.clone(),
            code: Code::new(code.target(), rows.iter().map(Row::for_machine), []),
            rows,
            lines: Vec::new(),
            resources: self.resources(kernel),
            largest_workgroup: None,
            assumptions,
        })
    }
}
