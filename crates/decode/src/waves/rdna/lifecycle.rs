//! Waves that start, end, and are switched out and in.

use super::RdnaDecoder;
use super::wave::Wave;
use crate::registers::Queue;
use crate::tokens::{Field, Token};
use crate::waves::body::TooLarge;
use crate::{Family, Launch, Occupancy, Pc, Place};

/// MI400's current workgroup cluster.
#[derive(Clone, Copy, Default, Hash)]
pub(super) struct Cluster {
    pub id: u8,
    pub ends_with_next_launch: bool,
}

impl RdnaDecoder<'_> {
    #[inline]
    pub(super) fn is_traced(&self, place: Place) -> bool {
        (place.cu, place.simd) == (self.traced.cu, self.traced.simd)
    }

    #[inline]
    pub(super) fn start(&mut self, token: &Token) -> Result<(), TooLarge> {
        let names_workgroup = token.layout.has(Field::Workgroup) && !token.flag(Field::Extended);
        let launch = Launch {
            me: token.byte(Field::Me),
            pipe: token.byte(Field::Pipe),
            workgroup: names_workgroup.then(|| token.byte(Field::Workgroup)),
            cluster: 0,
        };
        let (time, place) = (token.time, token.place());
        let start = Occupancy { time, entry: Pc::UNKNOWN, place, launch, start: true };
        match token.get(Field::Count) {
            66 | 67 | 70 | 71 => self.save_context(start),
            68 | 69 | 72..=75 => self.restore_context(start),
            76..=89 if self.settings.family == Family::Mi400 => Ok(()),
            _ => self
                .launch(Occupancy { entry: self.out.registers.entry(Queue::of(token)), ..start }),
        }
    }

    #[inline]
    fn launch(&mut self, mut start: Occupancy) -> Result<(), TooLarge> {
        let Occupancy { time, place, entry, .. } = start;
        start.launch.cluster = self.cluster.id;
        if self.cluster.ends_with_next_launch {
            self.cluster = Cluster::default();
        }
        if self.out.residents().occupy(place, entry).is_some() && self.unreported_loss.is_some() {
            // The end of the wave that was here went with the lost packets.
            self.out.occupancy(Occupancy { time: time - 1, place, ..Occupancy::default() });
        }
        self.out.occupancy(start);
        if self.is_traced(place) { self.push_wave(start) } else { Ok(()) }
    }

    fn push_wave(&mut self, start: Occupancy) -> Result<(), TooLarge> {
        let slot = usize::from(start.place.slot);
        self.deliver_ended(slot);
        let stack = self.slots.stack(slot)?;
        let mut body = self.out.new_wave(start.place, start.launch, start.entry, start.time);
        body.barrier_waits_may_be_silent = self.barrier_waits_may_be_silent;
        stack.push(Wave::new(body, &self.settings));
        Ok(())
    }

    fn deliver_ended(&mut self, slot: usize) {
        if let Some(wave) = self.slots.ended(slot).take() {
            self.out.deliver_wave(wave.body);
        }
    }

    #[inline]
    pub(super) fn end(&mut self, token: &Token) -> Result<(), TooLarge> {
        let (time, place) = (token.time, token.place());
        let slot = usize::from(place.slot);
        if self.is_traced(place)
            && let Some(mut wave) = self.slots.stack(slot)?.pop()
        {
            wave.close(time);
            self.deliver_ended(slot);
            if wave.body.awaits_address() {
                *self.slots.ended(slot) = Some(Box::new(wave));
            } else {
                self.out.deliver_wave(wave.body);
            }
        }
        let end = Occupancy { time, place, ..Occupancy::default() };
        match self.out.residents().vacate(place) {
            Some(entry) => self.out.occupancy(Occupancy { entry, ..end }),
            None => self.out.end_without_start(end),
        }
        Ok(())
    }

    pub(super) fn new_pc(&mut self, token: &Token) -> Result<(), TooLarge> {
        let slot = token.get(Field::Slot) as usize;
        let pc = self.out.registers.code().translate(4 * token.get(Field::Pc));
        if let Some(wave) = self.slots.ended(slot) {
            wave.new_pc(token.time, pc);
            if !wave.body.awaits_address() {
                self.deliver_ended(slot);
            }
        } else if let Some(wave) = self.slots.stack(slot)?.last_mut() {
            wave.new_pc(token.time, pc);
        }
        Ok(())
    }

    /// The place stays taken, so a WAVE_END that follows gives a second end.
    fn save_context(&mut self, record: Occupancy) -> Result<(), TooLarge> {
        if let Some(entry) = self.out.residents().get(record.place) {
            self.saved.insert(record.place, entry);
            self.out.occupancy(Occupancy { entry, start: false, ..record });
        }
        if self.is_traced(record.place)
            && let Some(wave) = self.slots.stack(record.place.slot.into())?.last_mut()
        {
            wave.save_context(record.time);
        }
        Ok(())
    }

    fn restore_context(&mut self, record: Occupancy) -> Result<(), TooLarge> {
        let entry = self.saved.remove(&record.place).unwrap_or_default();
        self.out.residents().occupy(record.place, entry);
        self.out.occupancy(Occupancy { entry, ..record });
        if self.is_traced(record.place) {
            let slot = usize::from(record.place.slot);
            self.deliver_ended(slot);
            if self.slots.stack(slot)?.is_empty() {
                self.push_wave(record)?;
            }
            if let Some(wave) = self.slots.stack(slot)?.last_mut() {
                wave.restore_context(record.time);
            }
        }
        Ok(())
    }
}
