//! What the profiler and the waves do, as tokens of any family.

use super::TraceWriter;
use crate::registers::instrumentation::{ENABLE_WORD, load_words, unload_words};
use crate::registers::{INIT_DISPATCH, PARTIAL_FLUSH, Queue, USERDATA_CLASS, address};
use crate::tokens::gfx9::{code, misc};
use crate::tokens::mi400::rank_and_delta;
use crate::tokens::{Field, Kind};
use crate::waves::gfx9::ops::PC_WRITE;
use crate::{Category, CodeRange, Family, Place};

fn place_fields(Place { cu, simd, slot }: Place) -> [(Field, u64); 4] {
    [(Field::Sa, cu >> 7), (Field::Cu, cu & 0x7f), (Field::Simd, simd), (Field::Slot, slot)]
        .map(|(field, value)| (field, value.into()))
}

impl TraceWriter {
    fn is_gfx9(&self) -> bool {
        self.family == Family::Gfx9
    }

    pub(crate) fn write_register(&mut self, queue: Queue, register: u64, data: u32) -> &mut Self {
        let compute = !matches!(register, address::USERDATA2 | address::USERDATA3);
        let kind = if compute && self.is_gfx9() { Kind::RegCs } else { Kind::Reg };
        self.token(
            kind,
            &[
                (Field::Me, (queue.me ^ u8::from(self.is_gfx9())).into()),
                (Field::Pipe, queue.pipe.into()),
                (Field::Compute, compute.into()),
                (Field::Write, 1),
                (Field::Type, USERDATA_CLASS),
                (Field::Address, register),
                (Field::Data, data.into()),
            ],
        )
    }

    /// Writes both halves of a 64-bit register.
    pub(crate) fn write_pair(&mut self, queue: Queue, low_register: u64, value: u64) -> &mut Self {
        self.write_register(queue, low_register, value as u32);
        self.write_register(queue, low_register + 1, (value >> 32) as u32)
    }

    /// Writes words of the profiler's own, after the one that enables them if it is still due.
    pub(crate) fn instrument(&mut self, words: impl IntoIterator<Item = u32>) -> &mut Self {
        let enable = (!std::mem::replace(&mut self.instrumented, true)).then_some(ENABLE_WORD);
        for word in enable.into_iter().chain(words) {
            self.write_register(Queue::default(), address::USERDATA2, word);
        }
        self
    }

    /// Announces a code object, as loaded `from_start` of the trace or just now.
    pub fn load_code(&mut self, range: CodeRange, from_start: bool) -> &mut Self {
        self.instrument(load_words(range, from_start))
    }

    /// Announces that a code object is gone.
    pub fn unload_code(&mut self, id: u64) -> &mut Self {
        self.instrument(unload_words(id))
    }

    /// Launches the kernel at the GPU address `entry`, a multiple of 256, for the waves to come.
    /// `resources` are the registers RSRC1 and RSRC2.
    pub fn dispatch(
        &mut self,
        entry: u64,
        workgroup_size: [u32; 3],
        resources: [u32; 2],
    ) -> &mut Self {
        let queue = Queue::default();
        self.write_pair(queue, address::PROGRAM_LOW, entry >> 8);
        let sizes = (address::THREADS_X..).zip(workgroup_size);
        for (register, data) in sizes.chain((address::RSRC1..).zip(resources)) {
            self.write_register(queue, register, data);
        }
        match self.family {
            Family::Gfx9 => self.write_register(queue, address::DISPATCH_INITIATOR, 1),
            _ => self.token(Kind::RegInit, &[(Field::Type, INIT_DISPATCH), (Field::Data, 1)]),
        }
    }

    /// The queue has waited for its waves to end.
    pub fn partial_flush(&mut self) -> &mut Self {
        match self.family {
            Family::Gfx9 => {
                self.write_register(Queue::default(), address::NOWHERE, PARTIAL_FLUSH as u32)
            }
            _ => self.token(Kind::Event, &[(Field::Id, PARTIAL_FLUSH)]),
        }
    }

    /// A wave of the latest dispatch starts.
    pub fn start_wave(&mut self, place: Place) -> &mut Self {
        self.token(Kind::WaveStart, &place_fields(place))
    }

    /// The wave ends.
    pub fn end_wave(&mut self, place: Place) -> &mut Self {
        self.token(Kind::WaveEnd, &place_fields(place))
    }

