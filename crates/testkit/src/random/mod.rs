//! Seeded random traces that reach the rules that real captures leave untouched.
//!
//! Waves mostly follow a random program, so that stitching goes deep. Among their tokens come every
//! opcode, stalls, replays, jumps, traps, context switches, losses and code objects that come and
//! go. The streams avoid the cases in which the decoder knowingly leaves the vendor's, wherever a
//! writer can avoid them.

mod gfx9;
mod program;
mod rdna;

use fastrand::Rng;
use wavelens_decode::tokens::{Field, Kind};
use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Category, Family, Place, branch_target, classify};

use crate::listing::Listing;
use program::Kernel;

/// A trace with the code that its waves ran.
pub struct RandomTrace {
    /// The trace.
    pub bytes: Vec<u8>,
    /// Its code.
    pub listing: Listing,
}

/// The trace that `seed` stands for.
pub fn trace(family: Family, seed: u64) -> RandomTrace {
    let mut stream = Stream::new(family, seed);
    for _ in 0..stream.random.u32(20..1500) {
        stream.step();
    }
    // The vendor misreads a NEW_PC near the end, so other tokens come last.
    for _ in 0..12 {
        let place = stream.traced_place();
        stream.advance().stall(place).issue(place, Category::Valu);
    }
    if stream.random.bool() {
        let tick = stream.random.u64(1..1 << 20);
        stream.writer.real_time(tick).real_time(tick + 1);
    }
    let mut bytes = stream.writer.finish();
    bytes.truncate(bytes.len() - 2 * stream.random.usize(..=12));
    RandomTrace { bytes, listing: stream.listing }
}

#[derive(Clone, Default)]
struct Slot {
    /// The kernel and line that its wave runs next.
    running: Option<(usize, u64)>,
    /// Waves that were started here and not ended.
    depth: u32,
    /// gfx9: ops that were issued and await their INST.
    pending_ops: Vec<u64>,
}

struct Stream {
    writer: TraceWriter,
    random: Rng,
    listing: Listing,
    /// One with raw addresses, one loaded from the start, and one that comes and goes.
    kernels: [Kernel; 3],
    dispatched: usize,
    traced: Place,
    slots: Vec<(Place, Slot)>,
    time: i64,
    /// How often a wave's token has nothing to do with its code.
    noise: f32,
    silent_barriers: bool,
}

impl Stream {
    fn new(family: Family, seed: u64) -> Stream {
        let mut random = Rng::with_seed(seed);
        let silent_barriers = family == Family::Gfx12 && random.bool();
        let mut listing = Listing::default();
        let kernels =
            [0, 1, 2].map(|id| Kernel::new(id, &mut random, silent_barriers, &mut listing));

        let array = if family == Family::Gfx9 { 0 } else { random.u8(..2) };
        let traced = Place { cu: array << 7 | random.u8(..8), simd: random.u8(..4), slot: 0 };
        let mut header = place_fields(traced).to_vec();
        header.extend([(Field::DpRate, random.u64(..8)), (Field::DpDerate, random.u64(..8))]);
        header.push((Field::ExcludeBarrierWait, silent_barriers.into()));
        let mut writer = TraceWriter::with_header(family, &header);
        writer.load_code(kernels[1].range, true);

        let place = |index: u8| match family {
            Family::Gfx9 => Place { simd: index % 2, slot: 9 - index / 2, ..traced },
            _ => Place { slot: 3 * index, ..traced },
        };
        let slots = (0..random.u8(1..8)).map(|index| (place(index), Slot::default())).collect();
        let noise = [0.0, 0.002, 0.02, 0.2, 1.0][random.usize(..5)];
        let (dispatched, time) = (0, 0);
        let mut stream = Stream {
            writer,
            random,
            listing,
            kernels,
            dispatched,
            traced,
            slots,
            time,
            noise,
            silent_barriers,
        };
        stream.dispatch();
        stream
    }

    fn is_gfx9(&self) -> bool {
        self.writer.family() == Family::Gfx9
    }

    fn chance(&mut self, share: f32) -> bool {
        self.random.f32() < share
    }

    fn advance(&mut self) -> &mut TraceWriter {
        let gap = match self.random.u8(..40) {
            0 => self.random.i64(..).rem_euclid(3000),
            1..16 => 0,
            _ => self.random.i64(1..8),
        };
        self.time += gap * if self.is_gfx9() { 4 } else { 1 };
        self.writer.at(self.time)
    }

    fn traced_place(&mut self) -> Place {
        self.slots[self.random.usize(..self.slots.len())].0
    }

    fn other_place(&mut self) -> Place {
        let cu = (self.traced.cu ^ self.random.u8(1..4)) & 0x7f | self.random.u8(..2) << 7;
        Place { cu, simd: self.random.u8(..2), slot: self.random.u8(..2) }
    }

