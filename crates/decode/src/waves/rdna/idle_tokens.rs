//! The tokens that concern no wave, which fill a trace between its dispatches.

use super::RdnaDecoder;
use crate::Family;
use crate::registers::Registers;
use crate::tokens::layout::Layout;
use crate::tokens::rdna_reader::{Stamp, advanced, bits_before_tail};
use crate::tokens::{Field, Kind, Token, bytes_at, format, leading_padding};

const fn layout<const FAMILY: usize>(kind: Kind) -> Layout {
    *format(Family::ALL[FAMILY]).layout_of(kind).expect("every family from gfx10 on has these")
}

impl RdnaDecoder<'_> {
    /// Reads up to the first token of another kind, or to near the tail. No token may be held.
    #[inline(always)]
    pub(super) fn follow_idle_tokens<const FAMILY: usize>(&mut self) {
        // As constants, their fields cost a shift and a mask.
        let time = &const { layout::<FAMILY>(Kind::Time) };
        let stamp = &const { layout::<FAMILY>(Kind::Timestamp) };
        let misc = &const { layout::<FAMILY>(Kind::Misc) };
        let event = &const { layout::<FAMILY>(Kind::Event) };
        let register = &const { layout::<FAMILY>(Kind::Reg) };
        let nop_bits = const { layout::<FAMILY>(Kind::Nop).length_bits as u32 };

        // Copies, so that they live in registers.
        let (trace, mut bit_offset, mut clock) =
            (self.reader.trace, self.reader.bit_offset, self.reader.clock);
        let end = self.end_of_short_cuts().saturating_sub(64);
        while bit_offset < end {
            // SAFETY: `end` is before the tail.
            let front = unsafe { bits_before_tail(trace, bit_offset) };
            let token = |layout, word, time| Token {
                layout,
                word,
                ninth_byte: 0,
                implied_slot: None,
                bit_offset,
                time,
            };
            let whole = || (bytes_at(trace, bit_offset / 8) >> (bit_offset % 8)) as u64;
            let misc_delta = misc.field(Field::Delta);
            let misc_flags =
                (front & ((1 << misc.length_bits) - 1)) >> (misc_delta.low + misc_delta.width);

            let length_bits = if register.matches(front as u8) {
                clock += register.cycles(front);
                if Registers::follows(register.field(Field::Address).of(front)) {
                    self.out.follow_registers(&token(register, whole(), clock));
                }
                register.length_bits.into()
            } else if misc.matches(front as u8) && misc.field(Field::SaveContext).of(front) == 0 {
                clock += misc.cycles(front);
                if misc_flags != 0 {
                    self.follow_misc_flags(&token(misc, front, clock));
                }
                misc.length_bits.into()
            } else if time.matches(front as u8) {
                clock += time.cycles(front);
                time.length_bits.into()
            } else if stamp.matches(front as u8) {
                let token =
                    token(stamp, if stamp.length_bits > 60 { whole() } else { front }, clock);
                match Stamp::of(stamp, token.word) {
                    Stamp::Advance { cycles, lost_packets: false } => {
                        clock = advanced(clock, cycles)
                    }
                    Stamp::Advance { .. } => break,
                    _ => self.timestamp(&token),
                }
                stamp.length_bits.into()
            } else if event.matches(front as u8) {
                clock += event.cycles(front);
                self.out.follow_registers(&token(event, front, clock));
                event.length_bits.into()
            } else if front == 0 {
                // Whole bytes of padding, so that they are whole NOPs in every family.
                (8 * leading_padding(&trace[bit_offset / 8..end / 8]).saturating_sub(1)).max(56)
            } else {
                match front.trailing_zeros() / nop_bits {
                    0 => break,
                    nops => (nops * nop_bits) as usize,
                }
            };
            bit_offset += length_bits;
        }
        (self.reader.bit_offset, self.reader.clock) = (bit_offset, clock);
    }
}
