//! One record of facts for each GPU.

mod choose;
mod occupancy;
mod table;
mod timing;

use std::ops::Deref;

use serde::Serialize;
use wavelens_decode::Family;

pub use choose::{Assumption, Choice};
pub use occupancy::{Demand, Limit, Pool, Possible, Resource};
pub use timing::{Interlocks, Timing};

/// How a fact is known, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// Seen in traces of this GPU.
    Measured,
    /// Read in LLVM or in AMD's tools.
    Read,
    /// General knowledge, or carried over from a related GPU.
    Guessed,
}

/// A value, and how it is known. `*fact` is the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Fact<T> {
    /// The value.
    pub value: T,
    /// How it is known.
    pub basis: Basis,
}

impl<T> Deref for Fact<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

pub(crate) const fn measured<T>(value: T) -> Fact<T> {
    Fact { value, basis: Basis::Measured }
}

pub(crate) const fn read<T>(value: T) -> Fact<T> {
    Fact { value, basis: Basis::Read }
}

pub(crate) const fn guessed<T>(value: T) -> Fact<T> {
    Fact { value, basis: Basis::Guessed }
}

/// An instruction set, oldest first within each line of products.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Isa {
    Gcn5,
    Cdna1,
    Cdna2,
    Cdna3,
    Cdna4,
    Rdna1,
    Rdna2,
    Rdna3,
    Rdna4,
    Mi400,
}

/// The largest product that has a GPU. Smaller ones and partitions have fewer compute units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Chip {
    /// Such as `MI300X`.
    pub product: &'static str,
    /// Its compute units. From gfx10 on, two of them make a WGP.
    pub compute_units: Fact<u32>,
    /// Its shader engines.
    pub engines: Fact<u32>,
    /// Its highest shader clock.
    pub peak_clock_hz: Fact<f64>,
    /// What its memory can deliver.
    pub peak_memory_bytes_per_second: Fact<f64>,
}

impl Chip {
    /// The fewest and the most compute units of one engine.
    pub fn compute_units_per_engine(&self) -> [u32; 2] {
        [*self.compute_units / *self.engines, self.compute_units.div_ceil(*self.engines)]
    }
}

/// For how many cycles an instruction of a wave of the usual size holds the VALU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValuCycles {
    /// Most instructions.
    pub simple: Fact<u16>,
    /// `v_exp`, `v_rcp` and their like.
    pub transcendental: Fact<u16>,
    /// 32-bit integer multiplication.
    pub wide_multiply: Fact<u16>,
    /// Double precision.
    pub double: Fact<u16>,
    /// Transcendentals in double precision.
    pub double_transcendental: Fact<u16>,
}

/// The hardware counters that settle what a trace cannot, as `rocprofv3 --pmc` names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CounterNames {
    /// The hits and the misses of the L2 cache.
    pub cache: [&'static str; 2],
    /// The cycles that LDS loses to bank conflicts, and all in which it is active.
    pub lds: [&'static str; 2],
    /// The misses and the hits of the instruction cache.
    pub instruction_cache: [&'static str; 2],
}

/// The facts about one GPU.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Target {
    /// LLVM's name for it, such as `gfx942` or `gfx11-generic`. It is for people and for LLVM.
    pub name: &'static str,
    /// The format of its traces.
    pub family: Family,
    pub(crate) isa: Isa,
    /// The product. Generic targets have none.
    pub chip: Option<Chip>,

    /// The lanes of a wave, unless a kernel asks for 64.
    pub wave_size: Fact<u32>,
    /// The waves that a SIMD can hold.
    pub wave_slots: Fact<u32>,
    /// A SIMD's vector registers, for waves of the usual size.
    pub vgprs: Fact<Pool>,
    /// A SIMD's scalar registers, where they limit its waves.
    pub sgprs: Fact<Option<Pool>>,
    /// The bytes of LDS that four SIMDs share.
    pub lds: Fact<Pool>,
    /// The most LDS that one workgroup can have.
    pub workgroup_lds_bytes: Fact<u32>,
    /// The bytes of each block of LDS that a trace's record of a launch counts.
    pub launch_lds_block_bytes: Fact<u32>,
    /// Whether four SIMDs are a WGP of two compute units, to one of which a kernel may keep.
    pub has_wgps: Fact<bool>,
    /// Whether accumulation registers have a file of their own.
    pub splits_vgprs: Fact<bool>,
    /// The instruction cache.
    pub instruction_cache_bytes: Fact<u32>,

    /// The cycles from one of a SIMD's turns to issue to the next.
    pub turn_cycles: Fact<u32>,
    /// When instructions can issue.
    pub timing: &'static Timing,
    /// Whether that timing has been held against traces of this very GPU.
    pub is_calibrated: bool,
    /// Opcodes that take two turns of the VALU, as stems.
    pub(crate) two_turn_opcodes: Fact<&'static str>,
    /// The lengths of vector arithmetic.
    pub valu_cycles: ValuCycles,
    /// The length of a 16x16x4 matrix instruction in double precision.
    pub double_matrix_cycles: Fact<u16>,
    /// Whether two waves can issue simple VALU instructions in one turn.
    pub shares_valu_turns: Fact<bool>,
    /// Whether `flat_` accesses finish in any order, so that only a wait for 0 covers them.
    pub flat_is_unordered: Fact<bool>,
    /// Whether scalar loads and LDS share a wait counter.
    pub scalar_loads_share_lds_counter: Fact<bool>,
    /// Whether compilers reach scratch memory through `buffer_` instructions.
    pub spills_through_buffers: Fact<bool>,
    /// Whether loads can write straight into LDS.
    pub loads_into_lds: Fact<bool>,
    /// Whether a wave can start with its first arguments in registers.
    pub preloads_arguments: Fact<bool>,

    /// Whether a trace has the instructions of all four SIMDs, rather than of one.
    pub traces_all_simds: Fact<bool>,
    /// Whether a traced instruction lasts until it has been executed, rather than issued.
    pub traces_execution: Fact<bool>,
    /// Whether a barrier is traced as the wave arrives, so that its wait shows on what follows.
    pub barrier_wait_follows: Fact<bool>,
    /// Whether a trace's record of a launch states its registers.
    pub launch_states_registers: Fact<bool>,
    /// Whether a trace can carry samples of performance counters.
    pub traces_counters: Fact<bool>,
    /// The names of its hardware counters.
    pub counter_names: Fact<CounterNames>,
}

impl Target {
    /// Every GPU that is known.
    pub fn all() -> &'static [Target] {
        table::ALL
    }

    /// The GPU of this name. Features, as in `gfx942:xnack-`, are ignored.
    pub fn named(name: &str) -> Option<&'static Target> {
        let name = name.split(':').next()?.trim();
        Target::all().iter().find(|target| target.name.eq_ignore_ascii_case(name))
    }

    /// The GPU that is assumed where only the family is known.
    pub fn usual(family: Family) -> &'static Target {
        match family {
            Family::Gfx9 => &table::GFX942,
            Family::Gfx10 => &table::GFX1030,
            Family::Gfx11 => &table::GFX1100,
            Family::Gfx12 => &table::GFX1201,
            _ => &table::GFX1250,
        }
    }

    /// The SIMDs of a compute unit.
    pub fn simds_per_compute_unit(&self) -> u32 {
        if *self.has_wgps { 2 } else { 4 }
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Target) -> bool {
        self.name == other.name
    }
}

impl Eq for Target {}
