//! [`Window::scan`], eight words at a time.

use std::arch::x86_64::*;

use super::{Key, PREFIX_BITS, Progress, Room, STEP_BITS, WORDS, Window};
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, ISSUE, MISC};

const LANES: usize = 8;

/// For each set of lanes, their numbers in order, one a byte.
static PACKED_LANES: [u64; 256] = {
    let mut table = [0; 256];
    let mut set: usize = 1;
    while set < 256 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
pub(super) fn scan(window: Window<'_>, room: &mut Room) -> Progress {
    let splat = |value: u32| _mm256_set1_epi32(value as i32);
    let equals = |words, bits: u16, value: u8| {
        _mm256_cmpeq_epi32(_mm256_and_si256(words, splat(bits.into())), splat(value.into()))
    };
    let lanes_of = |flags| _mm256_movemask_ps(_mm256_castsi256_ps(flags)) as u32;
    let load = |first: usize| {
        // SAFETY: the slice is 16 bytes long.
        _mm256_cvtepu16_epi32(unsafe {
            _mm_loadu_si128(window.0[first..][..LANES].as_ptr().cast())
        })
    };
    let append = |list: &mut [u32; WORDS + LANES], count: &mut usize, found, lanes: u32| {
        let order =
            _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(PACKED_LANES[lanes as u8 as usize] as i64));
        let place = list[*count % WORDS..][..LANES].as_mut_ptr();
        // SAFETY: the slice is 32 bytes long.
        unsafe { _mm256_storeu_si256(place.cast(), _mm256_permutevar8x32_epi32(found, order)) };
        *count += lanes.count_ones() as usize;
    };

    let mut done = Progress::default();
    let mut offsets =
        _mm256_mullo_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), splat(Key::WORD));
    let mut earlier_deltas = _mm256_setzero_si256();
    for first in (0..WORDS).step_by(LANES) {
        let (words, continues) = (load(first + 1), equals(load(first), PREFIX_BITS, ISSUE.prefix));
        let steps = equals(words, STEP_BITS, 0);
        let issues = lanes_of(equals(words, PREFIX_BITS, ISSUE.prefix));
        let insts = lanes_of(equals(words, PREFIX_BITS, INST.prefix));
        let starts = !lanes_of(continues) & 0xff;
        let stops = starts & !(issues | insts | lanes_of(steps)) | !starts & issues;

        const DELTA: crate::tokens::layout::Bits = MISC.field(Field::Delta);
        let delta_bits =
            _mm256_or_si256(_mm256_and_si256(steps, splat(DELTA.mask() as u32)), splat(1));
        let deltas = _mm256_and_si256(_mm256_srli_epi32::<{ DELTA.low as i32 }>(words), delta_bits);
        let deltas =
            _mm256_add_epi32(earlier_deltas, running_sums(_mm256_andnot_si256(continues, deltas)));
        let found =
            _mm256_or_si256(_mm256_slli_epi32::<{ Key::DELTA_SHIFT as i32 }>(deltas), offsets);

        let taken = starts & stops.wrapping_sub(1) & !stops;
        append(&mut room.issues, &mut done.issues, found, issues & taken);
        append(&mut room.insts, &mut done.insts, found, insts & taken);
        if stops != 0 {
            let stop = stops.trailing_zeros();
            if let Some(last) = stop.checked_sub(1) {
                earlier_deltas = _mm256_permutevar8x32_epi32(deltas, splat(last));
            }
            let deltas = _mm256_cvtsi256_si32(earlier_deltas) as u32;
            return Progress { words: first + stop as usize, deltas, ..done };
        }
        earlier_deltas = _mm256_permutevar8x32_epi32(deltas, splat(LANES as u32 - 1));
        offsets = _mm256_add_epi32(offsets, splat(LANES as u32 * Key::WORD));
    }
    Progress { words: WORDS, deltas: _mm256_cvtsi256_si32(earlier_deltas) as u32, ..done }
}

#[inline]
#[target_feature(enable = "avx2")]
fn running_sums(values: __m256i) -> __m256i {
    let pairs = _mm256_add_epi32(values, _mm256_slli_si256::<4>(values));
    let halves = _mm256_add_epi32(pairs, _mm256_slli_si256::<8>(pairs));
    let totals = _mm256_shuffle_epi32::<0xff>(halves);
    // Zeros in the low half, and its total in the high one.
    _mm256_add_epi32(halves, _mm256_permute2x128_si256::<0x08>(totals, totals))
}
