//! A finished wave and its parts.

use std::fmt;

/// A place in the program: an ELF address in a code object, or a raw GPU address in object 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Pc {
    /// The ELF virtual address, or the raw address where `code_object` is 0.
    pub address: u64,
    /// The id that the trace announced for the code object, or 0.
    pub code_object: u64,
}

impl Pc {
    /// Stands for "not matched to code".
    pub const UNKNOWN: Pc = Pc::new(0, 0);

    /// The place `address` in the code object with the id `code_object`.
    pub const fn new(code_object: u64, address: u64) -> Pc {
        Pc { address, code_object }
    }

    /// Whether this is anything but [`Pc::UNKNOWN`].
    pub fn is_known(self) -> bool {
        self != Pc::UNKNOWN
    }

    pub(crate) fn offset(self, bytes: u64) -> Pc {
        Pc::new(self.code_object, self.address.wrapping_add(bytes))
    }
}

impl Ord for Pc {
    fn cmp(&self, other: &Pc) -> std::cmp::Ordering {
        (self.code_object, self.address).cmp(&(other.code_object, other.address))
    }
}

impl PartialOrd for Pc {
    fn partial_cmp(&self, other: &Pc) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// Where a wave runs within its shader engine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    /// The compute unit. From gfx10 on: 128 × shader array + workgroup processor.
    pub cu: u8,
    /// The SIMD, 0 to 3.
    pub simd: u8,
    /// The wave slot within the SIMD, 0 to 31.
    pub slot: u8,
}

/// What launched a wave. Fields that the family does not report are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Launch {
    /// The micro-engine of the queue.
    pub me: u8,
    /// The pipe of the queue.
    pub pipe: u8,
    /// The hardware's workgroup slot, where the start token names it.
    pub workgroup: Option<u8>,
    /// The workgroup cluster on MI400; 0 is none.
    pub cluster: u8,
}

/// The kind of an instruction, as the hardware reports it. The numbers are rocprofv3's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum Category {
    /// The trace ended before it said.
    None = 0,
    /// Scalar memory.
    Smem = 1,
    /// Scalar arithmetic.
    Salu = 2,
    /// Vector memory.
    Vmem = 3,
    /// Flat memory; on gfx9 also `global_*`.
    Flat = 4,
    /// Local data share.
    Lds = 5,
    /// Vector arithmetic, matrix instructions included.
    Valu = 6,
    /// A branch that was taken.
    Jump = 7,
    /// A branch that was not taken.
    Next = 8,
    /// Handled inside the sequencer: waits, barriers and no-ops.
    Immed = 9,
    /// A trap or a context switch.
    Context = 10,
    /// A message, such as the end of the program.
    Message = 11,
    /// Ray tracing.
    Bvh = 12,
}

impl Category {
    /// The category with rocprofv3's number `number`.
    pub const fn from_number(number: u8) -> Option<Category> {
        use Category as C;
        Some(match number {
            0 => C::None,
            1 => C::Smem,
            2 => C::Salu,
            3 => C::Vmem,
            4 => C::Flat,
            5 => C::Lds,
            6 => C::Valu,
            7 => C::Jump,
            8 => C::Next,
            9 => C::Immed,
            10 => C::Context,
            11 => C::Message,
            12 => C::Bvh,
            _ => return None,
        })
    }

    /// The name in capitals, as AMD's tools write it.
    pub const fn name(self) -> &'static str {
        [
            "NONE", "SMEM", "SALU", "VMEM", "FLAT", "LDS", "VALU", "JUMP", "NEXT", "IMMED",
            "CONTEXT", "MESSAGE", "BVH",
        ][self as usize]
    }
}

/// One executed instruction. Times are shader cycles on the clock of its own trace.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
pub struct Instruction {
    /// The category in the low byte, and the stall above it.
    category_and_stall: u32,
    /// The stall, plus the issue time (gfx9) or the execution time (later families).
    pub duration: i32,
    /// When the wave first tried to issue it.
    pub time: i64,
    /// Its address, or [`Pc::UNKNOWN`].
    pub pc: Pc,
}

const _: () = assert!(size_of::<Instruction>() == 32 && size_of::<StateSpan>() == 8);

