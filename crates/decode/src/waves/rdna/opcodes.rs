//! What each opcode of an INST token does, for gfx10 to MI400.

use crate::Category::{self, *};
use crate::Family::{self, *};
use crate::Instruction;
use crate::tokens::layout::Layout;
use crate::tokens::{Field, Kind};

/// What an instruction token does to its wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Action {
    /// A VALU token: vector arithmetic issues.
    Vector,
    /// An INST token: an instruction issues.
    Issue,
    /// An instruction that needs no unit ends.
    Immediate,
    Barrier,
    ComputedJump,
    /// An opcode that leaves no record.
    Unrecorded,
    Trap,
    TrapReturn,
    /// MI400: a memory instruction will issue again.
    Replay,
    /// MI400: the first cycle of the next instruction.
    ScaleLoad,
    /// A memory instruction of the neighbouring SIMD, which concerns no wave.
    OtherSimd,
}

impl Action {
    /// In the order of their numbers.
    #[rustfmt::skip]
    pub const ALL: [Action; 11] = {
        use Action::*;
        [Vector, Issue, Immediate, Barrier, ComputedJump, Unrecorded, Trap, TrapReturn, Replay,
         ScaleLoad, OtherSimd]
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step {
    pub action: Action,
    pub category: Category,
    pub cycles: u32,
}

impl Step {
    const fn new(action: Action, (category, cycles): (Category, u32)) -> Step {
        Step { action, category, cycles }
    }

    pub const fn of(action: Action) -> Step {
        Step::new(action, (None, 0))
    }

    pub const VECTOR: Step = Step::new(Action::Vector, (Valu, 1));
    pub const IMMEDIATE: Step = Step::new(Action::Immediate, (Immed, 1));

    /// The same step for a wave of 64 lanes, which takes two passes.
    pub fn for_wave64(self) -> Step {
        let passes = if self.action == Action::OtherSimd { 1 } else { 2 };
        self.lasting(self.cycles * passes)
    }

    pub fn lasting(self, cycles: u32) -> Step {
        Step { cycles, ..self }
    }

    /// The instruction that it gives when nothing holds it up.
    #[inline]
    pub fn unstalled(self, time: i64) -> Instruction {
        Instruction::traced(self.category, time, 0, self.cycles.into())
    }
}

/// All that opcodes' meanings depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Settings {
    pub family: Family,
    pub later_timing: bool,
    pub dp_rate: u8,
    pub dp_derate: u8,
    pub fast_transcendental: bool,
}

impl Settings {
    /// The step of the instruction token that starts `word`.
    #[inline]
    pub fn step_of(&self, layout: &Layout, word: u64) -> Step {
        let step = match layout.kind {
            Kind::Inst => self.step(layout.field(Field::Opcode).of(word) as u32),
            Kind::Valu => Step::VECTOR,
            _ => Step::IMMEDIATE,
        };
        if layout.field(Field::Wave64).of(word) == 1 { step.for_wave64() } else { step }
    }

    pub fn step(&self, opcode: u32) -> Step {
        // The vendor keeps cycles in 16 bits.
        let step = |action, (category, cycles)| Step::new(action, (category, cycles & 0xffff));
        match (opcode, self.family) {
            (5, _) => step(Action::ComputedJump, (Salu, 1)),
            (6, _) => Step::of(Action::Trap),
            (19, _) => Step::of(Action::Barrier),
            (117, _) => Step::of(Action::TrapReturn),
            (79, Mi400) => Step::of(Action::Replay),
            (183, Mi400) => Step::of(Action::ScaleLoad),
            _ => (self.other_simd(opcode).map(|found| step(Action::OtherSimd, found)))
                .or_else(|| self.issue(opcode).map(|found| step(Action::Issue, found)))
                .unwrap_or(Step::of(Action::Unrecorded)),
        }
    }

    /// The cycles of one double-precision pass.
    fn double_cycles(&self) -> u32 {
        self.dp_rate.checked_sub(1).map_or(self.later_timing.into(), |power| 1 << power)
    }

    fn other_simd(&self, opcode: u32) -> Option<(Category, u32)> {
        Some(match (opcode, self.family) {
            (_, Gfx10) => return Option::None,
            (80..=84, _) => (Lds, opcode - 79),
            (85..=89, Gfx12) => (Lds, opcode - 83),
            (85..=89, _) => (Flat, opcode - 83),
            (90..=102, Gfx11) => (Vmem, opcode - 89),
            (119, _) => (Lds, 6),
            (120, Gfx12 | Mi400) => (Lds, 10),
            (188..=221, _) => (Vmem, opcode - 187),
            _ => return Option::None,
        })
    }

