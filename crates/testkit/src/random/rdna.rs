//! The parts of a random trace that only gfx10 and later have.

use wavelens_decode::Family;
use wavelens_decode::tokens::{Field, Kind};

use super::Stream;

const TRAP: u64 = 6;
const TRAP_RETURN: u64 = 117;

impl Stream {
    fn rdna_opcode(&mut self, index: usize, opcode: u64) {
        let wave64 = self.random.u64(..2);
        let fields = [(Field::Opcode, opcode), (Field::Wave64, wave64)];
        self.wave_token(Kind::Inst, self.slots[index].0, &fields);
    }

    pub(super) fn rdna_stall(&mut self, index: usize) {
        let others = if self.chance(0.2) { self.random.u64(..1 << 16) } else { 0 };
        let mut fields = vec![(Field::Mask, 1 << self.slots[index].0.slot | others)];
        // With no delta it comes a cycle before the last token, on gfx10 and gfx11.
        fields.extend(self.chance(0.3).then_some((Field::Delta, 0)));
        self.writer.token(Kind::WaveReady, &fields);
    }

    pub(super) fn rdna_noise(&mut self, index: usize) {
        let opcodes = if self.writer.family() < Family::Gfx12 { 128 } else { 256 };
        let (place, value) = (self.slots[index].0, self.random.u64(..1 << 16));
        match self.random.u8(..10) {
            0 => self.wave_token(Kind::ImmedMask, place, &[(Field::Mask, value)]),
            1 => {
                self.wave_token(Kind::Valu, place, &[(Field::Wave64, value), (Field::Index, value)])
            }
            2 if self.chance(0.2) => self.new_pc(index),
            _ => match value % opcodes {
                TRAP => self.rdna_trap(index),
                opcode @ (5 | TRAP_RETURN) => {
                    self.rdna_opcode(index, opcode);
                    // A wave that ends with a jump unanswered is stitched later than the vendor's,
                    // which changes the guesses about barriers.
                    if self.silent_barriers || self.chance(0.8) {
                        self.new_pc(index);
                    }
                }
                opcode => self.rdna_opcode(index, opcode),
            },
        }
    }

    fn rdna_trap(&mut self, index: usize) {
        self.rdna_opcode(index, TRAP);
        self.advance();
        self.rdna_opcode(index, 0);
        self.rdna_return(index);
    }

    fn rdna_return(&mut self, index: usize) {
        if self.chance(0.95) {
            self.advance();
            self.rdna_opcode(index, TRAP_RETURN);
            self.new_pc(index);
        }
    }

    fn rdna_switch_context(&mut self, index: usize) {
        let (place, save, restore) =
            (self.slots[index].0, self.random.u64(66..68), self.random.u64(72..76));
        if self.chance(0.3) {
            self.writer.token(Kind::Misc, &[(Field::SaveContext, 1)]);
        }
        self.wave_token(Kind::WaveStart, place, &[(Field::Count, save)]);
        if self.chance(0.5) {
            self.end_wave(index);
        }
        self.advance();
        self.wave_token(Kind::WaveStart, place, &[(Field::Count, restore)]);
        self.slots[index].1.depth = self.slots[index].1.depth.max(1);
        self.rdna_return(index);
    }

    pub(super) fn rdna_background(&mut self, index: usize) {
        let (place, value) = (self.other_place(), self.random.u64(..));
        let is_running = self.slots[index].1.running.is_some();
        let any = |field| (field, value >> (field as u8 % 32));
        match self.random.u8(..16) {
            0 => self.rdna_switch_context(index),
            1 if is_running => self.rdna_trap(index),
            2 | 3 => self.wave_token(Kind::WaveStart, place, &[Field::Count, Field::Me].map(any)),
            4 | 5 => {
                let fields = [Field::Value, Field::NotData, Field::Source].map(any);
                self.wave_token(Kind::ShaderDataShort, place, &fields);
            }
            6 => _ = self.writer.token(Kind::Event, &[Field::Id, Field::Pipe].map(any)),
            7 => _ = self.writer.token(Kind::Misc, &[Field::StallBegin, Field::Delta].map(any)),
            8 => _ = self.writer.token(Kind::UtilCounter, &[]),
            9 => _ = self.writer.token(Kind::Nop, &[]),
            _ if self.writer.family() == Family::Mi400 => {
                self.rdna_opcode(index, [79, 183][index % 2])
            }
            _ => _ = self.writer.token(Kind::AluExec, &[]),
        }
    }
}
