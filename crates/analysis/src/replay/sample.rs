//! The paths of a kernel's first waves on one compute unit, and how they were launched.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wavelens_machine::model::{Launch, Workload};
use wavelens_machine::{Action, Code};

use super::Replay;
use super::shorten::{busiest_loop, shorten, trips_within};
use crate::{ListedWave, Resources};

const MOST_WAVES: usize = 256;
const MOST_STEPS: usize = 500_000;
/// Longer waves lose iterations, and past four times as many steps, their end.
const WAVE_STEPS: usize = 10_000;
/// A workgroup that runs less than this part of the longest one's instructions has left at once.
const IDLE_SHARE: f64 = 0.1;
/// Waves that leave a barrier within this time of each other are one workgroup's.
const RELEASE_CYCLES: i64 = 64;
/// A workgroup of one wave passes its barriers sooner.
const HELD_CYCLES: i64 = 16;

/// How many workgroups a replay runs at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Residency {
    /// As many as the compute unit held at most.
    Peak,
    /// As many as it held on average, while it held any.
    Mean,
}

#[derive(Clone, Debug)]
struct SampledWave {
    rows: Vec<u32>,
    /// The iterations of the shortened loop that it had, and those that it kept.
    iterations: [u64; 2],
    simd: u8,
    life: [i64; 2],
    /// When it left its first barrier.
    release: Option<i64>,
    /// Whether it had to wait at any.
    was_held: bool,
}

/// Takes the waves of one engine as they end, until it has enough.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sample {
    waves: Vec<SampledWave>,
    steps: usize,
    /// The instructions of the longest wave, before it was shortened.
    longest: usize,
    shortened_loop: Option<usize>,
}

impl Sample {
    pub(crate) fn add(&mut self, code: &Code, wave: &ListedWave<'_>) {
        if self.waves.len() >= MOST_WAVES || self.steps >= MOST_STEPS {
            // Waves that leave at once end first, and must not crowd out those that work.
            if (self.longest as f64) >= IDLE_SHARE * wave.rows.len() as f64 {
                return;
            }
            *self = Sample::default();
        }
        let mut rows: Vec<_> = wave.rows.iter().flatten().map(|row| row.index() as u32).collect();
        if !wave.complete || rows.is_empty() || rows.len() < wave.rows.len() {
            return;
        }
        // Under the timing conventions of 0.2, a barrier is an entry and an exit.
        let is_barrier = |row: u32| code[row as usize].action == Action::Barrier;
        let released = |place: usize| {
            let next = &wave.instructions[(place + 1).min(rows.len() - 1)];
            let is_exit = rows.get(place + 1) == Some(&rows[place]);
            next.time + i64::from(next.stall()) * i64::from(is_exit)
        };
        let barriers = || (0..rows.len()).filter(|place| is_barrier(rows[*place]));
        let release = barriers().next().map(released);
        let was_held =
            barriers().any(|place| released(place) - wave.instructions[place].time > HELD_CYCLES);
        rows.dedup_by(|row, before| row == before && is_barrier(*row));
        self.longest = self.longest.max(rows.len());
        let mut iterations = [0; 2];
        if rows.len() > WAVE_STEPS {
            self.shortened_loop = self.shortened_loop.or_else(|| busiest_loop(code, &rows));
        }
        if let Some(number) = self.shortened_loop {
            let trips = trips_within(code, number, WAVE_STEPS);
            (rows, iterations) = shorten(code, &rows, (number, trips), 4 * WAVE_STEPS);
        }
        rows.truncate(4 * WAVE_STEPS);
        rows.shrink_to_fit();
        self.steps += rows.len();
        let (simd, life) = (wave.place.simd, [wave.begin, wave.end]);
        self.waves.push(SampledWave { rows, iterations, simd, life, release, was_held });
    }

    /// Keeps the sample of the engine that had more work. The first wins a tie.
    pub(crate) fn merge(&mut self, other: Sample) {
        if other.steps > self.steps {
            *self = other;
        }
    }

