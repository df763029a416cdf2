//! Routes the tokens of a gfx9 trace to its waves and lists.

mod block;
mod counters;
mod epoch;
mod instructions;
mod log;
pub(crate) mod ops;
mod outcome;
mod queue;
mod real_time;
mod slots;
mod stops;
mod wave;

use std::ops::ControlFlow;

use super::Delivery;
use super::body::TooLarge;
use super::delivery::BATCH;
use crate::cpu::short_cuts;
use crate::registers::{Effect, Queue};
use crate::stops::Guide;
use crate::tokens::gfx9::{CYCLES_PER_DELTA, SLOTS, misc};
use crate::tokens::gfx9_reader::Gfx9Reader;
use crate::tokens::{Field, Kind, Token};
use crate::{
    CounterSample, EventKind, Header, Launch, Occupancy, Pc, Place, RealTime, Record, ShaderData,
    Timing, Warning,
};
use counters::Counters;
use epoch::Epoch;
use log::{FREE, LOGS};
use real_time::RealTimePackets;
pub(crate) use slots::Slots;
use slots::slot_index;
use wave::{Mode, Wave};

/// A WAVE_START with a greater `count` marks a context switch.
const LARGEST_LAUNCH_COUNT: u64 = 64;

/// `slots` is memory that outlives a trace.
pub(crate) fn decode<'a>(
    trace: &'a [u8],
    slots: &'a mut Slots,
    out: Delivery<'a>,
    guide: Option<&mut dyn Guide>,
) {
    slots.drain().for_each(drop);
    slots.begin(Epoch { byte_offset: Header::BYTES, clock: 0 });
    let mut decoder = Gfx9Decoder {
        reader: Gfx9Reader::new(trace, Header::BYTES),
        slots,
        phase: 15,
        counters: Counters::new(),
        real_time: RealTimePackets::default(),
        out,
    };
    match decoder.read_tokens(guide) {
        Ok(ControlFlow::Break(())) => return,
        Ok(_) => {}
        Err(TooLarge) => {
            decoder.out.warn(Warning::TooLarge { byte_offset: decoder.reader.byte_offset })
        }
    }
    let Gfx9Decoder { slots, mut counters, mut out, .. } = decoder;
    out.finish(trace, slots.drain().map(|wave| wave.body));
    counters.close();
    if !counters.samples.is_empty() {
        out.send(Record::Counters(&counters.samples));
    }
}

struct Gfx9Decoder<'a> {
    reader: Gfx9Reader<'a>,
    slots: &'a mut Slots,
    /// An estimate of where the SIMDs are in their four-cycle round.
    phase: u8,
    counters: Counters,
    real_time: RealTimePackets,
    out: Delivery<'a>,
}

#[inline(always)]
fn launch_of(start: &Token, workgroup: Field) -> Launch {
    let [me, pipe, workgroup] = [Field::Me, Field::Pipe, workgroup].map(|field| start.byte(field));
    Launch { me, pipe, workgroup: Some(workgroup), cluster: 0 }
}

