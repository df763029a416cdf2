//! [`Window::scan`], sixteen words at a time.

use std::arch::x86_64::*;

use super::{Block, DELTA_SHIFT, PREFIX_BITS, Progress, STEP_BITS, WORDS, Window};
use crate::cpu::prefetch;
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

/// It may also stop within the last sixteen words.
#[inline]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn scan(window: Window<'_>, block: &mut Block, mut done: Progress) -> Progress {
    let splat = |value: u16| _mm256_set1_epi16(value as i16);
    let equals = |words, bits: u16, value: u8| {
        _mm256_cmpeq_epi16(_mm256_and_si256(words, splat(bits)), splat(value.into()))
    };
    // SAFETY: the slice is 32 bytes long.
    let load =
        |first: usize| unsafe { _mm256_loadu_si256(window.0[first..][..LANES].as_ptr().cast()) };
    let append = |list: &mut [u8; WORDS + 8], count: &mut usize, first: u64, lanes: u32| {
        // SAFETY: a list has no more tokens than words were read, which is less than `WORDS`.
        let place = unsafe { list.get_unchecked_mut(*count..*count + 8) };
        place.copy_from_slice(&(PACKED_LANES[lanes as u8 as usize] + first).to_le_bytes());
        *count += (lanes as u8).count_ones() as usize;
    };

    let (start, mut firsts) = (done.words, done.words as u64 * EACH_BYTE);
    let mut time = _mm256_set1_epi32(done.time);
    while done.words <= WORDS - LANES {
        let first = done.words;
        let (words, continues) = (load(first + 1), equals(load(first), PREFIX_BITS, ISSUE.prefix));
        prefetch(window.0[first..].as_ptr(), 4 * WORDS);
        let steps = equals(words, STEP_BITS, 0);
        let issues = equals(words, PREFIX_BITS, ISSUE.prefix);
        let insts = equals(words, PREFIX_BITS, INST.prefix);

        let delta_bits =
            _mm256_or_si256(_mm256_and_si256(steps, splat(DELTA.mask() as u16)), splat(1));
        let deltas = _mm256_and_si256(_mm256_srli_epi16::<{ DELTA.low as i32 }>(words), delta_bits);
        let sums = running_sums(_mm256_andnot_si256(continues, deltas));
        // Only an addition waits for the words before, since moving across halves takes long.
        let totals = _mm256_shuffle_epi8(sums, splat(0x0f0e));
        let sums = _mm256_add_epi16(sums, _mm256_permute2x128_si256::<0x08>(totals, totals));
        let as_times =
            |sums| _mm256_slli_epi32::<{ DELTA_SHIFT as i32 }>(_mm256_cvtepu16_epi32(sums));
        let halves =
            [_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums)].map(as_times);
        for (place, times) in
            block.times[first..][..LANES].as_chunks_mut::<8>().0.iter_mut().zip(halves)
        {
            // SAFETY: the array is 32 bytes long.
            unsafe {
                _mm256_storeu_si256(place.as_mut_ptr().cast(), _mm256_add_epi32(time, times))
            };
        }
        time = _mm256_add_epi32(time, _mm256_permutevar8x32_epi32(halves[1], _mm256_set1_epi32(7)));
        block.words[first..][..LANES].copy_from_slice(&window.0[first + 1..][..LANES]);

        // A byte each: the first eight words of `a` and of `b`, then the others.
        let lanes_of = |a, b| _mm256_movemask_epi8(_mm256_packs_epi16(a, b)) as u32;
        let found =
            lanes_of(_mm256_andnot_si256(continues, issues), _mm256_andnot_si256(continues, insts));
        let is_known =
            _mm256_or_si256(_mm256_or_si256(steps, insts), _mm256_xor_si256(issues, continues));
        let mut append_all = |found: u32| {
            for half in [found, found >> 16] {
                append(&mut block.issues, &mut done.issues, firsts, half);
                append(&mut block.insts, &mut done.insts, firsts, half >> 8);
                firsts = firsts.wrapping_add(8 * EACH_BYTE);
            }
        };
        let stops = !_mm256_movemask_epi8(is_known);
        if stops != 0 {
            let words = stops.trailing_zeros() / 2;
            let [low, high] = ((1_u16 << words) - 1).to_le_bytes();
            append_all(found & u32::from_le_bytes([low, low, high, high]));
            done.words += words as usize;
            break;
        }
        append_all(found);
        done.words += LANES;
    }
    if done.words > start {
        done.time = block.times[done.words - 1];
    }
    done
}

/// Within each half.
#[inline]
#[target_feature(enable = "avx2")]
fn running_sums(values: __m256i) -> __m256i {
    let pairs = _mm256_add_epi16(values, _mm256_slli_si256::<2>(values));
    let fours = _mm256_add_epi16(pairs, _mm256_slli_si256::<4>(pairs));
    _mm256_add_epi16(fours, _mm256_slli_si256::<8>(fours))
}
