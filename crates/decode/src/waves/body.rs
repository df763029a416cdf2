//! The part of a wave in flight that is the same in every family.

use std::hash::Hasher;

use crate::stitch::{Anchor, Stitching};
use crate::stops::Digest;
use crate::{Instruction, Launch, Pc, Place, State, StateSpan, Wave};

/// The most instructions that one wave may have: 2 GiB of records. Past it, or when memory runs
/// out, decoding stops with [`Warning::TooLarge`](crate::Warning::TooLarge).
pub const MAX_WAVE_INSTRUCTIONS: usize = 1 << 26;

/// A wave cannot grow any further.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TooLarge;

#[derive(Debug, Default)]
pub(crate) struct WaveBody {
    pub instructions: Vec<Instruction>,
    pub timeline: Vec<StateSpan>,
    pub anchors: Vec<Anchor>,
    pub stitching: Stitching,
    pub place: Place,
    pub launch: Launch,
    pub entry: Pc,
    pub begin: i64,
    pub end: i64,
    pub contexts: u8,
    pub complete: bool,
    /// Whether it met a trap or a context switch, which excuses a missing end on gfx9.
    pub trapped: bool,
    pub barrier_waits_may_be_silent: bool,
}

impl WaveBody {
    /// A new wave in the buffers of an old one.
    pub fn recycled(self, place: Place, launch: Launch, entry: Pc, begin: i64) -> WaveBody {
        let WaveBody { mut instructions, mut timeline, mut anchors, stitching, .. } = self;
        instructions.clear();
        timeline.clear();
        anchors.clear();
        anchors.extend(entry.is_known().then_some(Anchor { position: 0, pc: entry }));
        let stitching = stitching.recycled();
        WaveBody {
            instructions,
            timeline,
            anchors,
            stitching,
            place,
            launch,
            entry,
            begin,
            ..Self::default()
        }
    }

    /// Makes room for `steps` more instructions, with two timeline entries for each.
    #[inline]
    pub fn reserve(&mut self, steps: usize) -> Result<(), TooLarge> {
        let fits = self.instructions.capacity() - self.instructions.len() >= steps
            && self.timeline.capacity() - self.timeline.len() >= 2 * steps;
        if fits { Ok(()) } else { self.grow(steps) }
    }

    #[cold]
    fn grow(&mut self, steps: usize) -> Result<(), TooLarge> {
        fn double<T>(list: &mut Vec<T>, more: usize, limit: usize) -> Result<(), TooLarge> {
            let needed = list.len() + more;
            let capacity = needed.next_power_of_two().max(64);
            if needed > limit {
                return Err(TooLarge);
            }
            list.try_reserve_exact(capacity - list.len()).map_err(|_| TooLarge)
        }
        const LONG_WAVE_INSTRUCTIONS: usize = 1 << 19;
        if self.instructions.len() >= LONG_WAVE_INSTRUCTIONS {
            // Room to double, and as much again for whoever keeps a copy of the wave.
            let mut probe = Vec::<Instruction>::new();
            probe.try_reserve_exact(3 * self.instructions.len()).map_err(|_| TooLarge)?;
            std::hint::black_box(probe);
        }
        double(&mut self.instructions, steps, MAX_WAVE_INSTRUCTIONS)?;
        double(&mut self.timeline, 2 * steps, 4 * MAX_WAVE_INSTRUCTIONS)
    }

    /// Adds `cycles` to the last entry if it has this `state`, and appends one if not.
    #[inline(always)]
    pub fn extend_timeline(&mut self, state: State, cycles: i64) {
        let span = StateSpan::new(state, cycles);
        match self.timeline.last_mut() {
            Some(last) if last.state == state => {
                last.duration = last.duration.wrapping_add(span.duration)
            }
            _ => self.timeline.push(span),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        self.instructions.capacity() * size_of::<Instruction>()
            + self.timeline.capacity() * size_of::<StateSpan>()
            + self.anchors.capacity() * size_of::<Anchor>()
            + self.stitching.heap_bytes()
    }

    /// Notes that the pc was written before the instruction at `position`, to a place yet unknown.
    pub fn open_anchor(&mut self, position: usize) {
        self.anchors.push(Anchor { position, pc: Pc::UNKNOWN });
    }

    pub fn awaits_address(&self) -> bool {
        self.anchors.last().is_some_and(|last| !last.pc.is_known())
    }

    /// Takes the address of a NEW_PC token. Several open jumps are answered in order.
    pub fn accept_address(&mut self, pc: Pc) {
        // Hardware leaves a few jumps open at most; the bound keeps made-up input linear.
        let open = self.anchors.iter().rev().take(1024).take_while(|a| !a.pc.is_known()).count();
        match self.anchors.len() {
            0 => {}
            _ if open == 0 => self.anchors.push(Anchor { position: self.instructions.len(), pc }),
            count => self.anchors[count - open].pc = pc,
        }
    }

    pub fn describe(&self, digest: &mut Digest) {
        let WaveBody {
            instructions,
            timeline,
            anchors,
            stitching,
            place,
            launch,
            entry,
            begin,
            end,
            contexts,
            complete,
            trapped,
            barrier_waits_may_be_silent,
        } = self;
        digest.add((
            place,
            launch,
            entry,
            contexts,
            complete,
            trapped,
            barrier_waits_may_be_silent,
        ));
        digest.add((instructions.len(), timeline.len(), anchors.len()));
        digest.add_time(*begin);
        digest.add_optional_time(*end);
        anchors.iter().for_each(|anchor| digest.add((anchor.position, anchor.pc)));
        for one in stitching.as_traced(instructions).iter() {
            let head = one.stall() << 8 | u32::from(one.category_number());
            digest.write_u64(u64::from(head) << 32 | u64::from(one.duration as u32));
            digest.add_time(one.time);
        }
        timeline.iter().for_each(|span| {
            digest.write_u64((span.state as u64) << 32 | u64::from(span.duration as u32))
        });
    }

    pub fn as_record(&self) -> Wave<'_> {
        Wave {
            place: self.place,
            launch: self.launch,
            entry: self.entry,
            begin: self.begin,
            end: self.end,
            complete: self.complete,
            contexts: self.contexts,
            instructions: &self.instructions,
            timeline: &self.timeline,
        }
    }
}
