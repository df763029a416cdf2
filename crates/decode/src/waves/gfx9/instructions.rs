//! The hot loop of gfx9: ISSUE and INST tokens, a block at a time.

use super::block::{Room, Window};
use super::key::{Epoch, Key};
use super::ops::{Effect, Effects};
use super::slot::Slot;
use super::wave::Fault;
use super::{Gfx9Decoder, slot_index};
use crate::cpu::with_best_instructions;
use crate::tokens::Field;
use crate::tokens::gfx9::{INST, ISSUE};
use crate::waves::body::TooLarge;
use crate::{Launch, Pc, Place};

/// Queues the codes of an ISSUE, and adds the slots that want tidying to `untidy`.
#[inline(always)]
fn queue_codes(slots: &mut [Slot; 64], word: u64, key: Key, untidy: &mut u64) {
    let simd = ISSUE.field(Field::Simd).of(word);
    let mut codes = ISSUE.field(Field::Codes).of(word) as u32;
    while codes != 0 {
        let shift = codes.trailing_zeros() & !1;
        let index = slot_index(simd, u64::from(shift / 2));
        if slots[index].push(key.plus(codes >> shift & 3)) {
            std::hint::cold_path();
            *untidy |= 1 << index;
        }
        codes &= !3 << shift;
    }
}

#[inline(always)]
fn slot_of_inst(word: u64) -> usize {
    const { INST.field(Field::Slot).and(INST.field(Field::Simd)) }.of(word) as usize
}

/// Follows INSTs for as long as they can take the short cuts, and returns the rest.
#[inline(always)]
fn resolve_at_once<'a>(
    slots: &mut [Slot; 64],
    window: Window<'_>,
    epoch: Epoch,
    start: Key,
    effects: &Effects,
    mut insts: &'a [u32],
) -> &'a [u32] {
    while let [found, rest @ ..] = insts {
        let word = window.token(*found);
        if !slots[slot_of_inst(word)].resolve_at_once(
            epoch,
            start.plus(*found),
            Effect::of(effects, word),
        ) {
            break;
        }
        insts = rest;
    }
    insts
}

impl Gfx9Decoder<'_> {
    /// Reads time steps, ISSUEs and INSTs, up to any other token.
    #[inline(always)]
    pub(super) fn read_blocks(&mut self, room: &mut Room) -> Result<(), TooLarge> {
        while let Some(window) = Window::at(self.reader.trace, self.reader.byte_offset) {
            let (start, block) = (self.key_at(self.reader.byte_offset)?, window.read(room));
            let slots = &mut *self.slots;
            let untidy = with_best_instructions!({
                let mut untidy = 0;
                for &found in block.issues {
                    queue_codes(slots, window.token(found), start.plus(found), &mut untidy);
                }
                untidy
            });
            self.follow_insts(window, start, block.insts)?;
            self.tidy(untidy)?;
            let end = start.plus(block.length);
            (self.reader.byte_offset, self.reader.clock) =
                (self.epoch.byte_offset(end), self.epoch.time(end));
        }
        Ok(())
    }

    /// The key of a token at the present clock. Begins a new epoch if the old one is too far back.
    #[inline(always)]
    pub(super) fn key_at(&mut self, byte_offset: usize) -> Result<Key, TooLarge> {
        if byte_offset - self.epoch.byte_offset > Epoch::BYTES {
            self.begin_epoch(byte_offset)?;
        }
        Ok(self.epoch.key(byte_offset, self.reader.clock))
    }

    #[cold]
    pub(super) fn begin_epoch(&mut self, byte_offset: usize) -> Result<(), TooLarge> {
        self.each_wave(|_| {})?;
        self.epoch = Epoch { byte_offset, clock: self.reader.clock };
        self.out.report_progress(byte_offset, 1 << 20);
        Ok(())
    }

    #[inline(always)]
    fn follow_insts(
        &mut self,
        window: Window<'_>,
        start: Key,
        mut insts: &[u32],
    ) -> Result<(), TooLarge> {
        loop {
            let (slots, epoch, effects) = (&mut *self.slots, self.epoch, Effect::table(self.phase));
            let unusual = with_best_instructions!(resolve_at_once(
                slots, window, epoch, start, effects, insts
            ));
            let [found, rest @ ..] = unusual else { return Ok(()) };
            self.resolve(window.token(*found), start.plus(*found))?;
            insts = rest;
        }
    }

    #[inline(always)]
    fn tidy(&mut self, mut untidy: u64) -> Result<(), TooLarge> {
        while untidy != 0 {
            self.slots[untidy.trailing_zeros() as usize].tidy(self.epoch)?;
            untidy &= untidy - 1;
        }
        Ok(())
    }

    /// Follows an ISSUE outside a block.
    pub(super) fn issue(&mut self, word: u64, key: Key) -> Result<(), TooLarge> {
        let mut untidy = 0;
        queue_codes(self.slots, word, key, &mut untidy);
        self.tidy(untidy)
    }

    /// Follows any INST.
    #[inline(always)]
    pub(super) fn resolve(&mut self, word: u64, key: Key) -> Result<(), TooLarge> {
        let effect = Effect::of(Effect::table(self.phase), word);
        let result =
            self.slots[slot_of_inst(word)].resolve(self.epoch, key, effect, &mut self.phase);
        result.or_else(|fault| self.recover(fault, word, key))
    }

    #[cold]
    fn recover(&mut self, fault: Fault, word: u64, key: Key) -> Result<(), TooLarge> {
        let [simd, slot] = [Field::Simd, Field::Slot].map(|field| INST.field(field).of(word) as u8);
        let (byte_offset, time) = (self.epoch.byte_offset(key), self.epoch.time(key));
        match fault {
            Fault::TooLarge => return Err(TooLarge),
            Fault::Orphan => {
                self.report_damage(byte_offset, "an instruction token that belongs to no issue")
            }
            // The wave began before the trace.
            Fault::NoWave if self.slot_exists(slot, byte_offset) => {
                let wave = self.new_wave(
                    Place { cu: 0, simd, slot },
                    Launch::default(),
                    Pc::UNKNOWN,
                    time,
                );
                *self.slots[slot_of_inst(word)].wave_at(self.epoch, key)? = Some(wave);
            }
            Fault::NoWave => {}
        }
        Ok(())
    }
}
