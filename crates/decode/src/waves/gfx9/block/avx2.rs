//! [`Window::scan`], sixteen words at a time.

use std::arch::x86_64::*;

use super::{Block, DELTA_SHIFT, PREFIX_BITS, Progress, STEP_BITS, WORDS, Window};
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, ISSUE, MISC};
use crate::tokens::layout::Bits;

const LANES: usize = 16;
const DELTA: Bits = MISC.field(Field::Delta);
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// For each set of eight lanes, their numbers in order, one a byte.
static PACKED_LANES: [u64; 256] = {
    let mut table = [0; 256];
    let mut set: usize = 1;
    while set < 256 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn scan(window: Window<'_>, block: &mut Block, time: i32) -> Progress {
    let splat = |value: u16| _mm256_set1_epi16(value as i16);
    let equals = |words, bits: u16, value: u8| {
        _mm256_cmpeq_epi16(_mm256_and_si256(words, splat(bits)), splat(value.into()))
    };
    // SAFETY: the slice is 32 bytes long.
    let load =
        |first: usize| unsafe { _mm256_loadu_si256(window.0[first..][..LANES].as_ptr().cast()) };
    let append = |list: &mut [u8; WORDS + 8], count: &mut usize, first: u64, lanes: u8| {
        let words = PACKED_LANES[usize::from(lanes)] + first;
        list[*count % WORDS..][..8].copy_from_slice(&words.to_le_bytes());
        *count += lanes.count_ones() as usize;
    };

    let mut done = Progress::default();
    let mut earlier_deltas = _mm256_setzero_si256();
    for first in (0..WORDS).step_by(LANES) {
        let (words, continues) = (load(first + 1), equals(load(first), PREFIX_BITS, ISSUE.prefix));
        let steps = equals(words, STEP_BITS, 0);
        let issues = equals(words, PREFIX_BITS, ISSUE.prefix);
        let insts = equals(words, PREFIX_BITS, INST.prefix);

        let delta_bits =
            _mm256_or_si256(_mm256_and_si256(steps, splat(DELTA.mask() as u16)), splat(1));
        let deltas = _mm256_and_si256(_mm256_srli_epi16::<{ DELTA.low as i32 }>(words), delta_bits);
        let (sums, total) = running_sums(_mm256_andnot_si256(continues, deltas));
        let sums = _mm256_add_epi16(earlier_deltas, sums);
        for (half, sums) in [_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums)]
            .into_iter()
            .enumerate()
        {
            let times = _mm256_slli_epi32::<{ DELTA_SHIFT as i32 }>(_mm256_cvtepu16_epi32(sums));
            let place = block.times[first + 8 * half..][..8].as_mut_ptr();
            // SAFETY: the slice is 32 bytes long.
            unsafe {
                _mm256_storeu_si256(place.cast(), _mm256_add_epi32(times, _mm256_set1_epi32(time)))
            };
        }
        block.words[first..][..LANES].copy_from_slice(&window.0[first + 1..][..LANES]);
        earlier_deltas = _mm256_add_epi16(earlier_deltas, total);

        // A byte each: the ISSUEs and the INSTs of the first eight words, then those of the others.
        let lanes_of = |a, b| _mm256_movemask_epi8(_mm256_packs_epi16(a, b)) as u32;
        let mut found =
            lanes_of(_mm256_andnot_si256(continues, issues), _mm256_andnot_si256(continues, insts));
        let goes_on =
            _mm256_or_si256(_mm256_or_si256(steps, insts), _mm256_xor_si256(issues, continues));
        let goes_on = _mm256_andnot_si256(_mm256_and_si256(issues, continues), goes_on);
        let stops = !lanes_of(goes_on, goes_on);
        let mut append_all = |found: u32| {
            for (half, [issues, insts]) in found.to_le_bytes().as_chunks().0.iter().enumerate() {
                let first = (first + 8 * half) as u64 * EACH_BYTE;
                append(&mut block.issues, &mut done.issues, first, *issues);
                append(&mut block.insts, &mut done.insts, first, *insts);
            }
        };
        if stops != 0 {
            let bit = stops.trailing_zeros();
            let before = (1 << bit) - 1 & 0x00ff_00ff;
            found &= before | before << 8;
            append_all(found);
            return Progress { words: first + (bit / 16 * 8 + bit % 8) as usize, ..done };
        }
        append_all(found);
    }
    block.words[WORDS] = window.0[WORDS + 1];
    Progress { words: WORDS, ..done }
}

/// Also returns the last sum in every lane.
#[inline]
#[target_feature(enable = "avx2")]
fn running_sums(values: __m256i) -> (__m256i, __m256i) {
    let pairs = _mm256_add_epi16(values, _mm256_slli_si256::<2>(values));
    let fours = _mm256_add_epi16(pairs, _mm256_slli_si256::<4>(pairs));
    let halves = _mm256_add_epi16(fours, _mm256_slli_si256::<8>(fours));
    let totals = _mm256_shuffle_epi8(halves, _mm256_set1_epi16(0x0f0e));
    // Zeros in the low half, and its total in the high one.
    let sums = _mm256_add_epi16(halves, _mm256_permute2x128_si256::<0x08>(totals, totals));
    (sums, _mm256_add_epi16(totals, _mm256_permute2x128_si256::<0x01>(totals, totals)))
}
