//! The parts of a random trace that only gfx9 has.

use wavelens_decode::Category;
use wavelens_decode::tokens::{Field, Kind};

use super::Stream;

const STALLED: u64 = 1;
const ISSUED: u64 = 2;
const IMMEDIATE: u64 = 3;

impl Stream {
    fn gfx9_code(&mut self, index: usize, code: u64) {
        let place = self.slots[index].0;
        // Now and then a neighbour stalls in the same token.
        let neighbour = if self.chance(0.2) { STALLED << (2 * (place.slot - 1)) } else { 0 };
        self.wave_token(
            Kind::Issue,
            place,
            &[(Field::Codes, code << (2 * place.slot) | neighbour)],
        );
    }

    pub(super) fn gfx9_stall(&mut self, index: usize) {
        self.gfx9_code(index, STALLED);
        self.gfx9_send_ops(index, 0.7);
    }

    /// Sends the INST tokens that a wave owes, for as long as a draw succeeds.
    pub(super) fn gfx9_send_ops(&mut self, index: usize, share: f32) {
        while !self.slots[index].1.pending_ops.is_empty() && self.chance(share) {
            let op = self.slots[index].1.pending_ops.remove(0);
            self.advance();
            self.wave_token(Kind::Inst, self.slots[index].0, &[(Field::Opcode, op)]);
        }
    }

    fn gfx9_issue_op(&mut self, index: usize, op: u64) {
        self.gfx9_code(index, ISSUED);
        self.slots[index].1.pending_ops.push(op);
        // The vendor gives up on most streams in which a removed op overlaps a later issue.
        let is_kept = matches!(op, 0..=7 | 12..=14 | 16..=18 | 28);
        self.gfx9_send_ops(index, if is_kept { 0.6 } else { 0.999 });
    }

    pub(super) fn gfx9_issue(&mut self, index: usize, category: Category) {
        let ops: &[u64] = match category {
            Category::Smem => &[0, 16],
            Category::Salu => &[1, 17],
            Category::Vmem => &[2, 3, 4, 14],
            Category::Flat => &[4, 14],
            Category::Lds => &[6],
            Category::Valu => &[5, 18, 28],
            Category::Jump => &[12],
            Category::Next => &[13],
            Category::Message => &[15],
            Category::Immed => return self.gfx9_code(index, IMMEDIATE),
            _ => return,
        };
        let op = ops[self.random.usize(..ops.len())];
        self.gfx9_issue_op(index, op);
    }

    pub(super) fn gfx9_noise(&mut self, index: usize) {
        match self.random.u64(..36) {
            29 => {
                self.gfx9_issue_op(index, 29);
                self.gfx9_return(index);
            }
            op @ ..32 => self.gfx9_issue_op(index, op),
            32 => self.new_pc(index),
            _ => self.gfx9_code(index, IMMEDIATE),
        }
    }

    fn gfx9_return(&mut self, index: usize) {
        self.advance();
        self.wave_token(Kind::Inst, self.slots[index].0, &[(Field::Opcode, 7)]);
        self.new_pc(index);
    }

    fn gfx9_switch_contexts(&mut self) {
        self.writer.token(Kind::Misc, &[(Field::Type, 6)]);
        for index in 0..self.slots.len() {
            for _ in 0..2 {
                self.advance();
                self.wave_token(Kind::WaveStart, self.slots[index].0, &[(Field::Count, 66)]);
            }
            if self.chance(0.95) {
                self.gfx9_return(index);
            }
        }
    }

    pub(super) fn gfx9_background(&mut self, index: usize) {
        let value = self.random.u64(..1 << 13);
        match self.random.u8(..24) {
            0 => self.gfx9_switch_contexts(),
            1 => {
                let stamp = 100_000 + self.time as u64 + self.random.u64(..40);
                self.writer.token(Kind::Misc, &[(Field::Type, 1)]);
                self.gfx9_code(index, STALLED);
                self.writer.token(Kind::Timestamp, &[(Field::Value, stamp)]);
            }
            2 => _ = self.writer.token(Kind::Misc, &[(Field::Type, value & 7)]),
            3 => {
                let interval = (Field::Data, 6 | 1 << 8 | (value % 300) << 12);
                self.writer.token(Kind::Reg, &[(Field::Address, 0xc342), interval]);
            }
            4 => self.gfx9_issue_op(index, 19 + value % 6),
            5..12 => self.gfx9_send_ops(index, 1.0),
            _ => {
                let place = self.other_place();
                self.wave_token(
                    Kind::Perf,
                    place,
                    &[(Field::Bank, value & 1), (Field::Counter2, value)],
                );
            }
        }
    }
}
