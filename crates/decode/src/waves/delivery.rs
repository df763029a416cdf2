//! Batches records, stitches finished waves, and hands both to the sink.

use std::mem::{Discriminant, discriminant};
use std::sync::atomic::{AtomicU64, Ordering};

use super::WaveBody;
use super::residents::Residents;
use crate::cpu::short_cuts;
use crate::registers::code_map::RangeTable;
use crate::registers::{Effect, Registers};
use crate::stitch::Stitcher;
use crate::stops::Digest;
use crate::tokens::Token;
use crate::{
    Code, Event, EventKind, Family, Header, Launch, Occupancy, Options, OtherSimd, Pc, Place,
    RealTime, Record, ShaderData, Warning,
};

/// How many records of one kind are held before they are delivered.
pub(super) const BATCH: usize = 65_536;

/// Memory that outlives a trace, so that the next one allocates nothing.
#[derive(Default)]
pub(crate) struct Buffers {
    pub stitcher: Stitcher,
    spare_waves: Vec<WaveBody>,
    residents: Residents,
    /// Made-up starts, which go in front of `occupancy`, the latest first.
    unseen_starts: Vec<Occupancy>,
    occupancy: Vec<Occupancy>,
    real_time: Vec<RealTime>,
    shader_data: Vec<ShaderData>,
    other_simd: Vec<OtherSimd>,
}

impl Buffers {
    /// Frees the buffers of waves beyond the first `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let mut total = 0;
        self.spare_waves.retain(|wave| {
            total += size_of::<WaveBody>() + wave.heap_bytes();
            total <= bytes
        });
    }

    /// Drops what a trace left behind, also one whose sink panicked.
    fn reset(&mut self) {
        self.residents.clear();
        self.unseen_starts.clear();
        self.occupancy.clear();
        self.real_time.clear();
        self.shader_data.clear();
        self.other_simd.clear();
    }
}

fn deliver<T>(sink: &mut dyn FnMut(Record<'_>), list: &mut Vec<T>, wrap: fn(&[T]) -> Record<'_>) {
    if !list.is_empty() {
        sink(wrap(list));
        list.clear();
    }
}

/// The state of one trace that every family has, and the way out for its records.
pub(crate) struct Delivery<'a> {
    pub(super) header: Header,
    pub(super) options: &'a Options,
    pub(super) registers: Registers,
    pub(super) lost_packets: bool,
    /// The byte offset from which the next token is at a stop.
    pub(crate) stop: usize,
    /// The last reading of real time that a stop delivered, which the next may be merged into.
    delivered_real_time: Option<RealTime>,
    buffers: &'a mut Buffers,
    code: &'a mut dyn Code,
    sink: &'a mut dyn FnMut(Record<'_>),
    known_code: RangeTable,
    warned: Vec<Discriminant<Warning>>,
    bytes_read: &'a AtomicU64,
    reported_offset: usize,
}