    fn gfx9_issue(&mut self, place: Place, code: u32) -> &mut Self {
        let codes = u64::from(code) << (2 * (place.slot & 15));
        self.token(Kind::Issue, &[(Field::Simd, place.simd.into()), (Field::Codes, codes)])
    }

    /// The wave tries to issue its next instruction, and cannot yet.
    pub fn stall(&mut self, place: Place) -> &mut Self {
        match self.family {
            Family::Gfx9 => self.gfx9_issue(place, code::STALLED),
            _ => self.token(Kind::WaveReady, &[(Field::Mask, 1 << (place.slot & 31))]),
        }
    }

    /// The wave issues the shortest instruction of `category`.
    ///
    /// [`Category::Immed`] is a wait or a no-op, and is written when it ends.
    pub fn issue(&mut self, place: Place, category: Category) -> &mut Self {
        let (gfx9_op, opcode) = match category {
            Category::Immed if self.is_gfx9() => return self.gfx9_issue(place, code::IMMEDIATE),
            Category::Immed => return self.token(Kind::ImmedOne, &place_fields(place)),
            Category::Valu if !self.is_gfx9() => return self.vector(place),
            Category::Valu => (5, 10),
            Category::Smem => (0, 1),
            Category::Salu => (1, 0),
            Category::Vmem => (2, 47),
            Category::Flat => (14, 30),
            Category::Lds => (6, 41),
            Category::Jump => (12, 3),
            Category::Next => (13, 4),
            Category::Context => (29, 6),
            Category::Message => (15, 9),
            Category::Bvh => (2, 103),
            Category::None => (8, 20),
        };
        self.issue_opcode(place, if self.is_gfx9() { gfx9_op } else { opcode })
    }

    /// The wave issues an instruction with the family's own INST opcode.
    pub fn issue_opcode(&mut self, place: Place, opcode: u16) -> &mut Self {
        if self.is_gfx9() {
            self.gfx9_issue(place, code::ISSUED);
        }
        let [_, _, simd, slot] = place_fields(place);
        self.token(Kind::Inst, &[simd, slot, (Field::Opcode, opcode.into())])
    }

    fn vector(&mut self, place: Place) -> &mut Self {
        if self.family != Family::Mi400 {
            return self.token(Kind::Valu, &place_fields(place));
        }
        let wanted =
            self.recency.rank_of(place.slot & 31).zip(u8::try_from(self.now - self.clock).ok());
        match (0..16).find(|&index| Some(rank_and_delta(index)) == wanted) {
            Some(index) => self.token(Kind::Valu, &[(Field::Index, index)]),
            None => self.issue_opcode(place, 10),
        }
    }

    /// The wave calls, returns or jumps to the GPU address `target`.
    pub fn computed_jump(&mut self, place: Place, target: u64) -> &mut Self {
        self.issue_opcode(place, if self.is_gfx9() { PC_WRITE.into() } else { 5 });
        let [_, _, simd, slot] = place_fields(place);
        self.token(Kind::NewPc, &[simd, slot, (Field::Pc, target / 4)])
    }

    /// The wave's `s_ttracedata` writes `value`. The instruction itself is issued apart.
    pub fn shader_data(&mut self, place: Place, value: u32) -> &mut Self {
        let [sa, cu, simd, slot] = place_fields(place);
        self.token(Kind::ShaderData, &[sa, cu, simd, slot, (Field::Value, value.into())])
    }

    /// The real-time clock reads `tick`.
    pub fn real_time(&mut self, tick: u64) -> &mut Self {
        if !self.is_gfx9() {
            let fields = [(Field::Type, 2), (Field::Real, 1), (Field::Value, tick)];
            return self.token(Kind::Timestamp, &fields);
        }
        self.instrument([]);
        for word in [5, tick as u32, (tick >> 32) as u32, tick as u32] {
            self.write_register(Queue::default(), address::USERDATA3, word);
        }
        self
    }

    /// The hardware reports that it dropped tokens.
    pub fn lose_packets(&mut self) -> &mut Self {
        match self.family {
            Family::Gfx9 => self.token(Kind::Misc, &[(Field::Type, misc::PACKET_LOST)]),
            Family::Gfx10 => self.token(Kind::Misc, &[(Field::Lost, 1)]),
            _ => self.token(Kind::Timestamp, &[(Field::Lost, 1)]),
        }
    }
}
