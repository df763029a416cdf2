//! What all SIMDs share: the LDS, and the way to memory.
//!
//! Both serve accesses in the order of issue, so each one's finish is known as it issues.

use std::collections::VecDeque;

use super::cause::{Cause, Until};
use super::conditions::{Conditions, DramTraffic};
use super::op::Op;
use super::simd::free_at;
use crate::Timing;

/// Two SIMDs share a bus for the registers of LDS instructions, and one for memory's.
type Buses = [u64; 2];

#[derive(Debug, Default)]
pub(super) struct Lds {
    buses: Buses,
    free: f64,
}

impl Lds {
    /// Takes an access at `now` and gives its finish, or says until when there is no room.
    pub(super) fn access(
        &mut self,
        op: &Op,
        simd: usize,
        now: u64,
        timing: &Timing,
        conditions: &Conditions,
    ) -> Result<u64, Until> {
        let bus = &mut self.buses[simd / 2 % 2];
        let room = (self.free as u64).saturating_sub((*timing.lds_queue).into());
        free_at(room.max(*bus), now, Cause::LdsBusy)?;
        *bus = now + u64::from(op.port_cycles);
        let cycles = f64::from(op.cycles) * conditions.lds_slowdown;
        // Accesses that come on the other bus are served while this one's registers arrive.
        self.free = self.free.max(now as f64) + cycles;
        Ok(self.free as u64 + u64::from(op.port_cycles + *timing.lds_latency))
    }
}

#[derive(Debug, Default)]
pub(super) struct Memory {
    buses: Buses,
    path_free: u64,
    /// The finish and the bytes of each access that may still be in flight.
    in_flight: VecDeque<(u64, u32)>,
    bytes_in_flight: u32,
    last_finish: u64,
    /// Until when the memory behind the caches has work. It may lie in the past, as a credit.
    dram_free: f64,
    bytes_so_far: u64,
}

impl Memory {
    /// Takes an access at `now` and gives its finish, or says until when there is no room.
    pub(super) fn access(
        &mut self,
        op: &Op,
        simd: usize,
        now: u64,
        timing: &Timing,
        conditions: &Conditions,
    ) -> Result<u64, Until> {
        free_at(self.buses[simd / 2 % 2], now, Cause::PortBusy)?;
        let room = self.path_free.saturating_sub((*timing.memory_queue).into());
        free_at(room, now, Cause::MemoryPathBusy)?;
        let most_bytes = *timing.memory_bytes_in_flight;
        let factor = op.fetch_factor(conditions.keeps_lines);
        let fetched_bytes = op.fetched_bytes(conditions.keeps_lines);
        while let Some((finish, bytes)) = self.in_flight.front().copied() {
            if finish > now && self.bytes_in_flight + fetched_bytes <= most_bytes {
                break;
            }
            free_at(finish, now, Cause::InFlightLimit)?;
            self.bytes_in_flight -= bytes;
            self.in_flight.pop_front();
        }
        self.buses[simd / 2 % 2] = now + u64::from(op.port_cycles);
        let mut start = self.path_free.max(now) as f64;
        self.path_free = self.path_free.max(now)
            + (f64::from(op.cycles) * f64::from(factor) * conditions.memory_path_slowdown) as u64;

        let misses = |traffic| traffic == DramTraffic::All || op.is_streaming;
        if let Some(limit) = conditions.dram.filter(|limit| misses(limit.traffic)) {
            let credit = f64::from(most_bytes / 2) / limit.bytes_per_cycle;
            self.dram_free = self.dram_free.max(start - credit);
            start = start.max(self.dram_free);
            self.dram_free += f64::from(op.bytes) / limit.bytes_per_cycle;
        }
        let swing =
            conditions.memory_latency_spread * swing(self.bytes_so_far / u64::from(most_bytes));
        let is_cached = conditions.dram.is_some_and(|limit| !misses(limit.traffic));
        let share = if is_cached { *timing.cached_latency_share } else { 1.0 };
        let latency = (share * conditions.memory_latency_cycles * (1.0 + swing)).max(0.0);
        // The wait's own turn is part of the latency.
        let finish = ((start + latency) as u64).saturating_sub(op.port_cycles.into());
        self.last_finish = finish.max(self.last_finish).max(self.path_free);
        self.in_flight.push_back((self.last_finish, fetched_bytes));
        self.bytes_in_flight += fetched_bytes;
        self.bytes_so_far += u64::from(op.bytes);
        Ok(self.last_finish)
    }
}

/// How far the latency is from its mean for one batch of bytes, in standard deviations. Real
/// latencies have a long tail. The order is fixed, so that two builds meet the same luck, and any
/// few batches in a row have a mean near 0.
fn swing(batch: u64) -> f64 {
    const QUANTILES: [f64; 8] = [-0.2, 0.3, -1.2, 1.0, -0.8, 0.0, -1.1, 2.0];
    QUANTILES[batch as usize % QUANTILES.len()]
}
