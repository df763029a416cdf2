//! The one pass over the waves that feeds every analysis.
//!
//! A wave is walked as it comes. What depends on its neighbours, hidden cycles and barriers, waits
//! until the engine's horizon has passed the wave's end; then the wave is dropped.

mod busy;
pub(super) mod calibrate;
mod charge;
mod coverage;
mod hidden;
mod links;
mod meetings;
mod step;
mod sums;
mod trips;
mod walk;

use rustc_hash::FxHashMap;
use wavelens_decode::{OtherSimd, Pc, Record};

pub(super) use charge::{LinkKey, LinkSums};
pub(super) use links::wait_links;
pub(super) use meetings::BarrierSums;
pub(super) use sums::{ColdSums, KernelSums, SlotSums};
pub(super) use trips::NestSums;

use super::markers::Words;
use super::occupancy::Residents;
use super::pipes::Pipe;
use super::program::Program;
use super::wave::WaveLog;
use super::{BarrierStay, Options, WaveName};
use crate::{Dispatch, Engine, Fold, ListedWave, Profile};
use busy::Busy;
use step::{HeldWave, Step};
use walk::Walker;

/// Tells the kernel of a wave from its entry address.
#[derive(Debug)]
pub(super) struct KernelIndex<'a> {
    profile: &'a Profile,
    by_entry: FxHashMap<Pc, usize>,
}

impl<'a> KernelIndex<'a> {
    pub(super) fn new(profile: &'a Profile) -> KernelIndex<'a> {
        let entries = profile.kernels.iter().enumerate().flat_map(|(index, kernel)| {
            let symbol = kernel.symbol.iter().map(|symbol| &symbol.pc);
            kernel.entries.iter().chain(symbol).map(move |entry| (*entry, index))
        });
        KernelIndex { profile, by_entry: entries.collect() }
    }

    /// Its place in the profile.
    pub(super) fn of(&self, entry: Pc) -> Option<usize> {
        let by_symbol = || self.by_entry.get(&self.profile.listing.symbol_at(entry)?.pc);
        self.by_entry.get(&entry).or_else(by_symbol).copied()
    }
}

/// The sums of each kernel of the dispatch's profile. From totals alone, they are empty.
pub(super) fn run(
    dispatch: &Dispatch,
    program: &Program<'_>,
    options: &Options,
) -> Vec<KernelSums> {
    let profile = dispatch.profile();
    let empty = || profile.kernels.iter().map(|_| KernelSums::default()).collect::<Vec<_>>();
    if profile.origin == crate::Origin::Totals || profile.kernels.is_empty() {
        return empty();
    }
    let index = KernelIndex::new(profile);
    let start = |engine: &Engine| {
        let summaries = &profile.engines;
        let position = summaries.partition_point(|summary| summary.number < engine.number);
        EnginePass {
            dispatch,
            program,
            options,
            index: &index,
            engine: engine.number,
            next_id: summaries[..position].iter().map(|summary| summary.counts.waves).sum(),
            horizons: Box::new(summaries[position].horizon.times()),
            horizon: i64::MIN,
            walker: Walker::new(program),
            busy: Default::default(),
            held: Vec::new(),
            spare_steps: Vec::new(),
            residents: Residents::default(),
            words: (summaries[position].counts.shader_data > 0).then(Words::default),
            kernels: empty(),
        }
    };
    let mut all = empty();
    let folded = dispatch.fold(start, EnginePass::finish);
    for engine in folded.value {
        all.iter_mut().zip(engine).for_each(|(sums, other)| sums.merge(other));
    }
    all.iter_mut().for_each(|sums| sums.is_partial = folded.health.is_partial());
    all
}

struct EnginePass<'a> {
    dispatch: &'a Dispatch,
    program: &'a Program<'a>,
    options: &'a Options,
    index: &'a KernelIndex<'a>,
    engine: u32,
    next_id: u64,
    horizons: Box<dyn Iterator<Item = i64>>,
    /// Nothing still to come lies before this time.
    horizon: i64,
    walker: Walker<'a>,
    /// By lane: the four SIMDs of gfx9, or the one that later families trace.
    busy: [Busy; 4],
    held: Vec<HeldWave>,
    spare_steps: Vec<Vec<Step>>,
    residents: Residents,
    words: Option<Words>,
    kernels: Vec<KernelSums>,
}

