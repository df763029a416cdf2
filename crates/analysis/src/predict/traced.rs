//! Predicts the kernels of a capture from its code, its waves' paths and its launch.

use wavelens_machine::{Action, Code};

use super::input::{Declared, Kernel, Linked};
use super::launch;
use super::occupancy::{USUAL_WORKGROUP_ITEMS, as_asked, waves};
use super::summary::{Subject, Times};
use super::workgroups::Starts;
use super::{KernelPrediction, Options};
use crate::replay::{Replay, Residency, Sample, other_targets};
use crate::{Dispatch, Fold, KernelIndex, KernelProfile, ListedWave, Row, RowId};

/// The instructions of all waves that are run.
const STEPS: usize = 400_000;
/// More waves that start together are likelier to be several workgroups than one.
const LARGE_WORKGROUP_ITEMS: u32 = 512;

struct Samples<'a> {
    code: &'a Code,
    index: &'a KernelIndex<'a>,
    /// Each with the begins and the ends of all its waves.
    by_kernel: Vec<(Sample, Vec<[i64; 2]>)>,
}

impl Fold for Samples<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        if let Some(kernel) = self.index.of(wave.entry) {
            let (sample, lives) = &mut self.by_kernel[kernel];
            sample.add(self.code, wave);
            lives.push([wave.begin, wave.end]);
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
            let held = match options.waves_per_simd {
                Some(asked) => as_asked(asked, code.target()),
                None => format!(
                    "A SIMD holds {}, as in the capture",
                    waves(replay.workload.waves_per_simd())
                ),
            };
            said.push(format!("{held}."));
            if self.resources(kernel).workgroup_size.is_none() && has_barriers(&code, kernel) {
                let together = waves(replay.workload.workgroup_waves() as f64);
                said.push(format!(
                    "The capture does not state the workgroup: a barrier joins {together}."
                ));
            }
            said.push("The waves take the paths that they took in the capture.".into());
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
            Some(subject.predict(&replay, Times::of(&replay, &conditions)))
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
        let none = || vec![Default::default(); kernels.len()];
        let engines =
            self.fold(|_| Samples { code, index: &index, by_kernel: none() }, |all| all.by_kernel);
        let mut samples = vec![(Sample::default(), Starts::default()); kernels.len()];
        for engine in engines.value {
            for ((sample, starts), (other, lives)) in samples.iter_mut().zip(engine) {
                sample.merge(other);
                starts.add(&lives);
            }
        }
        let replay = |(kernel, (sample, starts)): (&KernelProfile, (Sample, Starts))| {
            let mut resources = self.resources(kernel);
            // Left to itself, the sample would go by the times of the barriers.
            if resources.workgroup_size.is_none() && has_barriers(code, kernel) {
                let (lanes, simds) = (
                    resources.wave_size.unwrap_or(*code.target().wave_size),
                    *code.target().timing.simds,
                );
                let waves =
                    starts.workgroup_waves((LARGE_WORKGROUP_ITEMS / lanes * simds / 4) as usize);
                let items =
                    waves.map_or(USUAL_WORKGROUP_ITEMS, |waves| waves as u32 * 4 / simds * lanes);
                resources.workgroup_size = Some([items, 1, 1]);
            }
            let mut replay = sample.replay(code, &resources, Residency::Peak, STEPS)?;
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
        let mut hits = vec![0; rows.len()];
        for (row, cost) in &kernel.rows {
            row.index().checked_sub(entry).into_iter().for_each(|place| hits[place] = cost.hits);
        }
        assumptions.push(
            "The capture has no whole wave of it, so its code and its counts are used.".into(),
        );
        let code = Code::new(code.target(), rows.iter().map(Row::for_machine), []);
        Some(Kernel {
            name: kernel.name.clone(),
            linked: Linked { rows, lines: Vec::new(), code, entry: 0, calls: Vec::new() },
            declared: Declared { resources: self.resources(kernel), largest_workgroup: None },
            hits,
            assumptions,
        })
    }
}

fn has_barriers(code: &Code, kernel: &KernelProfile) -> bool {
    kernel.rows.iter().any(|(row, _)| code[row.index()].action == Action::Barrier)
}
