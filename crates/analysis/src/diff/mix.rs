//! What a build executes: its instructions by unit, and the work of the whole launch.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;
use wavelens_machine::{Descriptor, Traits, Unit};

use super::Run;

/// Amounts of work or waves differ if one is this many times the other. They are scaled up from the
/// traced waves, and an engine's share of a launch varies by some workgroups.
const CLEAR_FACTOR: f64 = 1.2;

/// How often the waves of each side execute one kind of instruction, over the whole launch as far
/// as it was traced. Unlike a count for each wave or iteration, that holds when the tile changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MixChange {
    /// The unit that runs it, such as `VALU`.
    pub unit: &'static str,
    /// For the matrix unit, which of its instructions.
    pub mnemonic: Option<Arc<str>>,
    /// The executions in A, on one engine; for each wave where the engines do not compare.
    pub a_count: f64,
    /// The same in B.
    pub b_count: f64,
}

/// What the mean traced wave of a run executes.
#[derive(Debug, Default)]
pub(crate) struct Mix {
    counts: BTreeMap<(Unit, Option<Arc<str>>), f64>,
    matrix_operations: f64,
    vector_operations: f64,
    /// Loaded from and stored to vector memory.
    bytes: [f64; 2],
    /// The waves of the launch, and those of the mean traced engine.
    waves: [Option<f64>; 2],
    /// The name of its GPU, and that of the family.
    gpu: [Option<String>; 2],
}

impl Mix {
    pub(crate) fn of(run @ Run { kernel, target, .. }: &Run) -> Mix {
        let lanes = kernel.resources.wave_size.unwrap_or(*target.wave_size);
        let items = |size: [u32; 3]| size.map(f64::from).iter().product::<f64>();
        let in_grid = kernel.resources.grid_size.map(|size| items(size) / f64::from(lanes));
        let gpu = [run.gpu.clone(), run.gfxip.map(|gfxip| format!("gfx{gfxip}"))];
        let mut mix = Mix { waves: [in_grid, run.waves_per_engine()], gpu, ..Mix::default() };
        for row in &kernel.rows {
            let each = Descriptor::parse(&row.site.instruction, target);
            let times = row.hits as f64 / kernel.waves.max(1) as f64;
            let name = (each.unit == Unit::Matrix).then(|| each.mnemonic.clone());
            *mix.counts.entry((each.unit, name)).or_default() += times;
            let (sum, amount) = match each.unit {
                Unit::Matrix => (&mut mix.matrix_operations, each.operations(lanes)),
                Unit::Valu => (&mut mix.vector_operations, each.operations(lanes)),
                Unit::VectorMemory if !each.has(Traits::SCRATCH) => {
                    (&mut mix.bytes[usize::from(!each.has(Traits::LOAD))], each.bytes(lanes))
                }
                _ => continue,
            };
            *sum += times * amount as f64;
        }
        mix
    }

    /// How many times the waves of `self` those of `other` are.
    fn waves_against(&self, other: &Mix) -> Option<f64> {
        let of_launch = self.waves[0].zip(other.waves[0]);
        of_launch.or_else(|| self.engine_waves(other)).map(|(own, other)| other / own)
    }

    /// The waves of an engine of each. Another GPU has other engines, so those do not compare.
    fn engine_waves(&self, other: &Mix) -> Option<(f64, f64)> {
        self.waves[1].zip(other.waves[1]).filter(|_| self.gpus_against(other).is_none())
    }

    /// The GPUs of the two, if they are known to differ.
    pub(crate) fn gpus_against<'a>(&'a self, other: &'a Mix) -> Option<(&'a str, &'a str)> {
        let known = |level: usize| self.gpu[level].as_deref().zip(other.gpu[level].as_deref());
        (0..2).filter_map(known).find(|(own, other)| own != other)
    }

    /// The same, if the two launches do the same work with clearly different numbers of waves.
    pub(super) fn waves_for_the_same_work(&self, other: &Mix) -> Option<f64> {
        let (waves, (work, _)) = (self.waves_against(other)?, self.work_factor(other)?);
        (is_clear(waves) && !is_clear(work)).then_some(waves)
    }

    /// How many times the work of `self` that of `other` is, and in what, if they clearly differ.
    pub(crate) fn work_against(&self, other: &Mix) -> Option<(f64, &'static str)> {
        self.work_factor(other).filter(|(factor, _)| is_clear(*factor))
    }

    /// Tuning changes much else, so without matrix work both loads and stores must have moved.
    fn work_factor(&self, other: &Mix) -> Option<(f64, &'static str)> {
        let waves = self.waves_against(other)?;
        let factor = |a: f64, b: f64| (a > 0.0 && b > 0.0).then(|| waves * b / a);
        let in_matrix = factor(self.matrix_operations, other.matrix_operations);
        let in_memory = [0, 1].map(|way| factor(self.bytes[way], other.bytes[way]));
        // The factor that is nearer to 1, or 1 if they disagree.
        let in_memory =
            in_memory.into_iter().flatten().reduce(|a, b| 1f64.clamp(a.min(b), a.max(b)));
        (in_matrix.map(|it| (it, "matrix operations")))
            .or(in_memory.map(|it| (it, "bytes loaded and stored")))
            .or(factor(self.vector_operations, other.vector_operations)
                .map(|it| (it, "vector operations")))
    }
}

pub(super) fn is_clear(factor: f64) -> bool {
    factor.max(1.0 / factor) >= CLEAR_FACTOR
}

pub(super) fn changes([a, b]: &[Mix; 2]) -> Vec<MixChange> {
    let waves: [f64; 2] = a.engine_waves(b).map_or([1.0; 2], Into::into);
    let mut both = BTreeMap::<&(Unit, Option<Arc<str>>), [f64; 2]>::new();
    for (side, mix) in [a, b].into_iter().enumerate() {
        for (kind, count) in &mix.counts {
            both.entry(kind).or_default()[side] = count * waves[side];
        }
    }
    let change = |((unit, mnemonic), [a_count, b_count]): (&(Unit, Option<Arc<str>>), [f64; 2])| {
        MixChange { unit: unit.label(), mnemonic: mnemonic.clone(), a_count, b_count }
    };
    both.into_iter().map(change).collect()
}
