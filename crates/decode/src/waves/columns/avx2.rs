//! The parts of [`Columns`] for which the compiler finds no good vector code.

use std::arch::x86_64::*;
use std::mem::MaybeUninit;

use super::{Columns, LANES, ROWS};
use crate::Instruction;
use crate::cpu::prefetch;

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

/// Writes the instructions of eight rows from `first` on.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn write_instructions(
    columns: &Columns,
    first: usize,
    base: i64,
    place: &mut [MaybeUninit<Instruction>; LANES],
) {
    // SAFETY: the slice is 32 bytes long.
    let load =
        |column: &[i32]| unsafe { _mm256_loadu_si256(column[first..][..LANES].as_ptr().cast()) };
    let (heads, durations, times) =
        (load(&columns.heads), load(&columns.durations), load(&columns.times));
    let signs = _mm256_srai_epi32::<31>(times);
    let fronts = [_mm256_unpacklo_epi32(heads, durations), _mm256_unpackhi_epi32(heads, durations)];
    let times = [_mm256_unpacklo_epi32(times, signs), _mm256_unpackhi_epi32(times, signs)];
    for pair in 0..2 {
        let times = _mm256_add_epi64(times[pair], _mm256_set1_epi64x(base));
        let halves = [
            _mm256_unpacklo_epi64(fronts[pair], times),
            _mm256_unpackhi_epi64(fronts[pair], times),
        ];
        for (row, halves) in (2 * pair..).zip(halves) {
            let rows = [_mm256_castsi256_si128(halves), _mm256_extracti128_si256::<1>(halves)];
            for (row, front) in [row, row + 4].into_iter().zip(rows) {
                // SAFETY: an instruction is 32 bytes: these 16, and an address, which is unknown if 0.
                unsafe {
                    _mm256_storeu_si256(
                        place[row].as_mut_ptr().cast(),
                        _mm256_zextsi128_si256(front),
                    )
                };
            }
        }
    }
    // The wave's next batch is due soon, and its place in memory is cold.
    (0..LANES / 2).for_each(|line| prefetch(place, ROWS * size_of::<Instruction>() + 64 * line));
}