    /// Whole rounds of workgroups, of about `steps` instructions in all.
    pub(crate) fn replay<'a>(
        &self,
        code: &'a Code,
        resources: &Resources,
        residency: Residency,
        steps: usize,
    ) -> Option<Replay<'a>> {
        let lanes = resources.wave_size.unwrap_or(*code.target().wave_size);
        let mut groups = self.workgroups(code, resources, lanes);
        let length = |group: &Vec<&SampledWave>| group.iter().map(|wave| wave.rows.len()).max();
        let longest = groups.iter().filter_map(length).max()?;
        groups.retain(|group| length(group) >= Some((IDLE_SHARE * longest as f64) as usize));
        let resident = resident(&groups, residency);
        let round_waves = resident * groups[0].len();
        let rounds = (steps / (round_waves * longest)).clamp(1, groups.len() / resident);
        groups.truncate(rounds * resident);

        let wave_steps = steps / round_waves;
        let long_wave = groups.iter().flatten().find(|wave| wave.rows.len() > wave_steps);
        let cut = self.shortened_loop.or_else(|| busiest_loop(code, &long_wave?.rows));
        let mut launch = Launch { resident_workgroups: resident, lanes, ..Launch::default() };
        let (mut known, mut iterations) = (FxHashMap::default(), [0; 2]);
        for group in &groups {
            let path = |wave: &&SampledWave| {
                let (rows, [had, kept]) = cut.map_or((wave.rows.clone(), [0; 2]), |number| {
                    let trips = trips_within(code, number, wave_steps);
                    shorten(code, &wave.rows, (number, trips), 4 * wave_steps.max(1000))
                });
                let weight = wave.iterations[0].max(1) as f64 / wave.iterations[1].max(1) as f64;
                iterations = [iterations[0] + (had as f64 * weight) as u64, iterations[1] + kept];
                *known.entry(rows).or_insert_with_key(|rows| {
                    launch.paths.push(rows.clone());
                    launch.paths.len() - 1
                })
            };
            let paths = group.iter().map(path).collect();
            launch.workgroups.push(paths);
        }
        let shortened = cut.filter(|_| iterations[0] > iterations[1]);
        let shortened =
            shortened.map(|number| (number, iterations[0] as f64 / iterations[1] as f64));
        Some(Replay { workload: Workload::new(code, &launch), shortened })
    }

    /// In the order of launch, each with its waves dealt out by SIMD.
    fn workgroups(&self, code: &Code, resources: &Resources, lanes: u32) -> Vec<Vec<&SampledWave>> {
        let mut waves: Vec<_> = self.waves.iter().collect();
        waves.sort_by_key(|wave| wave.life[0]);
        let items = resources.workgroup_items();
        let of_four_simds = items.map(|items| items.div_ceil(lanes) as usize);
        let stated =
            of_four_simds.map(|waves| (waves * *code.target().timing.simds as usize).div_ceil(4));
        let size = stated.unwrap_or_else(|| size_by_barriers(&waves)).clamp(1, waves.len().max(1));
        let dealt = |group: &[&'_ SampledWave]| {
            let mut on_simd = [0; 4];
            let mut turn = |wave: &SampledWave| {
                on_simd[usize::from(wave.simd % 4)] += 1;
                (on_simd[usize::from(wave.simd % 4)], wave.simd)
            };
            let mut order: Vec<_> =
                group.iter().enumerate().map(|(place, wave)| (turn(wave), place)).collect();
            order.sort_unstable();
            order.into_iter().map(|(_, place)| place).collect::<Vec<_>>()
        };
        let groups = waves.chunks_exact(size);
        groups.map(|group| dealt(group).into_iter().map(|place| group[place]).collect()).collect()
    }
}

/// The waves of a workgroup, where no file states them: as many as leave a barrier together, if
/// most agree, and else all that run at once.
fn size_by_barriers(waves: &[&SampledWave]) -> usize {
    let mut releases: Vec<_> = waves.iter().filter_map(|wave| wave.release).collect();
    if !waves.iter().any(|wave| wave.was_held) {
        return 1;
    }
    releases.sort_unstable();
    let mut waves_by_size = BTreeMap::<usize, usize>::new();
    for meeting in releases.chunk_by(|one, next| next - one <= RELEASE_CYCLES) {
        *waves_by_size.entry(meeting.len()).or_default() += meeting.len();
    }
    // Two workgroups can meet their barriers at the same time.
    let in_multiples = |size: usize| {
        waves_by_size
            .iter()
            .filter(|(met, _)| *met % size == 0)
            .map(|(_, waves)| waves)
            .sum::<usize>()
    };
    let agreed = waves_by_size
        .keys()
        .rev()
        .find(|size| **size > 1 && 4 * in_multiples(**size) >= 3 * releases.len());
    let alone: Vec<_> = waves.iter().map(|wave| vec![*wave]).collect();
    agreed.copied().unwrap_or_else(|| resident(&alone, Residency::Peak))
}

fn resident(groups: &[Vec<&SampledWave>], residency: Residency) -> usize {
    let edges = |group: &Vec<&SampledWave>| {
        let (begins, ends) =
            (group.iter().map(|wave| wave.life[0]), group.iter().map(|wave| wave.life[1]));
        // A successor's first waves can start before the last of this one has ended.
        [(begins.max().unwrap_or(0), 1), (ends.min().unwrap_or(0), -1)]
    };
    let mut changes: Vec<(i64, i64)> = groups.iter().flat_map(edges).collect();
    changes.sort_unstable();
    let (mut level, mut peak, mut occupied, mut weighted) = (0, 1, 0.0, 0.0);
    for pair in changes.windows(2) {
        level += pair[0].1;
        peak = peak.max(level);
        let cycles = if level > 0 { (pair[1].0 - pair[0].0) as f64 } else { 0.0 };
        (occupied, weighted) = (occupied + cycles, weighted + cycles * level as f64);
    }
    let mean = if occupied > 0.0 { (weighted / occupied).round() as i64 } else { 1 };
    (if residency == Residency::Peak { peak } else { mean }).clamp(1, groups.len().max(1) as i64)
        as usize
}
