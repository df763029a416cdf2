//! Follows ISSUE and INST tokens: a block at a time, and by the full rules where they need them.

use std::ops::Range;

use super::Gfx9Decoder;
use super::block::{Block, Found, Window};
use super::epoch::Epoch;
use super::log::log_of_inst;
use super::slots::slot_index;
use super::wave::Orphan;
use crate::cpu::with_best_instructions;
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, ISSUE, SLOTS, WAVE_END, WAVE_START};
use crate::tokens::gfx9_reader::token;
use crate::waves::body::TooLarge;
use crate::waves::columns::each_bit;
use crate::{Launch, Pc, Place};

impl Gfx9Decoder<'_> {
    /// Reads blocks, up to a token that none takes.
    #[inline(always)]
    pub(super) fn read_blocks(&mut self, block: &mut Block) -> Result<(), TooLarge> {
        let trace = &self.reader.trace[..self.reader.trace.len().min(self.out.stop - 8)];
        while let Some(window) = Window::at(trace, self.reader.byte_offset) {
            let (epoch, reader) = (self.slots.epoch, &mut self.reader);
            let (Some(place), Some(time)) =
                (epoch.place(reader.byte_offset), epoch.time(reader.clock))
            else {
                self.begin_epoch()?;
                continue;
            };
            let traced_cu = self.out.header.traced_cu;
            with_best_instructions!(|cpu| window.read(block, place, time, traced_cu, cpu));
            self.follow_block(block)?;
            for Found { bits, place, time } in block.bystanders() {
                let token =
                    |layout| token(layout, bits, epoch.byte_offset_at(place), epoch.clock_at(time));
                match WAVE_START.matches(bits as u8) {
                    true => self.occupy(&token(&WAVE_START)),
                    false => self.vacate(&token(&WAVE_END)),
                }
            }
            for slot in each_bit(with_best_instructions!(|cpu| self.slots.logs.untidy(cpu))) {
                if let Some(wave) = self.slots.tidy(slot)? {
                    self.out.stitch_early(&mut wave.body);
                }
            }
            let (place, time) = block.end();
            (self.reader.byte_offset, self.reader.clock) =
                (epoch.byte_offset_at(place), epoch.clock_at(time));
        }
        Ok(())
    }

    #[cold]
    pub(super) fn begin_epoch(&mut self) -> Result<(), TooLarge> {
        self.slots.catch_up()?;
        self.slots.begin(Epoch { byte_offset: self.reader.byte_offset, clock: self.reader.clock });
        self.out.report_progress(self.reader.byte_offset, 1 << 20);
        Ok(())
    }

    #[inline(always)]
    fn follow_block(&mut self, block: &Block) -> Result<(), TooLarge> {
        let (mut next_issue, mut next_inst) = (0, 0);
        while let Some((index, codes)) =
            with_best_instructions!(self.slots.logs.push_issues(block, next_issue))
        {
            let Found { bits, place, time } = block.issue(index);
            let earlier = block
                .insts(next_inst..block.inst_count())
                .take_while(|inst| inst.place < place)
                .count();
            self.follow_insts(block, next_inst..next_inst + earlier)?;
            self.issue(ISSUE.field(Field::Simd).of(bits), codes, self.slots.epoch.clock_at(time))?;
            (next_issue, next_inst) = (index + 1, next_inst + earlier);
        }
        self.follow_insts(block, next_inst..block.inst_count())
    }

    #[inline(always)]
    fn follow_insts(&mut self, block: &Block, mut insts: Range<usize>) -> Result<(), TooLarge> {
        while let Some(index) = with_best_instructions!(self.slots.logs.resolve_insts(
            block,
            insts.clone(),
            &mut self.phase
        )) {
            let (Found { bits, place, time }, epoch) = (block.inst(index), self.slots.epoch);
            insts.start = index;
            if !self.slots.try_open(log_of_inst(bits)) {
                self.resolve(bits, place, epoch.clock_at(time), epoch.byte_offset_at(place))?;
                self.slots.try_open(log_of_inst(bits));
                insts.start += 1;
            }
        }
        Ok(())
    }

    /// Follows the codes of an ISSUE by the full rules.
    pub(super) fn issue(&mut self, simd: u64, codes: u32, time: i64) -> Result<(), TooLarge> {
        for slot in (0..SLOTS as u64).filter(|slot| codes >> (2 * slot) & 3 != 0) {
            if let Some(wave) = self.slots.wave(slot_index(simd, slot))? {
                wave.follow_code(codes >> (2 * slot) & 3, time)?;
            }
        }
        Ok(())
    }

    /// Follows an INST by the full rules. Logged codes from `place` on come after it.
    pub(super) fn resolve(
        &mut self,
        word: u64,
        place: i32,
        time: i64,
        byte_offset: usize,
    ) -> Result<(), TooLarge> {
        let [simd, slot, op] =
            [Field::Simd, Field::Slot, Field::Opcode].map(|field| INST.field(field).of(word) as u8);
        let Some(wave) = self.slots.wave_at(log_of_inst(word), place)? else {
            // The wave began before the trace.
            if self.slot_exists(slot, byte_offset) {
                let wave = self.new_wave(
                    Place { cu: 0, simd, slot },
                    Launch::default(),
                    Pc::UNKNOWN,
                    time,
                );
                *self.slots.wave_at(log_of_inst(word), place)? = Some(wave);
            }
            return Ok(());
        };
        if let Err(Orphan) = wave.resolve(time, op, &mut self.phase) {
            self.report_damage(byte_offset, "an instruction token that belongs to no issue");
        }
        Ok(())
    }
}
