//! The tokens of gfx11 and gfx11.5. Those not defined here are gfx10's.

use super::gfx10::{self, *};
use super::layout::{Field::*, Format, Kind, Layout};

pub(super) const HEADER: Layout = gfx10::HEADER.with(&[(DpRate, 28, 30)]);
pub(super) const UTIL_COUNTER: Layout = gfx10::UTIL_COUNTER.sized(48);
pub(super) const MISC: Layout = gfx10::MISC.without(Lost).with(&[(SpmSample, 16, 16)]);
const TIMESTAMP: Layout = Layout::new(Kind::Timestamp, "0000001", 48).with(&[
    (Lost, 8, 8),
    (Real, 9, 9),
    (Value, 12, 47),
]);
const SHADER_DATA: Layout = gfx10::SHADER_DATA.with(&[(NotData, 14, 14)]);
const SHADER_DATA_SHORT: Layout = gfx10::SHADER_DATA_SHORT.with(&[(NotData, 14, 14)]);

#[rustfmt::skip]
pub(crate) static FORMAT: Format = Format::new(&[
    UNKNOWN, NOP, TIME, TIMESTAMP, HEADER, INST, VALU, IMMED_ONE, IMMED_MASK, WAVE_READY, NEW_PC,
    WAVE_START, WAVE_START_EXT, WAVE_ALLOC, WAVE_END, SHADER_DATA, SHADER_DATA_SHORT, UTIL_COUNTER,
    MISC, EVENT, EVENT_SYNC, REG, REG_INIT, ALU_EXEC, VMEM_EXEC,
]);