    /// The category and cycles of an opcode that issues.
    fn issue(&self, opcode: u32) -> Option<(Category, u32)> {
        let double = self.double_cycles();
        let multi_pass = if self.family == Gfx10 { double } else { 1 };
        Some(match (opcode, self.family) {
            (0 | 7, _) => (Salu, 1),
            (1 | 2, _) => (Smem, 1),
            (3, _) => (Jump, 1),
            (4, _) => (Next, 1),
            (8, _) => (Context, 1),
            (9, _) => (Message, 1),
            (10 | 15, Gfx11) if self.later_timing => (Valu, double),
            (10 | 18, _) => (Valu, 1),
            (11, _) => (Valu, if self.fast_transcendental { 2 } else { 4 }),
            (12..=14, _) => (Valu, multi_pass << (opcode - 12)),
            (15, _) => (Valu, 16 * multi_pass),
            (16 | 17, Gfx10 | Gfx11) => (Valu, multi_pass),
            (30..=34, Gfx10) => (Flat, opcode - 29),
            (35, Gfx10) => (Vmem, 1),
            (36..=40, Gfx10) => (Vmem, opcode - 35),
            (28 | 29 | 114..=116 | 118, Gfx10) => return Option::None,
            (28..=32, _) => (Flat, opcode - 26),
            (33 | 34, _) => (Vmem, opcode - 32),
            (35..=40, _) => (Vmem, opcode - 34),
            (41 | 110 | 111, _) => (Lds, 1),
            (42..=46, _) => (Lds, opcode - 41),
            (47 | 48, _) => (Vmem, opcode - 46),
            (49..=54, _) => (Vmem, opcode - 48),
            (55..=66, _) => (Vmem, opcode - 54),
            (68..=71, _) => (Vmem, opcode - 67),
            (72..=78, _) => (Vmem, opcode - 70),
            (103 | 104, _) => (Bvh, opcode - 95),
            (105 | 106, _) => (Bvh, opcode - 94),
            (112 | 113, Gfx10 | Gfx11) | (114, _) => (Salu, 1),
            (115 | 116, _) => (Valu, opcode - 114),
            (118, Gfx11) => (Lds, 6),
            (_, Gfx12) => return self.gfx12_issue(opcode).or_else(|| issue_from_gfx12(opcode)),
            (_, Mi400) => return mi400_issue(opcode).or_else(|| issue_from_gfx12(opcode)),
            _ => return Option::None,
        })
    }

    fn gfx12_issue(&self, opcode: u32) -> Option<(Category, u32)> {
        Some(match opcode {
            118 => (Bvh, 6),
            121 => (Bvh, 10),
            140..=143 => (Valu, 8 << (opcode - 140)),
            146 => (Valu, self.double_cycles()),
            147 => (Valu, self.double_cycles() << self.dp_derate),
            _ => return Option::None,
        })
    }
}

/// Opcodes that gfx12 and MI400 share.
fn issue_from_gfx12(opcode: u32) -> Option<(Category, u32)> {
    Some(match opcode {
        122 | 138 => (Message, 1),
        135..=137 => (Salu, 1),
        150 | 151 => (Smem, 1),
        152 => (Salu, 3),
        153 => (Valu, 1),
        155 => (Salu, 2),
        156 => (Salu, 5),
        222.. => (Vmem, opcode - 221),
        _ => return Option::None,
    })
}

fn mi400_issue(opcode: u32) -> Option<(Category, u32)> {
    Some(match opcode {
        26 | 27 => (Flat, opcode - 25),
        157..=159 | 170 | 171 => (Vmem, 1),
        160 | 161 => (Vmem, 2),
        162 => (Vmem, 3),
        163 => (Vmem, 5),
        173 => (Lds, 1),
        174 => (Message, 1),
        169 | 180 => (Valu, 1),
        182 => (Valu, 2),
        181 | 184 => (Valu, 4),
        17 | 178 => (Valu, 8),
        175 | 177 | 179 => (Valu, 16),
        16 | 176 | 187 => (Valu, 32),
        _ => return Option::None,
    })
}