impl Gfx9Decoder<'_> {
    /// Breaks off where a guide says so.
    fn read_tokens(
        &mut self,
        mut guide: Option<&mut dyn Guide>,
    ) -> Result<ControlFlow<()>, TooLarge> {
        let mut block = block::Block::EMPTY;
        loop {
            if self.reader.byte_offset >= self.out.stop
                && let Some(guide) = &mut guide
                && !self.at_stop(*guide)?
            {
                return Ok(ControlFlow::Break(()));
            }
            if short_cuts() {
                self.read_blocks(&mut block)?;
            }
            let Some(token) = self.reader.next() else {
                return self.slots.catch_up().map(ControlFlow::Continue);
            };
            self.route(&token)?;
        }
    }

    /// The wave in the slot that `token` names, up to date.
    fn wave_of(&mut self, token: &Token) -> Result<&mut Option<Wave>, TooLarge> {
        self.slots.wave(slot_index(token.get(Field::Simd), token.get(Field::Slot)))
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
        let byte_offset = token.bit_offset / 8;
        if !self.slot_exists(token.byte(Field::Slot), byte_offset) {
            return Ok(());
        }
        match token.kind() {
            Kind::Issue => {
                self.issue(token.get(Field::Simd), token.get(Field::Codes) as u32, token.time)?
            }
            Kind::Inst => self.resolve(token.word, FREE, token.time, byte_offset)?,
            Kind::Misc => self.misc(token)?,
            Kind::WaveStart => self.start(token)?,
            Kind::WaveEnd => self.end(token)?,
            Kind::NewPc => {
                let pc = self.out.registers.code().translate(4 * token.get(Field::Pc));
                let wave = self.wave_of(token)?.as_mut();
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

    fn new_wave(&mut self, place: Place, launch: Launch, entry: Pc, time: i64) -> Wave {
        let place = Place { cu: self.out.header.traced_cu, ..place };
        let body = self.out.new_wave(place, launch, entry, time);
        Wave::new(body, self.out.options.timing == Timing::V0_2)
    }

    fn misc(&mut self, token: &Token) -> Result<(), TooLarge> {
        let kind = match token.get(Field::Type) {
            // Logs cannot follow a clock that goes back.
            misc::TIME_RESET => return self.begin_epoch(),
            misc::PACKET_LOST => {
                self.out.lost_packets = true;
                EventKind::PacketLoss
            }
            misc::SAVE_CONTEXT => {
                for slot in 0..LOGS {
                    self.slots
                        .wave(slot)?
                        .iter_mut()
                        .for_each(|wave| wave.mode = Mode::AskedToSave);
                }
                EventKind::SaveContext
            }
            misc::STALL_BEGIN => EventKind::TraceStallBegin,
            misc::STALL_END => EventKind::TraceStallEnd,
            _ => {
                self.reader.skip_padding();
                return Ok(());
            }
        };
        self.out.event(token.time, kind);
        Ok(())
    }

    fn is_traced(&self, token: &Token) -> bool {
        token.place().cu == self.out.header.traced_cu
    }

    fn start(&mut self, token: &Token) -> Result<(), TooLarge> {
        if self.is_traced(token) {
            if token.get(Field::Count) > LARGEST_LAUNCH_COUNT {
                self.wave_of(token)?.iter_mut().for_each(|wave| wave.switch_context(token.time));
                return Ok(());
            }
            if self.wave_of(token)?.is_none() {
                // In wave records, the vendor gives `count` as the workgroup.
                let launch = launch_of(token, Field::Count);
                let (place, entry) =
                    (token.place_in_array(), self.out.registers.entry(Queue::of(token)));
                *self.wave_of(token)? = Some(self.new_wave(place, launch, entry, token.time));
            }
        }
        self.occupy(token);
        Ok(())
    }

    #[inline(always)]
    fn occupy(&mut self, token: &Token) {
        let (place, entry) = (token.place_in_array(), self.out.registers.entry(Queue::of(token)));
        if self.out.residents().occupy(place, entry).is_none() {
            let launch = launch_of(token, Field::Workgroup);
            self.out.occupancy(Occupancy { time: token.time, entry, place, launch, start: true });
        }
    }

    fn end(&mut self, token: &Token) -> Result<(), TooLarge> {
        if self.is_traced(token) {
            let running = self.wave_of(token)?.take_if(|wave| wave.mode == Mode::Running);
            let Some(wave) = running else { return Ok(()) };
            self.out.deliver_wave(wave.close(token.time));
        }
        self.vacate(token);
        Ok(())
    }

    #[inline(always)]
    fn vacate(&mut self, token: &Token) {
        let place = token.place_in_array();
        let launch = Launch { workgroup: Some(0), ..Launch::default() };
        let end = Occupancy { place, launch, ..Occupancy::default() };
        match self.out.residents().vacate(place) {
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
