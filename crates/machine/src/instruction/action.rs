//! What an instruction does to the progress of its wave.

use super::Limits;
use crate::target::Isa;
use crate::text::number;

/// What an instruction does to the progress of its wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Nothing: the next instruction follows.
    None,
    /// Waits for memory counters.
    Wait(Limits),
    /// Waits for arithmetic in progress: `s_wait_alu` and `s_waitcnt_depctr`.
    WaitAlu(AluWait),
    /// Waits for the workgroup. Where a barrier has several instructions, the one that blocks.
    Barrier,
    /// Tells a barrier that the wave has arrived, and goes on.
    BarrierSignal,
    /// `s_nop` with this operand, which takes one more turn than that.
    Nop(u8),
    /// `s_sleep` with this operand, in units of 64 cycles.
    Sleep(u16),
    /// `s_setprio`.
    Priority(u8),
    /// `s_delay_alu`.
    Delay(Delay),
    /// `s_clause`: this many instructions follow without another wave's in between.
    Clause(u8),
    /// Always goes to its target.
    Jump,
    /// Goes to its target or to the next instruction.
    Branch,
    /// Calls a function.
    Call,
    /// Goes to an address in registers.
    Return,
    /// Ends the wave.
    End,
}

/// The arithmetic that a wait for the ALUs lets finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AluWait {
    /// Scalar instructions.
    pub scalar_results: bool,
    /// VALU instructions that write an SGPR or VCC.
    pub vector_masks: bool,
    /// All VALU instructions.
    pub vector_results: bool,
}

impl AluWait {
    fn of(operands: &str) -> AluWait {
        let is_zero = |name, mask: i64| match number(operands) {
            Some(bits) => bits & mask == 0,
            None => operands.contains(name),
        };
        AluWait {
            scalar_results: is_zero("sa_sdst(0)", 1),
            vector_masks: is_zero("va_vcc(0)", 2) || is_zero("va_sdst(0)", 0xe00),
            vector_results: is_zero("va_vdst(0)", 0xf000),
        }
    }
}

/// What `s_delay_alu` holds an instruction back for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hold {
    /// Nothing.
    #[default]
    None,
    /// The result of the VALU instruction this many back.
    Valu(u8),
    /// The result of the transcendental this many back.
    Transcendental(u8),
    /// This many cycles after a scalar instruction.
    SaluCycles(u8),
    /// A cycle for an accumulator.
    Accumulator,
}

/// The fields of `s_delay_alu`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Delay {
    /// For the next instruction.
    pub first: Hold,
    /// How far after that one the second is: 0 for the same.
    pub skip: u8,
    /// For the second.
    pub second: Hold,
}

impl Action {
    /// `operands` is the text after the mnemonic.
    pub(super) fn of(name: &str, operands: &str, isa: Isa) -> Action {
        let value = || number(operands).unwrap_or(0);
        match name {
            "s_barrier" | "s_barrier_wait" => Action::Barrier,
            "s_barrier_signal" | "s_barrier_signal_isfirst" => Action::BarrierSignal,
            "s_nop" => Action::Nop(value() as u8 & if isa <= Isa::Cdna4 { 15 } else { 127 }),
            "s_sleep" => Action::Sleep(value() as u16 & 127),
            "s_setprio" => Action::Priority(value() as u8 & 3),
            "s_delay_alu" => Action::Delay(Delay::of(operands)),
            "s_clause" => Action::Clause((value() as u8 & 63) + 1),
            "s_wait_alu" | "s_waitcnt_depctr" => Action::WaitAlu(AluWait::of(operands)),
            "s_branch" | "s_add_pc_i64" => Action::Jump,
            "s_swappc_b64" | "s_swap_pc_i64" | "s_call_b64" | "s_call_i64" => Action::Call,
            "s_setpc_b64" | "s_set_pc_i64" | "s_rfe_b64" | "s_rfe_i64" => Action::Return,
            _ if name.starts_with("s_cbranch") => Action::Branch,
            _ if name.starts_with("s_endpgm") => Action::End,
            _ => Limits::of(name, operands, isa).map_or(Action::None, Action::Wait),
        }
    }
}

impl Delay {
    fn of(operands: &str) -> Delay {
        if let Some(bits) = number(operands) {
            let hold = |id: i64| match id as u8 & 15 {
                id @ 1..=4 => Hold::Valu(id),
                id @ 5..=7 => Hold::Transcendental(id - 4),
                8 => Hold::Accumulator,
                id @ 9..=11 => Hold::SaluCycles(id - 8),
                _ => Hold::None,
            };
            return Delay {
                first: hold(bits),
                skip: (bits >> 4 & 7) as u8,
                second: hold(bits >> 7),
            };
        }
        let mut delay = Delay::default();
        for (field, value) in operands.split('|').filter_map(|field| field.split_once('(')) {
            let value = value.trim_end_matches([')', ' ']);
            let (kind, count) = value.rsplit_once('_').unwrap_or((value, ""));
            let count = count.parse::<u8>().unwrap_or(0);
            let hold = match kind {
                "VALU_DEP" => Hold::Valu(count),
                "TRANS32_DEP" => Hold::Transcendental(count),
                "SALU_CYCLE" => Hold::SaluCycles(count),
                "FMA_ACCUM_CYCLE" => Hold::Accumulator,
                _ => Hold::None,
            };
            match field.trim() {
                "instid0" => delay.first = hold,
                "instid1" => delay.second = hold,
                _ => delay.skip = if kind == "SAME" { 0 } else { count.saturating_add(1) },
            }
        }
        delay
    }
}
