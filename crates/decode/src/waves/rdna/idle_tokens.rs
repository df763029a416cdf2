//! Passes over the tokens that only move the clock, which fill a trace between its dispatches.

use crate::Family;
use crate::registers::Registers;
use crate::tokens::layout::Layout;
use crate::tokens::rdna_reader::{RdnaReader, Stamp};
use crate::tokens::{Field, Kind, format};

/// Reads up to the first token that may have another effect, or to near the tail.
#[inline(always)]
pub(super) fn skip<const FAMILY: usize>(original: &mut RdnaReader<'_>) {
    // As constants, their fields cost a shift and a mask.
    let time = &const { layout::<FAMILY>(Kind::Time) };
    let stamp = &const { layout::<FAMILY>(Kind::Timestamp) };
    let misc = &const { layout::<FAMILY>(Kind::Misc) };
    let register = &const { layout::<FAMILY>(Kind::Reg) };
    let nop_bits = const { layout::<FAMILY>(Kind::Nop).length_bits as u32 };

    // A copy, so that its fields live in registers.
    let mut copy = *original;
    let reader = &mut copy;
    let end = reader.tail_start().saturating_sub(64);
    while reader.bit_offset < end {
        let word = reader.next_bits() as u64;
        let starts = |layout: &Layout| layout.matches(word as u8);
        let misc_delta = misc.field(Field::Delta);
        let misc_flags =
            (word & ((1 << misc.length_bits) - 1)) >> (misc_delta.low + misc_delta.width);
        let nops = word.trailing_zeros() / nop_bits;
        if nops > 0 {
            reader.bit_offset += (nops * nop_bits) as usize;
            continue;
        }
        let mut pass = |layout: &Layout| {
            reader.clock += layout.cycles(word);
            reader.bit_offset += usize::from(layout.length_bits);
        };
        if starts(register) && !Registers::follows(register.field(Field::Address).of(word)) {
            pass(register);
        } else if starts(misc) && misc_flags == 0 {
            pass(misc);
        } else if starts(time) {
            pass(time);
        } else if starts(stamp)
            && let Stamp::Advance { cycles, lost_packets: false } = Stamp::of(stamp, word)
        {
            pass(stamp);
            reader.advance_clock(cycles);
        } else {
            break;
        }
    }
    (original.bit_offset, original.clock) = (copy.bit_offset, copy.clock);
}

const fn layout<const FAMILY: usize>(kind: Kind) -> Layout {
    *format(Family::ALL[FAMILY]).layout_of(kind).expect("every family from gfx10 on has these")
}