impl EnginePass<'_> {
    fn before_delivery(&mut self) {
        if let Some(horizon) = self.horizons.next().filter(|horizon| *horizon > self.horizon) {
            self.settle(horizon);
        }
    }

    /// Finishes and drops the waves that ended before `horizon`.
    fn settle(&mut self, horizon: i64) {
        self.horizon = horizon;
        if self.held.iter().any(|wave| wave.end <= horizon) {
            meetings::resolve(&mut self.held, horizon, &mut self.kernels);
        }
        for wave in self.held.extract_if(.., |wave| wave.end <= horizon) {
            hidden::add(&wave, &self.busy[wave.lane], &mut self.kernels[wave.kernel].slots);
            self.spare_steps.push(wave.steps);
        }
        for (lane, busy) in self.busy.iter_mut().enumerate() {
            let begins = self.held.iter().filter(|wave| wave.lane == lane).map(|wave| wave.begin);
            busy.forget_before(begins.fold(horizon, i64::min));
        }
    }

    fn add_other_simd(&mut self, all: &[OtherSimd]) {
        self.before_delivery();
        let busy = &mut self.busy[0];
        for one in all {
            busy.occupy(Pipe::Memory as usize, busy.offset(one.time), one.cycles.into());
        }
        // They name no kernel, so they count towards the memory pipe only where there is just one.
        if let [only] = &mut self.kernels[..] {
            only.work[Pipe::Memory as usize] +=
                all.iter().map(|one| u64::from(one.cycles)).sum::<u64>();
        }
    }

    fn finish(mut self) -> Vec<KernelSums> {
        self.settle(i64::MAX);
        for (kernel, sums) in self.kernels.iter_mut().enumerate() {
            sums.close();
            sums.occupancy.push(self.residents.of_kernel(kernel));
        }
        if let Some(words) = self.words {
            words.decode(self.dispatch, self.index, &mut self.kernels);
        }
        self.kernels
    }
}

impl Fold for EnginePass<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        self.before_delivery();
        let name = WaveName::new(self.next_id, self.engine, wave.place);
        self.next_id += 1;
        let kernel = self.index.of(wave.entry).filter(|_| !wave.instructions.is_empty());
        let Some(kernel) = kernel else { return };
        let lane = if self.program.gfxip == 9 { usize::from(wave.place.simd % 4) } else { 0 };
        let mut held = HeldWave {
            name,
            kernel,
            lane,
            workgroup: wave.launch.workgroup,
            begin: wave.begin,
            end: wave.begin,
            steps: self.spare_steps.pop().unwrap_or_default(),
            arrivals: Default::default(),
        };
        let sums = &mut self.kernels[kernel];
        sums.make_room(self.program);
        let mut log = self.options.waves.includes(name.id).then(|| WaveLog::new(name, wave));
        self.walker.loops.start(wave.begin, lane, self.horizon, log.is_some());
        let life = self.walker.walk(wave, &mut held, &mut self.busy[lane], sums, log.as_mut());

        sums.waves += 1;
        sums.resident[lane].add(wave.begin..held.time(life), self.horizon);
        if wave.complete {
            sums.note_whole_wave(life, name);
        }
        if let Some(mut log) = log {
            let stay = |each: &meetings::Arrival| BarrierStay {
                instruction: each.path.end as u32,
                arrived: each.arrived,
                released: each.released,
            };
            (log.end, log.barriers) = (held.time(life), held.arrivals.iter().map(stay).collect());
            log.loops = self.walker.loops.log.take().unwrap_or_default();
            sums.logs.push(log);
        }
        self.held.push(held);
    }

    fn record(&mut self, record: Record<'_>) {
        match record {
            Record::OtherSimd(all) => self.add_other_simd(all),
            Record::Occupancy(all) => self.residents.add(all, self.index),
            _ => {}
        }
        if let Some(words) = &mut self.words {
            words.note(record);
        }
    }
}