    fn step(&mut self) {
        self.advance();
        let index = self.random.usize(..self.slots.len());
        match self.random.u8(..100) {
            0..3 => self.background(),
            3..6 if self.is_gfx9() => self.gfx9_background(index),
            3..6 => self.rdna_background(index),
            6 if self.chance(0.5) => self.end_wave(index),
            7 if self.chance(self.noise) => self.start_wave(index),
            _ if self.slots[index].1.running.is_none() => self.start_wave(index),
            8..30 if self.is_gfx9() => self.gfx9_stall(index),
            8..30 => self.rdna_stall(index),
            _ => self.run_line(index),
        }
    }

    fn dispatch(&mut self) {
        self.dispatched = self.random.usize(..3);
        let entry = self.kernels[self.dispatched].address(0);
        self.writer.dispatch(entry, [64, 1, 1], [self.random.u32(..), self.random.u32(..)]);
    }

    fn background(&mut self) {
        let (place, value) = (self.other_place(), self.random.u32(..));
        match self.random.u8(..12) {
            0 => self.dispatch(),
            1 | 2 => _ = self.writer.load_code(self.kernels[2].range, false),
            3 => _ = self.writer.unload_code(2),
            4 => _ = self.writer.shader_data(place, value),
            5 => _ = self.writer.real_time(value.into()),
            6 => {
                // No launch may see the loss unreported: we would end the wave before it.
                let step = if self.is_gfx9() { Kind::Misc } else { Kind::Time };
                self.writer
                    .token(step, &[(Field::Delta, 1)])
                    .lose_packets()
                    .token(Kind::WaveAlloc, &[]);
            }
            7..10 => _ = self.writer.start_wave(place),
            _ => _ = self.writer.end_wave(place),
        }
    }

    fn start_wave(&mut self, index: usize) {
        let (place, slot) = &mut self.slots[index];
        self.writer.start_wave(*place);
        (slot.running, slot.depth) = (Some((self.dispatched, 0)), slot.depth + 1);
    }

    fn end_wave(&mut self, index: usize) {
        if self.is_gfx9() {
            self.gfx9_send_ops(index, 0.9);
        }
        let (place, slot) = &mut self.slots[index];
        if slot.depth > 0 {
            self.writer.end_wave(*place);
            *slot = Slot { depth: slot.depth - 1, ..Slot::default() };
        }
    }

    fn run_line(&mut self, index: usize) {
        let (place, Slot { running: Some((kernel, line)), .. }) = self.slots[index] else { return };
        if self.chance(self.noise) {
            return if self.is_gfx9() { self.gfx9_noise(index) } else { self.rdna_noise(index) };
        }
        let pc = self.kernels[kernel].pc(line);
        let Some(text) = self.listing.text(pc).map(str::to_owned) else {
            return self.end_wave(index);
        };
        self.slots[index].1.running = Some((kernel, line + 1));
        let category = match (branch_target(pc, &text), classify(&text, 12)) {
            (Some(target), _) if self.chance(0.6) => {
                let words = target.address.wrapping_sub(pc.address) as i64 / 4;
                self.slots[index].1.running = Some((kernel, line.wrapping_add_signed(words)));
                Category::Jump
            }
            (Some(_), _) => Category::Next,
            _ if text.starts_with("s_swappc") => return self.call(index),
            _ if text.starts_with("s_barrier") && self.silent_barriers && self.chance(0.7) => {
                return;
            }
            (_, Category::None) => return,
            (_, Category::Valu) if !self.is_gfx9() && self.chance(0.03) => Category::Immed,
            (_, Category::Immed) if text.starts_with("s_endpgm") => Category::Message,
            (_, category) => category,
        };
        if self.is_gfx9() {
            self.gfx9_issue(index, category);
        } else {
            self.writer.issue(place, category);
        }
    }

    /// Picks a new place in the code for a wave, and returns its GPU address.
    fn jump_target(&mut self, index: usize) -> u64 {
        let kernel = self.random.usize(..3);
        let line = self.random.u64(..self.kernels[kernel].lines + 1);
        self.slots[index].1.running = Some((kernel, line));
        self.kernels[kernel].address(line)
    }

    fn call(&mut self, index: usize) {
        if self.is_gfx9() {
            self.gfx9_send_ops(index, 1.0);
        }
        let target = self.jump_target(index);
        self.writer.computed_jump(self.slots[index].0, target);
    }

    fn new_pc(&mut self, index: usize) {
        let target = self.jump_target(index);
        self.wave_token(Kind::NewPc, self.slots[index].0, &[(Field::Pc, target / 4)]);
    }

    fn wave_token(&mut self, kind: Kind, place: Place, fields: &[(Field, u64)]) {
        self.writer.token(kind, &[&place_fields(place), fields].concat());
    }
}

fn place_fields(place: Place) -> [(Field, u64); 4] {
    let fields = [Field::Sa, Field::Cu, Field::Simd, Field::Slot];
    let values = [place.cu >> 7, place.cu & 0x7f, place.simd, place.slot];
    std::array::from_fn(|index| (fields[index], values[index].into()))
}
