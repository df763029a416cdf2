//! Runs a listing on a toy model of one compute unit, and writes the trace that it would give.
//!
//! The model has pipes, memory latencies, wait counters and barriers, so its traces stall where
//! real ones would. Its cycle counts are made up.

mod program;

use std::collections::VecDeque;
use std::io::{self, Write};

use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Category, CodeRange, Family, Place};

use crate::listing::Listing;
use program::{COUNTERS, PIPES, Work};

/// Where the listing's code object is loaded, if its id is not 0.
const LOAD_BASE: u64 = 0x7f00_0000_0000;

/// One dispatch of a kernel.
#[derive(Clone, Debug)]
pub struct Simulation {
    /// The trace format.
    pub family: Family,
    /// The kernel, whose first line is its entry and lies on a multiple of 256. Forward branches
    /// are taken only when they are unconditional.
    pub listing: Listing,
    /// How often each loop runs.
    pub trips: u32,
    /// Waves that start together and share barriers. On gfx9 they are dealt to the four SIMDs.
    pub workgroup_waves: u8,
    /// Workgroups that are resident at once.
    pub resident_workgroups: u8,
    /// Workgroups in all.
    pub workgroups: u64,
    /// The dispatch's RSRC1 and RSRC2 registers.
    pub resources: [u32; 2],
    /// Seeds the spread of memory latencies.
    pub seed: u64,
}

impl Simulation {
    /// Eight workgroups of four waves, two resident at a time.
    pub fn new(family: Family, listing: Listing, trips: u32) -> Simulation {
        Simulation {
            family,
            listing,
            trips,
            workgroup_waves: 4,
            resident_workgroups: 2,
            workgroups: 8,
            resources: [0, 0],
            seed: 1,
        }
    }

    /// The whole trace.
    pub fn trace(&self) -> Vec<u8> {
        let mut trace = Vec::new();
        self.write(&mut trace).expect("a vector grows");
        trace
    }

    /// Streams the trace to `out`.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut unit = ComputeUnit::new(self);
        let mut steps = 0u64;
        while let Some(next) = unit.next_wave() {
            unit.step(next);
            steps += 1;
            if steps.is_multiple_of(1 << 16) {
                out.write_all(&unit.writer.take_bytes())?;
            }
        }
        unit.writer.partial_flush();
        out.write_all(&unit.writer.finish())
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Gone,
    Starting,
    Running,
    /// It will report a stall, which on gfx10 and gfx11 must come last in its cycle.
    AboutToStall,
    Stalled,
    AtBarrier,
    LeavingBarrier,
}

#[derive(Clone, Default)]
struct Wave {
    place: Place,
    phase: Phase,
    time: i64,
    line: usize,
    /// For each loop that it is in, the branch's line and the trips done.
    loops: Vec<(usize, u32)>,
    /// When each access in flight finishes.
    in_flight: [VecDeque<i64>; COUNTERS],
}

struct ComputeUnit<'a> {
    simulation: &'a Simulation,
    program: Vec<Work>,
    writer: TraceWriter,
    waves: Vec<Wave>,
    pipe_free: [[i64; PIPES]; 4],
    workgroups_left: u64,
    /// The least time between two instructions of a wave.
    beat: i64,
    random: fastrand::Rng,
}

impl<'a> ComputeUnit<'a> {
    fn new(simulation: &'a Simulation) -> Self {
        let Simulation { family, workgroup_waves, resident_workgroups, .. } = *simulation;
        let mut writer = TraceWriter::new(family);
        let entry = *simulation.listing.0.keys().next().expect("a kernel has instructions");
        let base = if entry.code_object == 0 { 0 } else { LOAD_BASE };
        if base != 0 {
            writer.load_code(CodeRange { id: entry.code_object, base, size: 1 << 24 }, true);
        }
        let (simds, lanes, beat) = if family == Family::Gfx9 { (4, 64, 4) } else { (1, 32, 1) };
        let threads = lanes * u32::from(workgroup_waves);
        writer.at(40).dispatch(base + entry.address, [threads, 1, 1], simulation.resources);

        let place = |index| Place { cu: 0, simd: index % simds, slot: index / simds };
        let wave = |index| Wave { place: place(index), ..Wave::default() };
        let mut unit = ComputeUnit {
            simulation,
            program: program::compile(&simulation.listing, family),
            writer,
            waves: (0..workgroup_waves * resident_workgroups).map(wave).collect(),
            pipe_free: [[0; PIPES]; 4],
            workgroups_left: simulation.workgroups,
            beat,
            random: fastrand::Rng::with_seed(simulation.seed),
        };
        for first in (0..unit.waves.len()).step_by(workgroup_waves.into()) {
            unit.launch_workgroup(first, 100 + 8 * first as i64);
        }
        unit
    }

    fn workgroup_of(&mut self, wave: usize) -> &mut [Wave] {
        let size = usize::from(self.simulation.workgroup_waves);
        &mut self.waves[wave / size * size..][..size]
    }

    fn launch_workgroup(&mut self, member: usize, time: i64) {
        if let Some(left) = self.workgroups_left.checked_sub(1) {
            self.workgroups_left = left;
            for (wave, time) in self.workgroup_of(member).iter_mut().zip((time..).step_by(4)) {
                *wave = Wave { place: wave.place, phase: Phase::Starting, time, ..Wave::default() };
            }
        }
    }