impl Instruction {
    /// An instruction. `stall` is kept modulo 2²⁴, as in the vendor's records.
    #[inline]
    pub const fn new(category: Category, time: i64, stall: u32, duration: i32, pc: Pc) -> Self {
        Instruction { category_and_stall: category as u32 | stall << 8, duration, time, pc }
    }

    /// An instruction with no address yet. Both lengths wrap to the width of their fields.
    #[inline]
    pub(crate) const fn traced(category: Category, time: i64, stall: i64, duration: i64) -> Self {
        Instruction::new(category, time, stall as u32, duration as i32, Pc::UNKNOWN)
    }

    /// From the category in the low byte of `head`, and the stall above it.
    #[inline(always)]
    pub(crate) const fn from_head(head: u32, duration: i32, time: i64) -> Self {
        Instruction { category_and_stall: head, duration, time, pc: Pc::UNKNOWN }
    }

    /// Its kind.
    #[inline]
    pub fn category(&self) -> Category {
        Category::from_number(self.category_number()).unwrap_or(Category::None)
    }

    /// The cycles from the first attempt to the successful issue.
    #[inline]
    pub const fn stall(&self) -> u32 {
        self.category_and_stall >> 8
    }

    /// `time + duration`.
    #[inline]
    pub const fn end(&self) -> i64 {
        self.time.wrapping_add(self.duration as i64)
    }

    #[inline]
    pub(crate) const fn category_number(&self) -> u8 {
        self.category_and_stall as u8
    }

    #[inline]
    pub(crate) const fn is(&self, category: Category) -> bool {
        self.category_number() == category as u8
    }

    #[inline]
    pub(crate) fn set_category(&mut self, category: Category) {
        self.category_and_stall = self.category_and_stall & !0xff | category as u32;
    }

    /// Adds `stall` cycles in front of an instruction that has none.
    #[inline]
    pub(crate) fn begin_earlier(&mut self, stall: i64) {
        self.time -= stall;
        self.duration = self.duration.wrapping_add(stall as i32);
        self.set_stall(stall);
    }

    #[inline]
    pub(crate) fn set_stall(&mut self, stall: i64) {
        self.category_and_stall = self.category_and_stall & 0xff | (stall as u32) << 8;
    }
}

impl fmt::Debug for Instruction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Instruction { time, duration, pc: Pc { code_object, address }, .. } = self;
        let (name, stall) = (self.category().name(), self.stall());
        write!(
            f,
            "{name} at {time} stall {stall} duration {duration} pc {code_object}:{address:#x}"
        )
    }
}

/// What a wave is doing. The numbers are rocprofv3's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(i32)]
pub enum State {
    /// The slot holds no wave.
    Empty = 0,
    /// It has nothing to issue.
    Idle = 1,
    /// It is executing.
    Exec = 2,
    /// It is in a wait or a barrier.
    Wait = 3,
    /// It has an instruction that the hardware does not accept yet.
    Stall = 4,
}

/// One entry of a wave's timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct StateSpan {
    /// The wave's state.
    pub state: State,
    /// For how many cycles. Zero and negative lengths occur, as in the vendor's records.
    pub duration: i32,
}

impl StateSpan {
    #[inline]
    pub(crate) const fn new(state: State, duration: i64) -> StateSpan {
        StateSpan { state, duration: duration as i32 }
    }
}

/// One wave of the traced compute unit. Its slices last until the sink returns.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Wave<'a> {
    /// Where it ran.
    pub place: Place,
    /// What launched it.
    pub launch: Launch,
    /// The address at which it started, or [`Pc::UNKNOWN`] if the trace lacks its start.
    pub entry: Pc,
    /// The cycle of its start.
    pub begin: i64,
    /// The cycle of its end; if it was cut off, a little after its last instruction.
    pub end: i64,
    /// Whether the trace holds its end.
    pub complete: bool,
    /// How many context saves and restores it went through.
    pub contexts: u8,
    /// What it executed, in order.
    pub instructions: &'a [Instruction],
    /// Its states, end to end from `begin`.
    pub timeline: &'a [StateSpan],
}
