//! The least that an iteration of a loop can take, by each limit of the machine alone.

use serde::Serialize;

use super::op::{Boundary, Kind, Op, Pairing};
use super::workload::{Step, Workload};
use crate::{Action, Code, Register, Unit};

/// A limit of the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Floor {
    /// The matrix unit.
    Matrix,
    /// The VALU.
    Valu,
    /// The scalar unit.
    Scalar,
    /// A wave issues one instruction at a time.
    Issue,
    /// The LDS.
    Lds,
    /// The path to the first cache.
    MemoryPath,
    /// The longest cycle of dependences between registers.
    Dependences,
}

impl Floor {
    /// A few words for people.
    pub fn label(self) -> &'static str {
        ["matrix unit", "VALU", "scalar unit", "own issue", "LDS", "memory path", "dependences"]
            [self as usize]
    }
}

/// The cycles that each limit needs for one iteration of every wave that shares it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named after its `Floor`")]
pub struct Floors {
    pub matrix: f64,
    pub valu: f64,
    pub scalar: f64,
    pub issue: f64,
    pub lds: f64,
    pub memory_path: f64,
    pub dependences: f64,
}

impl Floors {
    /// Each limit with its cycles.
    pub fn each(&self) -> [(Floor, f64); 7] {
        [
            (Floor::Matrix, self.matrix),
            (Floor::Valu, self.valu),
            (Floor::Scalar, self.scalar),
            (Floor::Issue, self.issue),
            (Floor::Lds, self.lds),
            (Floor::MemoryPath, self.memory_path),
            (Floor::Dependences, self.dependences),
        ]
    }

    /// The highest.
    pub fn binding(&self) -> (Floor, f64) {
        let higher =
            |one: (Floor, f64), other: (Floor, f64)| if other.1 > one.1 { other } else { one };
        self.each().into_iter().fold((Floor::Issue, 0.0), higher)
    }
}

/// What a mean iteration executes.
#[derive(Clone, Debug, Default)]
pub struct Body {
    /// Each op, with how often it runs and how often it jumps.
    ops: Vec<(Op, f64, f64)>,
    /// The rows that every iteration runs, in order, if all take the same way.
    rows: Vec<u32>,
}

impl Body {
    /// Instructions, each with how often it runs. No branch is counted as taken.
    pub fn of_rows(code: &Code, counts: impl Iterator<Item = (usize, f64)>, lanes: u32) -> Body {
        let ran = counts.filter(|(_, count)| *count > 0.0);
        let mut body = Body {
            ops: ran.map(|(row, count)| (Op::new(code, row, lanes), count, 0.0)).collect(),
            rows: Vec::new(),
        };
        let loop_of = |op: &Op| code.loop_of(op.row as usize);
        if body.ops.iter().all(|(op, ..)| loop_of(op).is_some()) {
            body.note_order();
        }
        body
    }

    /// A cycle of dependences is as long wherever the iteration is taken to start.
    fn note_order(&mut self) {
        let is_straight = self.ops.iter().all(|(_, count, _)| (0.9..=1.0).contains(count));
        self.rows = self.ops.iter().map(|(op, ..)| op.row).filter(|_| is_straight).collect();
    }

    /// Each row with how often it runs.
    pub fn rows(&self) -> impl Iterator<Item = (usize, f64)> {
        self.ops.iter().map(|(op, count, _)| (op.row as usize, *count))
    }

    /// The floors where `on_simd` waves share a SIMD, and `on_unit` the LDS and the memory path.
    pub fn floors(&self, code: &Code, [on_simd, on_unit]: [f64; 2]) -> Floors {
        Floors {
            matrix: on_simd * self.matrix(),
            valu: on_simd * self.valu(on_simd, code),
            scalar: on_simd * self.scalar(),
            issue: self.issue(code),
            lds: self.lds(on_unit),
            memory_path: on_unit * self.memory_path(),
            dependences: self.dependences(code),
        }
    }

    /// The part of a wave's own issue that is `s_sleep`.
    pub fn sleep_cycles(&self, code: &Code) -> f64 {
        let sleeps = |op: &Op| matches!(code[op.row as usize].action, Action::Sleep(_));
        self.sum(|op| if sleeps(op) { op.own_cycles() as u16 } else { 0 })
    }

    fn sum(&self, cycles: impl Fn(&Op) -> u16) -> f64 {
        self.ops.iter().map(|(op, count, _)| f64::from(cycles(op)) * count).sum()
    }

    fn matrix(&self) -> f64 {
        self.sum(|op| if op.kind == Kind::Matrix { op.cycles } else { 0 })
    }

    /// A simple instruction can share the turn of another wave's.
    fn valu(&self, waves: f64, code: &Code) -> f64 {
        let shares_unit = *code.target().timing.matrix_queue > 0;
        let all = self.sum(|op| match op.kind {
            Kind::Matrix if shares_unit => op.cycles,
            Kind::Valu(_) | Kind::Packed | Kind::Transcendental | Kind::Matrix => op.port_cycles,
            _ => 0,
        });
        let of =
            |pairing| self.sum(|op| if op.kind == Kind::Valu(pairing) { op.cycles } else { 0 });
        let (simple, others) = (of(Pairing::Simple), of(Pairing::WithSimple));
        all - if waves > 1.0 { simple.min((simple + others) / 2.0) } else { 0.0 }
    }

