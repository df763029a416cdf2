//! `CLOCK_BOOTTIME` at the price of reading the time-stamp counter.

use std::arch::x86_64::_rdtsc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// How far the counter is trusted from a reading of the real clock: about 0.4 ms.
const ANCHOR_TICKS: u64 = 1 << 20;
/// A reading of the real clock that took longer than this was interrupted.
const UNDISTURBED_TICKS: u64 = 1000;
const CALIBRATION_NS: u64 = 1_000_000;

/// Nanoseconds in 2³² ticks, or 0 while the counter is not to be used.
static SCALE: AtomicU64 = AtomicU64::new(0);

pub(crate) fn boot_ns() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is a valid place for the result.
    unsafe { libc::clock_gettime(libc::CLOCK_BOOTTIME, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

#[inline]
fn ticks() -> u64 {
    // SAFETY: every x86-64 processor has the instruction.
    unsafe { _rdtsc() }
}

/// The real clock, with the counter at that instant unless the reading was interrupted.
fn read_both() -> (u64, Option<u64>) {
    let (before, time_ns, after) = (ticks(), boot_ns(), ticks());
    let taken = after.wrapping_sub(before);
    (time_ns, (taken < UNDISTURBED_TICKS).then(|| before + taken / 2))
}

/// Measures the counter's rate, if the kernel itself finds it steady and equal on all cores.
pub(crate) fn calibrate() {
    let source = "/sys/devices/system/clocksource/clocksource0/current_clocksource";
    if SCALE.load(Relaxed) != 0 || !std::fs::read(source).is_ok_and(|name| name == b"tsc\n") {
        return;
    }
    // The first readings are slow, so the last good one of several is the sharpest.
    let sample = || {
        let readings: [_; 16] = std::array::from_fn(|_| read_both());
        readings.into_iter().rev().find_map(|(ns, at)| Some((ns, at?)))
    };
    let Some((first_ns, first_ticks)) = sample() else { return };
    while boot_ns() < first_ns + CALIBRATION_NS {}
    let Some((last_ns, last_ticks)) = sample() else { return };
    let elapsed = u128::from(last_ns - first_ns) << 32;
    let scale = elapsed.checked_div(last_ticks.saturating_sub(first_ticks).into());
    SCALE.store(scale.unwrap_or(0) as u64, Relaxed);
}

/// One thread's clock.
pub(crate) struct Clock {
    anchor_ticks: u64,
    anchor_ns: u64,
    /// 0 while there is no anchor.
    scale: u64,
}

impl Clock {
    pub(crate) const fn new() -> Self {
        Self { anchor_ticks: 0, anchor_ns: 0, scale: 0 }
    }

    #[inline]
    pub(crate) fn now_ns(&mut self) -> u64 {
        if self.scale != 0 {
            let elapsed = ticks().wrapping_sub(self.anchor_ticks);
            if elapsed < ANCHOR_TICKS {
                return self.anchor_ns + (elapsed.wrapping_mul(self.scale) >> 32);
            }
        }
        self.anchor()
    }

    #[cold]
    fn anchor(&mut self) -> u64 {
        let scale = SCALE.load(Relaxed);
        if scale == 0 {
            return boot_ns();
        }
        let (anchor_ns, at) = read_both();
        *self = at.map_or(Self::new(), |anchor_ticks| Self { anchor_ticks, anchor_ns, scale });
        anchor_ns
    }
}
