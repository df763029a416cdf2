//! The parts of [`Columns`] for which the compiler finds no good vector code.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::{Columns, LANES, ROWS};
use crate::Instruction;

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn negative_rows(column: &[i32; ROWS]) -> u64 {
    let (eights, mut rows) = (column.as_chunks::<LANES>().0, 0);
    for (index, eight) in eights.iter().enumerate() {
        // SAFETY: the array is 32 bytes long.
        let signs = _mm256_movemask_ps(unsafe { _mm256_loadu_ps(eight.as_ptr().cast()) });
        rows |= (signs as u64) << (LANES * index);
    }
    rows
}

#[inline(always)]
fn eights_from(column: &[i32; ROWS + LANES], first: usize) -> &[[i32; LANES]] {
    column[first % ROWS..].as_chunks().0
}

/// Writes the instructions of the rows from `first` on, eight to each of `places`.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn write_instructions(
    columns: &Columns,
    first: usize,
    base: i64,
    places: &mut [[MaybeUninit<Instruction>; LANES]],
) {
    let base = _mm256_set1_epi64x(base);
    let eights = |column| eights_from(column, first);
    let rows =
        eights(&columns.heads).iter().zip(eights(&columns.durations)).zip(eights(&columns.times));
    for (((heads, durations), times), place) in rows.zip(places) {
        // SAFETY: each array is 32 bytes long.
        let load = |eight: &[i32; LANES]| unsafe { _mm256_loadu_si256(eight.as_ptr().cast()) };
        write_eight([load(heads), load(durations), load(times)], base, place);
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn write_eight(
    [heads, durations, times]: [__m256i; 3],
    base: __m256i,
    place: &mut [MaybeUninit<Instruction>; LANES],
) {
    // No time is negative, and no address is known yet.
    let (signs, no_pc) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    let fronts = [_mm256_unpacklo_epi32(heads, durations), _mm256_unpackhi_epi32(heads, durations)];
    let times = [_mm256_unpacklo_epi32(times, signs), _mm256_unpackhi_epi32(times, signs)];
    for pair in 0..2 {
        let times = _mm256_add_epi64(times[pair], base);
        let halves = [
            _mm256_unpacklo_epi64(fronts[pair], times),
            _mm256_unpackhi_epi64(fronts[pair], times),
        ];
        for (row, halves) in (2 * pair..).zip(halves) {
            let rows = [
                _mm256_blend_epi32::<0xf0>(halves, no_pc),
                _mm256_permute2x128_si256::<0x31>(halves, no_pc),
            ];
            for (row, record) in [row, row + 4].into_iter().zip(rows) {
                // SAFETY: an instruction is these 32 bytes.
                unsafe { _mm256_storeu_si256(place[row].as_mut_ptr().cast(), record) };
            }
        }
    }
}
