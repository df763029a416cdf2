//! Remembers which names a thread has already put in its log, in a fixed amount of memory.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::MAX_IDS;
use crate::attach::MAX_COPIES;

const KERNEL_BITS: u32 = 8;

/// Counts the moments after which a kernel's handle may stand for another kernel.
static KERNEL_EPOCH: AtomicU64 = AtomicU64::new(0);

pub(crate) struct Described {
    operations: [u64; MAX_COPIES * MAX_IDS / 64],
    kernels: [u64; 1 << KERNEL_BITS],
    kernel_epoch: u64,
}

impl Described {
    pub(crate) const fn new() -> Self {
        Self { operations: [0; _], kernels: [0; _], kernel_epoch: 0 }
    }

    /// Makes every thread look its kernels' names up again.
    pub(crate) fn forget_kernels() {
        KERNEL_EPOCH.fetch_add(1, Relaxed);
    }

    /// Returns whether the operation is new.
    #[inline]
    pub(super) fn add_operation(&mut self, code: u16) -> bool {
        let (word, bit) = (&mut self.operations[usize::from(code / 64)], 1 << (code % 64));
        let is_new = *word & bit == 0;
        *word |= bit;
        is_new
    }

    /// Returns whether the kernel is new, or was crowded out by another.
    #[inline]
    pub(super) fn add_kernel(&mut self, handle: u64) -> bool {
        let epoch = KERNEL_EPOCH.load(Relaxed);
        if self.kernel_epoch != epoch {
            (self.kernel_epoch, self.kernels) = (epoch, [0; _]);
        }
        let index = handle.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - KERNEL_BITS);
        std::mem::replace(&mut self.kernels[index as usize], handle) != handle
    }
}