    fn next_wave(&self) -> Option<usize> {
        let waves = self.waves.iter().enumerate();
        let awake = waves.filter(|(_, wave)| !matches!(wave.phase, Phase::Gone | Phase::AtBarrier));
        let first = awake.min_by_key(|(_, wave)| (wave.time, wave.phase == Phase::AboutToStall));
        first.map(|(index, _)| index)
    }

    fn step(&mut self, index: usize) {
        let wave = &mut self.waves[index];
        self.writer.at(wave.time);
        if wave.phase == Phase::Starting {
            self.writer.start_wave(wave.place);
            (wave.phase, wave.time) = (Phase::Running, wave.time + 20);
            return;
        }
        match self.program[wave.line] {
            Work::Silent => wave.line += 1,
            Work::Issue { category, pipe, busy_cycles, access } => {
                self.issue(index, category, pipe, busy_cycles, access)
            }
            Work::Wait { limits } => {
                let queues = wave.in_flight.iter_mut().zip(limits);
                let retired = queues
                    .flat_map(|(queue, limit)| queue.drain(..queue.len().saturating_sub(limit)));
                match retired.max().filter(|&finish| finish > wave.time) {
                    Some(finish) => wave.time = finish,
                    None => self.retire(index, Category::Immed),
                }
            }
            Work::Barrier => self.barrier(index),
            Work::Branch { target, always } => self.branch(index, target, always),
            Work::End => self.end(index),
        }
    }

    fn retire(&mut self, index: usize, category: Category) {
        let wave = &mut self.waves[index];
        self.writer.issue(wave.place, category);
        (wave.phase, wave.time, wave.line) = (Phase::Running, wave.time + self.beat, wave.line + 1);
    }

    fn issue(
        &mut self,
        index: usize,
        category: Category,
        pipe: usize,
        busy_cycles: i64,
        access: Option<(usize, i64)>,
    ) {
        let wave = &mut self.waves[index];
        let free = &mut self.pipe_free[usize::from(wave.place.simd)][pipe];
        match wave.phase {
            Phase::AboutToStall => {
                self.writer.stall(wave.place);
                (wave.phase, wave.time) = (Phase::Stalled, *free);
            }
            Phase::Stalled if *free > wave.time => wave.time = *free,
            _ if *free > wave.time => wave.phase = Phase::AboutToStall,
            _ => {
                *free = wave.time + busy_cycles.max(self.beat);
                if let Some((counter, latency)) = access {
                    let spread = 4 * self.random.i64(0..=latency / 16);
                    wave.in_flight[counter].push_back(wave.time + latency + spread);
                }
                self.retire(index, category);
            }
        }
    }

    fn barrier(&mut self, index: usize) {
        let Wave { phase, time, place, .. } = self.waves[index];
        if phase == Phase::LeavingBarrier {
            return self.retire(index, Category::Immed);
        }
        if self.simulation.family == Family::Gfx9 {
            self.writer.issue(place, Category::Message);
        }
        self.waves[index].phase = Phase::AtBarrier;
        let workgroup = self.workgroup_of(index);
        if workgroup.iter().all(|wave| wave.phase == Phase::AtBarrier) {
            for wave in workgroup {
                (wave.phase, wave.time) = (Phase::LeavingBarrier, time + 8);
            }
        }
    }

    fn branch(&mut self, index: usize, target: usize, always: bool) {
        let wave = &mut self.waves[index];
        let mut taken = always;
        if target <= wave.line && !always {
            let done =
                wave.loops.pop_if(|(line, _)| *line == wave.line).map_or(0, |(_, done)| done);
            taken = done + 1 < self.simulation.trips;
            wave.loops.extend(taken.then_some((wave.line, done + 1)));
        }
        self.retire(index, if taken { Category::Jump } else { Category::Next });
        if taken {
            let wave = &mut self.waves[index];
            (wave.line, wave.time) = (target, wave.time + 12);
        }
    }

    /// Issues `s_endpgm`, and ends the wave a little later.
    fn end(&mut self, index: usize) {
        let wave = &mut self.waves[index];
        if wave.phase == Phase::Running {
            if self.simulation.family == Family::Gfx9 {
                self.writer.issue(wave.place, Category::Message);
            }
            (wave.phase, wave.time) = (Phase::Stalled, wave.time + 40);
            return;
        }
        self.writer.end_wave(wave.place);
        wave.phase = Phase::Gone;
        let time = wave.time;
        if self.workgroup_of(index).iter().all(|wave| wave.phase == Phase::Gone) {
            self.launch_workgroup(index, time + 60);
        }
    }
}

/// A small kernel with one loop of loads, LDS traffic and arithmetic, in code object 1.
pub fn loop_kernel() -> Listing {
    let mut body = vec!["global_load_dword v1, v0, s[0:1]", "ds_read_b32 v2, v0"];
    body.push("s_waitcnt lgkmcnt(0)");
    body.extend(["v_fmac_f32_e32 v4, v2, v3"; 12]);
    body.extend(["s_waitcnt vmcnt(0)", "ds_write_b32 v0, v1", "s_add_i32 s2, s2, 1"]);
    body.push("s_cmp_lt_i32 s2, s3");
    let back = format!("s_cbranch_scc1 {}", 65_535 - body.len());
    let prologue = ["s_load_dwordx4 s[0:3], s[4:5], 0x0", "s_waitcnt lgkmcnt(0)"];
    let epilogue = [&back, "global_store_dword v0, v4, s[0:1]", "s_endpgm"];
    Listing::new(wavelens_decode::Pc::new(1, 0x1000), [&prologue[..], &body, &epilogue].concat())
}
