//! The pass over the waves of one shader engine.

use std::collections::BTreeMap;

use wavelens_decode::{OtherSimd, Record};

use super::busy::Busy;
use super::held::HeldWave;
use super::hidden;
use super::log::WaveLog;
use super::meetings::{self, BarrierSums};
use super::routes::Router;
use super::slots::Slots;
use super::sums::KernelSums;
use super::walk::{Books, Walker};
use crate::KernelIndex;
use crate::explain::elapsed::Launches;
use crate::explain::markers::Words;
use crate::explain::occupancy::Residents;
use crate::explain::pipes::Pipe;
use crate::explain::program::Program;
use crate::explain::step::Step;
use crate::explain::{Modelling, Options, WaveName};
use crate::horizon::Outlook;
use crate::{ClockReadings, Dispatch, Engine, Fold, ListedWave, Origin};

/// What the engines of a dispatch share.
pub(super) struct Plan<'a> {
    pub dispatch: &'a Dispatch,
    pub program: &'a Program<'a>,
    pub options: &'a Options,
    pub index: KernelIndex<'a>,
    /// As from [`slots::shared`](super::slots::shared).
    pub shared: Vec<Vec<usize>>,
    pub most_early: &'a [u64],
}

impl Plan<'_> {
    /// Totals stand in for waves of which some are missing, so the others must not count.
    pub(super) fn has_waves(&self) -> bool {
        self.dispatch.profile().origin != Origin::Totals
    }
}

pub(super) struct EnginePass<'a> {
    plan: &'a Plan<'a>,
    engine: u32,
    next_id: u64,
    outlook: Outlook,
    /// Nothing still to come lies before this time.
    horizon: i64,
    walker: Walker<'a>,
    router: Router,
    /// By lane: the four SIMDs of gfx9, or the one that later families trace.
    busy: [Busy; 4],
    held: Vec<HeldWave>,
    spare_steps: Vec<Vec<Step>>,
    residents: Residents,
    words: Option<Words>,
    launches: Launches,
    clock: ClockReadings,
    slots: Slots<'a>,
    /// By kernel and row.
    barriers: Vec<BTreeMap<usize, BarrierSums>>,
    kernels: Vec<KernelSums>,
}

impl<'a> EnginePass<'a> {
    pub(super) fn new(plan: &'a Plan<'a>, engine: &Engine) -> EnginePass<'a> {
        let profile = plan.dispatch.profile();
        let position = profile.engines.partition_point(|summary| summary.number < engine.number);
        let (earlier, own) = (&profile.engines[..position], &profile.engines[position]);
        EnginePass {
            plan,
            engine: engine.number,
            next_id: earlier.iter().map(|summary| summary.counts.waves).sum(),
            outlook: own.horizon.outlook(),
            horizon: i64::MIN,
            walker: Walker::new(plan.program),
            router: Router::default(),
            busy: Default::default(),
            held: Vec::new(),
            spare_steps: Vec::new(),
            residents: Residents::default(),
            words: (own.counts.shader_data > 0 && plan.has_waves()).then(Words::default),
            launches: Launches::default(),
            clock: ClockReadings::default(),
            slots: Slots::new(plan.program, &plan.shared),
            barriers: vec![BTreeMap::new(); profile.kernels.len()],
            kernels: profile.kernels.iter().map(|_| KernelSums::default()).collect(),
        }
    }

    fn before_delivery(&mut self, record: Record<'_>) {
        if let Some(horizon) = self.outlook.before(record).filter(|horizon| *horizon > self.horizon)
        {
            self.settle(horizon);
        }
    }

    /// Finishes and drops the waves that ended before `horizon`.
    fn settle(&mut self, horizon: i64) {
        self.horizon = horizon;
        if self.held.iter().any(|wave| wave.end <= horizon) {
            meetings::resolve(&mut self.held, horizon, &mut self.barriers);
        }
        for wave in self.held.extract_if(.., |wave| wave.end <= horizon) {
            hidden::add(&wave, &self.busy[wave.lane], self.slots.of(wave.kernel));
            self.spare_steps.push(wave.steps);
        }
        for (lane, busy) in self.busy.iter_mut().enumerate() {
            let begins = self.held.iter().filter(|wave| wave.lane == lane).map(|wave| wave.begin);
            busy.forget_before(begins.fold(horizon, i64::min));
        }
    }

    fn add_other_simd(&mut self, all: &[OtherSimd]) {
        self.before_delivery(Record::OtherSimd(all));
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

    pub(super) fn finish(mut self) -> (Vec<KernelSums>, ClockReadings) {
        self.settle(i64::MAX);
        let Plan { dispatch, program, index, .. } = self.plan;
        let kernels = self.kernels.iter_mut().zip(&dispatch.profile().kernels).zip(self.barriers);
        for (kernel, ((sums, profile), barriers)) in kernels.enumerate() {
            (sums.slots, sums.barriers) = (self.slots.take(program, kernel, profile), barriers);
            sums.close();
            sums.occupancy.push(self.residents.of_kernel(self.engine, kernel));
            sums.launches.extend(self.launches.of_kernel(self.engine, kernel));
        }
        if let Some(words) = self.words {
            let (mut regions, logs): (Vec<_>, Vec<_>) =
                self.kernels.iter_mut().map(|sums| (&mut sums.regions, &mut sums.logs)).unzip();
            let by_start =
                logs.into_iter().flatten().map(|log| ((log.name.place(), log.begin), log));
            let mut logs: BTreeMap<_, _> = by_start.collect();
            words.decode(dispatch, index, &mut regions, |place, begin, spans| {
                if let Some(log) = logs.get_mut(&(place, begin)) {
                    log.regions = spans;
                }
            });
        }
        (self.kernels, self.clock)
    }
}

