//! Routes the tokens of a gfx9 trace to its waves and lists.

mod block;
mod counters;
pub(crate) mod ops;
mod queue;
mod real_time;
mod wave;

use super::Delivery;
use super::body::TooLarge;
use super::delivery::BATCH;
use crate::cpu::with_best_instructions;
use crate::registers::{Effect, Queue};
use crate::tokens::gfx9::{CYCLES_PER_DELTA, INST, ISSUE, SLOTS, code, misc};
use crate::tokens::gfx9_reader::Gfx9Reader;
use crate::tokens::{Field, Kind, Token};
use crate::{
    CounterSample, EventKind, Header, Launch, Occupancy, Pc, Place, RealTime, Record, ShaderData,
    Timing, Warning,
};
use counters::Counters;
use real_time::RealTimePackets;
use wave::{Mode, Wave};

/// A WAVE_START with a greater `count` marks a context switch.
const LARGEST_LAUNCH_COUNT: u64 = 64;

pub(crate) fn decode<'a>(trace: &'a [u8], out: Delivery<'a>) {
    let mut decoder = Gfx9Decoder {
        reader: Gfx9Reader::new(trace, Header::BYTES),
        waves: [const { None }; 64],
        phase: 15,
        counters: Counters::new(),
        real_time: RealTimePackets::default(),
        out,
    };
    if decoder.read_tokens().is_err() {
        decoder.out.warn(Warning::TooLarge { byte_offset: decoder.reader.byte_offset });
    }
    let Gfx9Decoder { waves, mut counters, mut out, .. } = decoder;
    out.finish(trace, waves.into_iter().flatten().map(|wave| wave.cut_off()));
    counters.close();
    if !counters.samples.is_empty() {
        out.send(Record::Counters(&counters.samples));
    }
}

struct Gfx9Decoder<'a> {
    reader: Gfx9Reader<'a>,
    /// The waves of the traced compute unit, by [`wave_index`].
    waves: [Option<Box<Wave>>; 64],
    phase: u8,
    counters: Counters,
    real_time: RealTimePackets,
    out: Delivery<'a>,
}

#[inline]
fn wave_index(simd: u64, slot: u64) -> usize {
    (simd << 4 | slot) as usize % 64
}

fn index_of(token: &Token) -> usize {
    wave_index(token.get(Field::Simd), token.get(Field::Slot))
}

impl<'a> Gfx9Decoder<'a> {
    fn read_tokens(&mut self) -> Result<(), TooLarge> {
        let mut room = [block::Found::default(); _];
        loop {
            with_best_instructions!(self.read_blocks(&mut room))?;
            let Some(token) = self.reader.next() else { return Ok(()) };
            self.route(&token)?;
        }
    }

    /// Reads time steps, ISSUEs and INSTs a block at a time, up to any other token.
    #[inline(always)]
    fn read_blocks(&mut self, room: &mut block::Room) -> Result<(), TooLarge> {
        while let Some(window) = self.next_window() {
            let Gfx9Reader { byte_offset, clock, .. } = self.reader;
            let block = block::read(window, room);
            for found in block.tokens {
                let (word, time) = (found.word(window), clock + found.cycles());
                if word as u8 & 0xf == ISSUE.prefix {
                    self.issue(word, time)?;
                } else {
                    self.instruction(word, time, || byte_offset + found.byte_offset());
                }
            }
            (self.reader.byte_offset, self.reader.clock) =
                (byte_offset + block.bytes, clock + block.cycles);
            if block.bytes == 0 {
                break;
            }
        }
        Ok(())
    }

