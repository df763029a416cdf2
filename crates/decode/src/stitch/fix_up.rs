//! Timing that only the text of an instruction reveals.

use crate::Instruction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FixUp {
    /// `v_mfma_scale_*` on gfx9: two operations behind one token.
    ScaledMatrix,
    /// `v_mov_b64` on MI400, which takes two cycles.
    WideMove,
}

impl FixUp {
    #[inline]
    pub fn apply(self, instructions: &mut [Instruction], position: usize, wave_end: i64) {
        match self {
            FixUp::ScaledMatrix => scaled_matrix(instructions, position, wave_end),
            FixUp::WideMove => wide_move(&mut instructions[position]),
        }
    }
}

/// Widens a `v_mfma_scale_*` by its scale load, into whatever room its neighbours leave.
#[inline]
fn scaled_matrix(instructions: &mut [Instruction], position: usize, wave_end: i64) {
    let previous_end = position.checked_sub(1).map_or(0, |previous| instructions[previous].end());
    let next_time = instructions.get(position + 1).map_or(wave_end, |next| next.time);
    let matrix = &mut instructions[position];
    let room_before = matrix.time > previous_end;
    let room_after =
        if room_before { matrix.end() < next_time } else { matrix.end() + 4 <= next_time };
    matrix.time -= 4 * i64::from(room_before);
    matrix.duration = matrix.duration.wrapping_add(4 * (room_before as i32 + room_after as i32));
}

/// Gives MI400's `v_mov_b64` its second cycle.
fn wide_move(instruction: &mut Instruction) {
    instruction.duration = instruction.duration.max(instruction.stall() as i32 + 2);
}