    fn scalar(&self) -> f64 {
        self.sum(
            |op| if matches!(op.kind, Kind::Salu | Kind::ScalarLoad) { op.port_cycles } else { 0 },
        )
    }

    fn issue(&self, code: &Code) -> f64 {
        let taken = f64::from(*code.target().timing.taken_branch);
        let each = |(op, count, jumps): &(Op, f64, f64)| {
            op.own_cycles() as f64 * (count - jumps) + taken * jumps
        };
        self.ops.iter().map(each).sum()
    }

    /// The banks, or the two buses that bring the registers.
    fn lds(&self, waves: f64) -> f64 {
        let banks = self.sum(|op| if op.kind == Kind::Lds { op.cycles } else { 0 });
        let buses = self.sum(|op| if op.kind == Kind::Lds { op.port_cycles } else { 0 });
        waves * banks.max(buses / 2.0)
    }

    fn memory_path(&self) -> f64 {
        self.sum(|op| if op.kind == Kind::Memory { op.cycles } else { 0 })
    }

    /// Runs the loop on a machine with no limit but latencies, and sees how fast it settles down to.
    fn dependences(&self, code: &Code) -> f64 {
        const PASSES: u32 = 6;
        if self.rows.is_empty() {
            return 0.0;
        }
        let (mut ready, mut halfway) = (vec![0; Register::COUNT], Vec::new());
        for pass in 1..=2 * PASSES {
            for row in self.rows.iter().map(|row| *row as usize) {
                let sources = code[row].sources().flat_map(|read| &ready[read.indexes()]);
                let done = sources.max().unwrap_or(&0) + least_latency(code, row);
                code[row].writes.iter().for_each(|write| ready[write.indexes()].fill(done));
            }
            if pass == PASSES {
                halfway = ready.clone();
            }
        }
        let growth = ready.iter().zip(halfway).map(|(late, early)| late - early).max();
        growth.unwrap_or(0) as f64 / f64::from(PASSES)
    }
}

fn least_latency(code: &Code, row: usize) -> u64 {
    let (target, instruction) = (code.target(), &code[row]);
    let timing = target.timing;
    u64::from(match instruction.unit {
        Unit::VectorMemory => *timing.cache_hit,
        Unit::ScalarMemory => *timing.scalar_cache_hit,
        Unit::Lds => *timing.lds_latency,
        Unit::Valu if instruction.writes.iter().all(|write| write.first.is_vector()) => {
            instruction.cycles + timing.interlocks.map_or(0, |gaps| *gaps.valu_result)
        }
        Unit::Matrix => instruction.cycles,
        _ => *target.turn_cycles as u16,
    })
}

impl Workload<'_> {
    /// The mean iteration of each loop that is entered, by its index in the code.
    pub fn bodies(&self) -> std::collections::BTreeMap<usize, Body> {
        let (counts, mut iterations) = (self.counts(), std::collections::BTreeMap::new());
        for (op, [count, _]) in self.ops.iter().zip(&counts) {
            if let Kind::Mark(number, Boundary::Enter | Boundary::Again) = op.kind {
                *iterations.entry(number as usize).or_insert(0.0) += count;
            }
        }
        let mut bodies = std::collections::BTreeMap::<usize, Body>::new();
        for (op, [count, jumps]) in
            self.ops.iter().zip(counts).filter(|(op, _)| op.is_instruction())
        {
            for number in self.code.loops_outwards(self.code.loop_of(op.row as usize)) {
                let Some(all) = iterations.get(&number).filter(|all| **all > 0.0) else { continue };
                bodies.entry(number).or_default().ops.push((*op, count / all, jumps / all));
            }
        }
        bodies.values_mut().for_each(Body::note_order);
        bodies
    }

    /// The mean wave, as if it were one iteration.
    pub fn mean_wave(&self) -> Body {
        let waves = self.waves_by_path().iter().sum::<u64>().max(1) as f64;
        let each = self.ops.iter().zip(self.counts()).filter(|(op, _)| op.is_instruction());
        let ops = each.map(|(op, [count, jumps])| (*op, count / waves, jumps / waves));
        Body { ops: ops.collect(), rows: Vec::new() }
    }

    /// How often each op runs, and how often it jumps.
    fn counts(&self) -> Vec<[f64; 2]> {
        let mut counts = vec![[0.0; 2]; self.ops.len()];
        for (path, waves) in self.paths.iter().zip(self.waves_by_path()) {
            for step in path {
                let [count, jumps] = &mut counts[Step::op(*step)];
                *count += waves as f64;
                *jumps += if step.jumps() { waves as f64 } else { 0.0 };
            }
        }
        counts
    }
}