impl Fold for EnginePass<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        self.before_delivery(Record::Wave(wave));
        let name = WaveName::new(self.next_id, self.engine, wave.place);
        self.next_id += 1;
        let counts = !wave.instructions.is_empty() && self.plan.has_waves();
        let Some(kernel) = self.plan.index.of(wave.entry).filter(|_| counts) else { return };
        let most_early = self.plan.most_early.get(kernel).copied().unwrap_or(0);
        if wave.complete && wave.instructions.len() as u64 <= most_early {
            return;
        }
        let lane = if *self.plan.program.code.target.traces_all_simds {
            usize::from(wave.place.simd % 4)
        } else {
            0
        };
        let steps = self.spare_steps.pop().unwrap_or_default();
        let mut held = HeldWave::new(wave, name, kernel, lane, steps);
        let mut log = self.plan.options.waves.includes(name.id).then(|| WaveLog::new(name, wave));
        let (busy, slots, sums) =
            (Some(&mut self.busy[lane]), Some(self.slots.of(kernel)), &mut self.kernels[kernel]);
        let books = Books { busy, slots, sums, log: log.as_mut() };
        let life = self.walker.walk(wave, &mut held, books, self.horizon);

        sums.waves += 1;
        sums.resident[lane].add(wave.begin..held.time(life), self.horizon);
        if wave.complete {
            sums.note_whole_wave(life, name);
            self.router.add(wave, name, life, &mut sums.routes);
        }
        if let Some(log) = log {
            let slots = held.steps.iter().map(|step| step.slot() as u32).collect();
            sums.logs.push(WaveLog { slots, ..log });
        }
        if self.plan.options.modelling != Modelling::None {
            sums.sample.add(&self.plan.program.code.machine, wave);
            sums.in_flight.add(&self.plan.program.code.machine, wave);
        }
        self.held.push(held);
    }

    fn record(&mut self, record: Record<'_>) {
        match record {
            Record::OtherSimd(all) if self.plan.has_waves() => self.add_other_simd(all),
            Record::Occupancy(all) => self.residents.add(all, &self.plan.index),
            _ => {}
        }
        self.launches.note(record, &self.plan.index);
        self.clock.record(record);
        if let Some(words) = &mut self.words {
            words.note(record);
        }
    }
}
