//! The hot loop of gfx9: ISSUE and INST tokens, a block at a time.

use super::Gfx9Decoder;
use super::block::{Block, Room, Window};
use super::epoch::{DELTA_SHIFT, Epoch, WORD_SHIFT};
use super::log::{Logs, log_of_inst};
use super::slots::slot_index;
use super::wave::Orphan;
use crate::cpu::with_best_instructions;
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, ISSUE, SLOTS};
use crate::waves::body::TooLarge;
use crate::waves::columns::each_bit;
use crate::{Launch, Pc, Place};

/// A block with the place and the time of its start.
#[derive(Clone, Copy)]
struct Placed<'a> {
    block: Block<'a>,
    place: i32,
    time: i32,
}

impl Placed<'_> {
    /// The bits, the place and the time of the token at a word.
    #[inline(always)]
    fn token(&self, word: u8) -> (u64, i32, i32) {
        let time = self.time + (i32::from(self.block.deltas[usize::from(word)]) << DELTA_SHIFT);
        (self.block.window.token(word), self.place + (i32::from(word) << WORD_SHIFT), time)
    }

    /// Logs ISSUEs up to one that needs the full rules. Returns the rest, and its codes that do.
    #[inline(always)]
    fn log_issues<'a>(self, logs: &mut Logs, mut issues: &'a [u8]) -> (&'a [u8], u32) {
        while let [word, rest @ ..] = issues {
            let (bits, place, time) = self.token(*word);
            let (simd, codes) =
                (ISSUE.field(Field::Simd).of(bits), ISSUE.field(Field::Codes).of(bits));
            match logs.push(simd as usize, codes as u32, place, time) {
                0 => issues = rest,
                left => return (issues, left),
            }
        }
        (issues, 0)
    }

    /// Follows INSTs up to one that needs the full rules, and returns the rest.
    #[inline(always)]
    fn resolve_insts<'a>(self, logs: &mut Logs, phase: &mut u8, mut insts: &'a [u8]) -> &'a [u8] {
        let mut local_phase = *phase;
        while let [word, rest @ ..] = insts {
            let (bits, place, time) = self.token(*word);
            if !logs.resolve(bits, place, time, &mut local_phase) {
                break;
            }
            insts = rest;
        }
        *phase = local_phase;
        insts
    }
}

impl Gfx9Decoder<'_> {
    /// Reads time steps, ISSUEs and INSTs, up to any other token.
    #[inline(always)]
    pub(super) fn read_blocks(&mut self, room: &mut Room) -> Result<(), TooLarge> {
        while let Some(window) = Window::at(self.reader.trace, self.reader.byte_offset) {
            let (epoch, reader) = (self.slots.epoch, &mut self.reader);
            let (Some(place), Some(time)) =
                (epoch.place(reader.byte_offset), epoch.time(reader.clock))
            else {
                self.begin_epoch()?;
                continue;
            };
            let block = window.read(room);
            self.follow_block(Placed { block, place, time })?;
            for slot in each_bit(with_best_instructions!(|cpu| self.slots.logs.untidy(cpu))) {
                if let Some(wave) = self.slots.tidy(slot)? {
                    self.out.stitch_early(&mut wave.body);
                }
            }
            self.reader.byte_offset += block.bytes;
            self.reader.clock += block.cycles;
        }
        Ok(())
    }

    #[cold]
    pub(super) fn begin_epoch(&mut self) -> Result<(), TooLarge> {
        self.each_wave(|_| {})?;
        self.slots.begin(Epoch { byte_offset: self.reader.byte_offset, clock: self.reader.clock });
        self.out.report_progress(self.reader.byte_offset, 1 << 20);
        Ok(())
    }

    #[inline(always)]
    fn follow_block(&mut self, placed: Placed<'_>) -> Result<(), TooLarge> {
        let Block { mut issues, mut insts, .. } = placed.block;
        loop {
            let logs = &mut self.slots.logs;
            let (unlogged, codes) = with_best_instructions!(placed.log_issues(logs, issues));
            let [word, rest @ ..] = unlogged else { return self.follow_insts(placed, insts) };
            let earlier;
            (earlier, insts) = insts.split_at(insts.partition_point(|inst| inst < word));
            self.follow_insts(placed, earlier)?;
            let (bits, _, time) = placed.token(*word);
            self.issue(ISSUE.field(Field::Simd).of(bits), codes, self.slots.epoch.clock_at(time))?;
            issues = rest;
        }
    }

    #[inline(always)]
    fn follow_insts(&mut self, placed: Placed<'_>, mut insts: &[u8]) -> Result<(), TooLarge> {
        loop {
            let (logs, phase) = (&mut self.slots.logs, &mut self.phase);
            insts = with_best_instructions!(placed.resolve_insts(logs, phase, insts));
            let [word, rest @ ..] = insts else { return Ok(()) };
            let (bits, place, time) = placed.token(*word);
            if !self.slots.try_open(log_of_inst(bits)) {
                let byte_offset = self.reader.byte_offset + 2 * usize::from(*word);
                self.resolve(bits, place, self.slots.epoch.clock_at(time), byte_offset)?;
                insts = rest;
            }
        }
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