impl<'a> Delivery<'a> {
    pub fn new(
        header: Header,
        options: &'a Options,
        buffers: &'a mut Buffers,
        bytes_read: &'a AtomicU64,
        code: &'a mut dyn Code,
        sink: &'a mut dyn FnMut(Record<'_>),
    ) -> Self {
        buffers.reset();
        let mut known_code = RangeTable::default();
        options.known_code.iter().for_each(|&range| known_code.offer(range));
        Delivery {
            header,
            options,
            registers: Registers::new(header),
            lost_packets: false,
            stop: usize::MAX,
            delivered_real_time: None,
            buffers,
            code,
            sink,
            known_code,
            warned: Vec::new(),
            bytes_read,
            reported_offset: 0,
        }
    }

    pub(super) fn send(&mut self, record: Record<'_>) {
        (self.sink)(record);
    }

    pub(super) fn event(&mut self, time: i64, kind: EventKind) {
        self.send(Record::Event(Event::new(time, kind)));
    }

    pub(super) fn warn(&mut self, warning: Warning) {
        if !self.warned.contains(&discriminant(&warning)) {
            self.warned.push(discriminant(&warning));
            self.send(Record::Warning(warning));
        }
    }

    /// Tells whoever watches that decoding has got to `byte_offset`.
    #[inline]
    pub(super) fn report_progress(&mut self, byte_offset: usize, at_least_bytes: usize) {
        let advance = byte_offset.saturating_sub(self.reported_offset);
        if advance >= at_least_bytes {
            self.bytes_read.fetch_add(advance as u64, Ordering::Relaxed);
            self.reported_offset += advance;
        }
    }

    /// Follows a register or event token. Returns the effects that are for the family to handle.
    #[inline]
    pub(super) fn follow_registers(&mut self, token: &Token) -> Option<Effect> {
        match self.registers.follow(token)? {
            Effect::Event(event) => self.send(Record::Event(event)),
            Effect::Dispatch(mut dispatch) => {
                dispatch.entry = self.known_code.resolve(dispatch.entry);
                self.send(Record::Dispatch(dispatch));
            }
            other => return Some(other),
        }
        None
    }

    #[inline]
    pub(super) fn residents(&mut self) -> &mut Residents {
        &mut self.buffers.residents
    }

    #[inline]
    pub(super) fn occupancy(&mut self, record: Occupancy) {
        self.buffers.occupancy.push(record);
        let in_batches = self.header.double_buffered || !self.options.whole_lists;
        if in_batches && self.buffers.occupancy.len() >= BATCH {
            self.flush_occupancy();
        }
    }

    /// Records the end of a wave that began before the trace, and makes up its start.
    pub(super) fn end_without_start(&mut self, end: Occupancy) {
        self.buffers.unseen_starts.push(Occupancy { time: 0, start: true, ..end });
        self.occupancy(end);
    }

    fn flush_occupancy(&mut self) {
        let Buffers { unseen_starts, occupancy, .. } = self.buffers;
        occupancy.splice(..0, unseen_starts.drain(..).rev());
        let mut last = (Pc::UNKNOWN, Pc::UNKNOWN);
        for record in occupancy.iter_mut().filter(|record| record.entry.code_object == 0) {
            if record.entry != last.0 {
                last = (record.entry, resolve(&self.registers, &self.known_code, record.entry));
            }
            record.entry = if last.1.code_object != 0 { last.1 } else { record.entry };
        }
        deliver(self.sink, occupancy, |list| Record::Occupancy(list));
    }

    #[inline]
    pub(super) fn shader_data(&mut self, record: ShaderData) {
        self.buffers.shader_data.push(record);
        if self.buffers.shader_data.len() >= BATCH {
            deliver(self.sink, &mut self.buffers.shader_data, |list| Record::ShaderData(list));
        }
    }

    #[inline]
    pub(super) fn other_simd(&mut self, record: OtherSimd) {
        self.buffers.other_simd.push(record);
        if self.buffers.other_simd.len() >= BATCH {
            deliver(self.sink, &mut self.buffers.other_simd, |list| Record::OtherSimd(list));
        }
    }

    /// With `merge`, a sample that does not advance both clocks is averaged into the last one.
    pub(super) fn real_time(&mut self, sample: RealTime, merge: bool) {
        match self.buffers.real_time.last_mut().or(self.delivered_real_time.as_mut()) {
            Some(last) if merge && (sample.cycle <= last.cycle || sample.tick <= last.tick) => {
                last.cycle = last.cycle.midpoint(sample.cycle);
                last.tick = last.tick.midpoint(sample.tick);
            }
            _ => {
                let in_batches = self.header.family != Family::Gfx9 || !self.options.whole_lists;
                if in_batches && self.buffers.real_time.len() >= BATCH {
                    self.flush_real_time();
                }
                self.buffers.real_time.push(sample);
            }
        }
    }

    fn flush_real_time(&mut self) {
        deliver(self.sink, &mut self.buffers.real_time, |list| Record::RealTime(list));
    }

    pub(super) fn new_wave(
        &mut self,
        place: Place,
        launch: Launch,
        entry: Pc,
        time: i64,
    ) -> WaveBody {
        self.buffers.spare_waves.pop().unwrap_or_default().recycled(place, launch, entry, time)
    }

    /// See [`Stitcher::stitch_early`].
    #[inline]
    pub(super) fn stitch_early(&mut self, wave: &mut WaveBody) {
        if !wave.stitching.is_due(wave.instructions.len()) {
            return;
        }
        let entry = resolve(&self.registers, &self.known_code, wave.entry);
        // A client should not be asked for a raw address that an announcement may yet explain.
        let is_final = entry.code_object != 0 || !self.registers.instrumentation.enabled;
        if entry.is_known() && is_final && short_cuts() {
            self.buffers.stitcher.stitch_early(wave, entry, self.code);
        }
    }

    pub(super) fn deliver_wave(&mut self, mut wave: WaveBody) {
        for pc in wave.anchors.iter_mut().map(|anchor| &mut anchor.pc).chain([&mut wave.entry]) {
            *pc = resolve(&self.registers, &self.known_code, *pc);
        }
        let unmatched = self.buffers.stitcher.stitch(&mut wave, self.code);
        if !wave.complete {
            let ends = wave.instructions.iter().map(|instruction| instruction.end() + 4);
            wave.end = ends.fold(wave.end, i64::max);
        }
        if !wave.complete && !wave.trapped {
            self.warn(Warning::WaveIncomplete);
        } else if unmatched {
            self.warn(Warning::StitchIncomplete);
        }
        self.send(Record::Wave(&wave.as_record()));
        self.buffers.spare_waves.push(wave);
    }

    fn flush(&mut self) {
        self.flush_occupancy();
        self.delivered_real_time =
            self.buffers.real_time.last().copied().or(self.delivered_real_time);
        self.flush_real_time();
        deliver(self.sink, &mut self.buffers.shader_data, |list| Record::ShaderData(list));
        deliver(self.sink, &mut self.buffers.other_simd, |list| Record::OtherSimd(list));
    }

    /// Goes on at `offset` with no waves.
    pub(super) fn jump(&mut self, offset: usize, stop: usize) {
        self.buffers.residents.clear();
        (self.reported_offset, self.stop) = (offset, stop);
    }

    /// Delivers all that is held, and lets each warning be given again.
    pub(super) fn flush_and_describe(&mut self, digest: &mut Digest) {
        self.flush();
        self.warned.clear();
        digest.add((self.header, &self.registers, self.lost_packets));
        // Only from gfx10 on are readings merged, and only one of this very cycle by its cycle.
        let last = self.delivered_real_time.filter(|_| self.header.family != Family::Gfx9);
        digest.add(last.map(|last| (last.tick, digest.is_now(last.cycle))));
        self.buffers.residents.taken().for_each(|resident| digest.add(resident));
        self.buffers.stitcher.describe(digest);
    }

    /// Delivers all that is held, then `open_waves`, then what is known of the whole trace.
    pub(super) fn finish(&mut self, trace: &[u8], open_waves: impl Iterator<Item = WaveBody>) {
        self.flush();
        open_waves.for_each(|wave| self.deliver_wave(wave));
        if self.lost_packets {
            self.warn(Warning::DataLost);
        }
        match self.registers.instrumentation.real_time_hz {
            0 => {}
            hertz => self.send(Record::RealTimeFrequency(hertz)),
        }
        self.report_progress(trace.len(), 0);
    }
}

/// Looks a raw address up in later announcements, then among the objects that the caller knows.
fn resolve(registers: &Registers, known_code: &RangeTable, pc: Pc) -> Pc {
    known_code.resolve(registers.code().second_look(pc))
}
