//! Passes quickly over the tokens of waves, which are nearly all of a stream.

use super::Scanner;
use crate::Family;
use crate::tokens::gfx9::{MISC, misc};
use crate::tokens::{Field, Kind, format};

/// What the scanner needs of the token that starts with a given byte.
#[derive(Clone, Copy)]
struct Step {
    /// 0 for a token that has to be read in full.
    length_bits: u8,
    /// The mask of gfx9's delta, which starts at the same bit in every token.
    delta_mask: u8,
}

const fn steps(family: Family) -> [Step; 256] {
    let mut steps = [Step { length_bits: 0, delta_mask: 0 }; 256];
    let mut byte = 0;
    while byte < 256 {
        use Kind::*;
        let layout = format(family).layout_at(byte as u64);
        if !matches!(
            layout.kind,
            Reg | RegCs | RegCsPriv | RegInit | Event | Timestamp | WaveStartExt
        ) {
            let delta_mask = layout.field(Field::Delta).mask() as u8;
            steps[byte] = Step { length_bits: layout.length_bits, delta_mask };
        }
        byte += 1;
    }
    steps
}

/// Zeros that are a whole number of empty tokens in every family.
const PADDING_BITS: usize = 48;

/// Steps over tokens for as long as `pass` accepts them, and stops short of the end.
#[inline(always)]
fn pass_over(
    steps: &[Step; 256],
    bytes: &[u8],
    mut bit_offset: usize,
    mut pass: impl FnMut(u64, Step) -> bool,
) -> usize {
    while let Some(ahead) = bytes.get(bit_offset / 8..).and_then(<[u8]>::first_chunk::<16>) {
        let word = u128::from_le_bytes(*ahead) as u64 >> (bit_offset % 8);
        let step = steps[usize::from(word as u8)];
        if word == 0 {
            std::hint::cold_path();
            bit_offset += PADDING_BITS;
        } else if step.length_bits != 0 && pass(word, step) {
            bit_offset += usize::from(step.length_bits);
        } else {
            break;
        }
    }
    bit_offset
}

impl Scanner {
    /// Returns the offset of the next token to read in full, having followed those before it.
    pub(super) fn skim(&mut self, bytes: &[u8], bit_offset: usize) -> usize {
        match self.header.family {
            Family::Gfx9 => {
                let (mut deltas, kind) = (0, MISC.field(Field::Type));
                let reset = misc::TIME_RESET << kind.low | u64::from(MISC.prefix);
                let reset_mask = kind.mask() << kind.low | ((1 << MISC.prefix_width) - 1);
                let end =
                    pass_over(&const { steps(Family::Gfx9) }, bytes, bit_offset, |word, step| {
                        let passes = word & reset_mask != reset;
                        if passes {
                            deltas += i64::from(
                                (word >> MISC.field(Field::Delta).low) as u8 & step.delta_mask,
                            );
                        }
                        passes
                    });
                self.clock.advance(deltas);
                end
            }
            Family::Gfx12 => {
                pass_over(&const { steps(Family::Gfx12) }, bytes, bit_offset, |_, _| true)
            }
            Family::Mi400 => {
                pass_over(&const { steps(Family::Mi400) }, bytes, bit_offset, |word, _| {
                    self.recency.follow(format(Family::Mi400).layout_at(word), word);
                    true
                })
            }
            // Their streams are not scanned live.
            _ => bit_offset,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::write::TraceWriter;

    #[test]
    fn skimming_ends_in_the_state_that_reading_every_token_does() {
        let mut random = 1u64;
        for family in [Family::Gfx9, Family::Gfx12, Family::Mi400] {
            let mut trace = TraceWriter::new(family).finish();
            trace.extend((0..100_000).map(|index| {
                random = random.wrapping_mul(6364136223846793005).wrapping_add(1);
                if index % 999 < 30 { 0 } else { (random >> 56) as u8 }
            }));
            let [mut skimmed, mut read] = [(); 2].map(|()| Scanner::new(&trace).unwrap());
            let (mut found, mut tokens) = (Vec::new(), skimmed.tokens(&trace));
            skimmed.follow_until(&mut tokens, trace.len(), |token, _| found.push(token.bit_offset));
            let all = read.tokens(&trace).filter(|token| read.follow(token).is_some());
            assert_eq!(found, all.map(|token| token.bit_offset).collect::<Vec<_>>());
            assert_eq!(format!("{skimmed:?}"), format!("{read:?}"));
        }
    }
}