    /// The window of the next block, if one that is not padding starts here.
    #[inline(always)]
    fn next_window(&self) -> Option<&'a block::Window> {
        let window: &block::Window =
            self.reader.trace[self.reader.byte_offset - 2..].first_chunk()?;
        let start = u64::from_le_bytes(*window[2..].first_chunk()?);
        (start != 0 && block::is_common(start as u16)).then_some(window)
    }

    #[inline(always)]
    fn issue(&mut self, word: u64, time: i64) -> Result<(), TooLarge> {
        let simd = ISSUE.field(Field::Simd).of(word);
        let mut codes = ISSUE.field(Field::Codes).of(word) as u32;
        while codes != 0 {
            let slot = codes.trailing_zeros() / 2;
            let code = codes >> (2 * slot) & 3;
            codes ^= code << (2 * slot);
            if let Some(wave) = &mut self.waves[wave_index(simd, slot.into())]
                && wave.mode == Mode::Running
            {
                match code {
                    code::ISSUED => wave.issued(time)?,
                    code::STALLED => wave.stalled(time)?,
                    _ => wave.immediate(time)?,
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, word: u64, time: i64, byte_offset: impl Fn() -> usize) {
        let [simd, slot, op] =
            [Field::Simd, Field::Slot, Field::Opcode].map(|field| INST.field(field).of(word));
        let Some(wave) = &mut self.waves[wave_index(simd, slot)] else {
            return self.adopt_wave(
                Place { cu: 0, simd: simd as u8, slot: slot as u8 },
                time,
                byte_offset(),
            );
        };
        if wave.resolve(time, op as u8, &mut self.phase).is_err() {
            self.report_damage(byte_offset(), "an instruction token that belongs to no issue");
        }
    }

    /// Makes a wave for the instructions of one that began before the trace.
    #[cold]
    fn adopt_wave(&mut self, place: Place, time: i64, byte_offset: usize) {
        if self.slot_exists(place.slot, byte_offset) {
            self.begin_wave(place, Launch::default(), Pc::UNKNOWN, time);
        }
    }

    #[inline]
    fn slot_exists(&mut self, slot: u8, byte_offset: usize) -> bool {
        if usize::from(slot) >= SLOTS {
            self.report_damage(byte_offset, "a token for a wave slot that does not exist");
        }
        usize::from(slot) < SLOTS
    }

    #[cold]
    fn report_damage(&mut self, byte_offset: usize, cause: &'static str) {
        self.out.warn(Warning::Damaged { byte_offset, cause });
    }

    #[inline]
    fn route(&mut self, token: &Token) -> Result<(), TooLarge> {
        if !self.slot_exists(token.byte(Field::Slot), token.bit_offset / 8) {
            return Ok(());
        }
        match token.kind() {
            Kind::Issue => self.issue(token.word, token.time)?,
            Kind::Inst => self.instruction(token.word, token.time, || token.bit_offset / 8),
            Kind::Misc => self.misc(token),
            Kind::WaveStart => self.start(token),
            Kind::WaveEnd => self.end(token),
            Kind::NewPc => {
                let pc = self.out.registers.code().translate(4 * token.get(Field::Pc));
                let wave = self.waves[index_of(token)].as_mut();
                if let Some(wave) = wave.filter(|wave| wave.mode == Mode::Running) {
                    wave.body.accept_address(pc);
                }
            }
            Kind::ShaderData => self.out.shader_data(ShaderData {
                time: token.time,
                value: token.get(Field::Value) as u32,
                place: token.place_in_array(),
                ..ShaderData::default()
            }),
            Kind::Perf if !token.flag(Field::Sa) => self.sample_counters(token),
            Kind::Reg | Kind::RegCs | Kind::RegCsPriv => self.write_register(token),
            _ => {}
        }
        self.out.report_progress(self.reader.byte_offset, 1 << 20);
        Ok(())
    }

    fn begin_wave(&mut self, place: Place, launch: Launch, entry: Pc, time: i64) {
        let place = Place { cu: self.out.header.traced_cu, ..place };
        let body = self.out.new_wave(place, launch, entry, time);
        let wave = Wave::new(body, self.out.options.timing == Timing::V0_2);
        self.waves[wave_index(place.simd.into(), place.slot.into())] = Some(Box::new(wave));
    }

    fn misc(&mut self, token: &Token) {
        let kind = match token.get(Field::Type) {
            misc::PACKET_LOST => {
                self.out.lost_packets = true;
                EventKind::PacketLoss
            }
            misc::SAVE_CONTEXT => {
                self.waves.iter_mut().flatten().for_each(|wave| wave.mode = Mode::AskedToSave);
                EventKind::SaveContext
            }
            misc::STALL_BEGIN => EventKind::TraceStallBegin,
            misc::STALL_END => EventKind::TraceStallEnd,
            _ => return self.reader.skip_padding(),
        };
        self.out.event(token.time, kind);
    }

    fn is_traced(&self, token: &Token) -> bool {
        token.place().cu == self.out.header.traced_cu
    }

    fn start(&mut self, token: &Token) {
        let entry = self.out.registers.entry(Queue::of(token));
        let launch = Launch {
            me: token.byte(Field::Me),
            pipe: token.byte(Field::Pipe),
            workgroup: Some(token.byte(Field::Workgroup)),
            cluster: 0,
        };
        if self.is_traced(token) {
            let switches_context = token.get(Field::Count) > LARGEST_LAUNCH_COUNT;
            match &mut self.waves[index_of(token)] {
                Some(wave) if switches_context => return wave.switch_context(token.time),
                None if switches_context => return,
                Some(_) => {}
                // In wave records, the vendor gives `count` as the workgroup.
                None => {
                    let workgroup = Some(token.byte(Field::Count));
                    self.begin_wave(
                        token.place(),
                        Launch { workgroup, ..launch },
                        entry,
                        token.time,
                    )
                }
            }
        }
        let place = token.place_in_array();
        if self.out.occupy(place, entry).is_none() {
            self.out.occupancy(Occupancy { time: token.time, entry, place, launch, start: true });
        }
    }

    fn end(&mut self, token: &Token) {
        if self.is_traced(token) {
            let slot = &mut self.waves[index_of(token)];
            let Some(wave) = slot.take_if(|wave| wave.mode == Mode::Running) else { return };
            self.out.deliver_wave(wave.close(token.time));
        }
        let place = token.place_in_array();
        let launch = Launch { workgroup: Some(0), ..Launch::default() };
        let end = Occupancy { place, launch, ..Occupancy::default() };
        match self.out.vacate(place) {
            Some(entry) => self.out.occupancy(Occupancy { time: token.time, entry, ..end }),
            // The vendor dates this end at 0 too.
            None if !self.out.lost_packets => self.out.end_without_start(end),
            None => {}
        }
    }

    fn sample_counters(&mut self, token: &Token) {
        let cu = token.byte(Field::Cu);
        let fields = [Field::Counter0, Field::Counter1, Field::Counter2, Field::Counter3];
        self.counters.add(CounterSample {
            // The compute units report one after another.
            time: token.time - CYCLES_PER_DELTA * i64::from(cu),
            values: fields.map(|field| token.get(field) as u16),
            cu,
            bank: token.byte(Field::Bank),
        });
        if self.counters.samples.len() >= BATCH && !self.out.options.whole_lists {
            self.out.send(Record::Counters(&self.counters.samples));
            self.counters.samples.clear();
        }
    }

    fn write_register(&mut self, token: &Token) {
        match self.out.follow_registers(token) {
            Some(Effect::CounterInterval { cycles }) => self.counters.set_interval(cycles),
            Some(Effect::RealTimeWord(word)) => {
                if let Some(tick) = self.real_time.accept(word) {
                    self.out.real_time(RealTime { cycle: token.time, tick }, false);
                }
            }
            _ => {}
        }
    }
}
