//! Follows register writes, which give dispatches, queue events and each wave's start address.

pub(crate) mod code_map;
pub(crate) mod instrumentation;

use crate::tokens::{Field, Kind, Token};
use crate::{Dispatch, Event, EventKind, Family, Header, Pc};
use code_map::CodeMap;
use instrumentation::{Instrumentation, Notice};

/// Register addresses.
pub(crate) mod address {
    pub const DISPATCH_INITIATOR: u64 = 0x00;
    pub const THREADS_X: u64 = 0x07;
    pub const THREADS_Z: u64 = 0x09;
    pub const PROGRAM_LOW: u64 = 0x0c;
    pub const PROGRAM_HIGH: u64 = 0x0d;
    pub const PACKET_LOW: u64 = 0x0e;
    pub const PACKET_HIGH: u64 = 0x0f;
    pub const RSRC1: u64 = 0x12;
    pub const RSRC2: u64 = 0x13;
    pub const RSRC3: u64 = 0x2d;
    pub const NOWHERE: u64 = 0x7f;
    pub const USERDATA2: u64 = 0xc342;
    pub const USERDATA3: u64 = 0xc343;
}

/// The event code of a partial flush, in an EVENT token or written to `NOWHERE`.
pub(crate) const PARTIAL_FLUSH: u64 = 0x07;
/// The `type` of the REG_INIT token that carries the dispatch initiator.
pub(crate) const INIT_DISPATCH: u64 = 2;

/// The `type` of a gfx9 REG token that writes a USERDATA register.
pub(crate) const USERDATA_CLASS: u64 = 3;

/// The hardware that a queue runs on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Queue {
    pub me: u8,
    pub pipe: u8,
}

impl Queue {
    pub const COUNT: usize = 8;

    #[inline]
    pub fn of(token: &Token) -> Queue {
        Queue { me: token.byte(Field::Me) & 1, pipe: token.byte(Field::Pipe) }
    }

    pub fn all() -> impl Iterator<Item = Queue> {
        (0..2).flat_map(|me| (0..4).map(move |pipe| Queue { me, pipe }))
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(4 * self.me + self.pipe) % Self::COUNT
    }

    fn event(self, time: i64, kind: EventKind) -> Event {
        Event { me: self.me, pipe: self.pipe, ..Event::new(time, kind) }
    }
}

fn set_half(register: &mut u64, high: bool, word: u32) {
    let shift = if high { 32 } else { 0 };
    *register = *register & !(0xffff_ffff << shift) | u64::from(word) << shift;
}

/// What a register or event token means beyond the registers' values.
pub(crate) enum Effect {
    Event(Event),
    Dispatch(Dispatch),
    CounterInterval { cycles: u32 },
    RealTimeWord(u32),
}

#[derive(Clone, Debug, Hash)]
pub(crate) struct Registers {
    header: Header,
    pub program: [u64; Queue::COUNT],
    pub packet: [u64; Queue::COUNT],
    pub workgroup_size: [u32; 3],
    /// RSRC1, RSRC2 and RSRC3.
    pub resources: [u32; 3],
    pub instrumentation: Instrumentation,
}

impl Registers {
    pub fn new(header: Header) -> Registers {
        Registers {
            header,
            program: [0; Queue::COUNT],
            packet: [0; Queue::COUNT],
            workgroup_size: [0; 3],
            resources: [0; 3],
            instrumentation: Instrumentation::new(CodeMap::new(header.family == Family::Mi400)),
        }
    }

    /// Whether a write to `register` can matter.
    #[inline(always)]
    pub fn follows(register: u64) -> bool {
        use address::*;
        const fn bits(registers: &[u64]) -> u128 {
            match registers {
                [first, rest @ ..] => 1 << *first | bits(rest),
                [] => 0,
            }
        }
        const FOLLOWED: u128 = 0b111 << THREADS_X
            | bits(&[PROGRAM_LOW, PROGRAM_HIGH, PACKET_LOW, PACKET_HIGH, RSRC1, RSRC2, RSRC3])
            | bits(&[DISPATCH_INITIATOR, NOWHERE]);
        match register {
            ..=NOWHERE => FOLLOWED >> register & 1 == 1,
            _ => matches!(register, USERDATA2 | USERDATA3),
        }
    }

    pub fn code(&self) -> &CodeMap {
        &self.instrumentation.code
    }

    /// Where the waves that `queue` launches now begin.
    #[inline]
    pub fn entry(&self, queue: Queue) -> Pc {
        self.code().translate(self.program[queue.index()] << 8 & ((1 << 48) - 1))
    }

    /// Follows any token; all but register writes and events do nothing.
    #[inline]
    pub fn follow(&mut self, token: &Token) -> Option<Effect> {
        match token.kind() {
            Kind::Reg | Kind::RegCs | Kind::RegCsPriv => self.write(token),
            Kind::RegInit
                if token.get(Field::Type) == INIT_DISPATCH && token.get(Field::Data) & 1 == 1 =>
            {
                let dispatch = self.dispatch(token.time, Queue::of(token));
                Some(Effect::Dispatch(Dispatch { me: token.byte(Field::Me), ..dispatch }))
            }
            Kind::Event => queue_event(token).map(Effect::Event),
            _ => None,
        }
    }

    fn write(&mut self, token: &Token) -> Option<Effect> {
        let family = self.header.family;
        let mut queue = Queue::of(token);
        // gfx9 numbers the micro-engines from 1 in register tokens, and from 0 in wave tokens.
        queue.me ^= u8::from(family == Family::Gfx9);
        let compute = token.kind() != Kind::Reg || token.flag(Field::Compute);
        let data = token.get(Field::Data) as u32;

        match token.get(Field::Address) {
            address::USERDATA2 if !compute || family == Family::Gfx10 => {
                Some(match self.instrumentation.accept(queue, data)? {
                    Notice::CounterInterval { cycles } => Effect::CounterInterval { cycles },
                    Notice::Code { change, id } => Effect::Event(Event {
                        per_pipe: family == Family::Gfx9,
                        payload: id & 0xffff_ffff,
                        ..queue.event(token.time, change)
                    }),
                })
            }
            address::USERDATA3 => {
                self.instrumentation.enabled.then_some(Effect::RealTimeWord(data))
            }
            register if compute => self.write_compute(token.time, queue, register, data),
            _ => None,
        }
    }

    fn write_compute(
        &mut self,
        time: i64,
        queue: Queue,
        register: u64,
        data: u32,
    ) -> Option<Effect> {
        use address::*;
        let gfx9 = self.header.family == Family::Gfx9;
        match register {
            PROGRAM_LOW | PROGRAM_HIGH => {
                set_half(&mut self.program[queue.index()], register == PROGRAM_HIGH, data)
            }
            PACKET_LOW | PACKET_HIGH => {
                set_half(&mut self.packet[queue.index()], register == PACKET_HIGH, data)
            }
            THREADS_X..=THREADS_Z => self.workgroup_size[(register - THREADS_X) as usize] = data,
            RSRC1 => self.resources[0] = data,
            RSRC2 => self.resources[1] = data,
            RSRC3 => self.resources[2] = data,
            DISPATCH_INITIATOR if gfx9 && data & 1 == 1 => {
                return Some(Effect::Dispatch(self.dispatch(time, queue)));
            }
            NOWHERE if gfx9 && u64::from(data) == PARTIAL_FLUSH => {
                return Some(Effect::Event(queue.event(time, EventKind::PartialFlush)));
            }
            _ => {}
        }
        None
    }

    fn dispatch(&self, time: i64, queue: Queue) -> Dispatch {
        let [rsrc1, rsrc2, _] = self.resources;
        let counted_sgprs = 16 * (rsrc1 >> 7 & 7) + 16;
        let (vgpr_block, sgprs, lds_block) = match (self.header.family, self.header.version) {
            (Family::Gfx9, 6) | (Family::Gfx10, 1) => (8, counted_sgprs, 1280),
            (Family::Gfx9, _) => (8, counted_sgprs, 512),
            (Family::Mi400, _) => (16, 128, 1024),
            _ => (8, 128, 512),
        };
        let lds_blocks = rsrc2 >> 15 & 0x1ff;
        Dispatch {
            time,
            entry: self.entry(queue),
            me: queue.me,
            pipe: queue.pipe,
            workgroup_size: self.workgroup_size,
            vgprs: vgpr_block * ((rsrc1 & 0x3f) + 1),
            sgprs,
            user_sgprs: (rsrc2 >> 1 & 0x1f) as u16,
            lds_bytes: lds_block * lds_blocks,
            lds_blocks,
            flags: rsrc1 >> 10 & 3 | (rsrc1 >> 14 & 1) << 2 | (rsrc2 & 1) << 3,
        }
    }
}

fn queue_event(token: &Token) -> Option<Event> {
    let kind = match token.get(Field::Id) {
        PARTIAL_FLUSH => EventKind::PartialFlush,
        0x28 => EventKind::BottomOfPipe,
        0x04 | 0x06 | 0x14 | 0x16 => EventKind::CacheFlush,
        0x36 => EventKind::TraceFlush,
        _ => return None,
    };
    Some(Event {
        per_pipe: true,
        bottom_of_pipe: token.flag(Field::BottomOfPipe),
        ..Queue::of(token).event(token.time, kind)
    })
}
