//! What the hot loops ask of the processor beyond portable Rust.

/// Asks for the cache line `bytes` past `near`, which need not be valid memory.
#[inline(always)]
pub(crate) fn prefetch<T>(near: *const T, bytes: usize) {
    let address = near.cast::<i8>().wrapping_add(bytes);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address)
    };
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Picks a byte of 0.
pub(crate) const NO_BYTE: u8 = 0x80;

/// The bytes of `word` at the places in `order`, lowest first.
#[inline(always)]
pub(crate) fn pick_bytes(word: u64, order: [u8; 8], cpu: Cpu) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if cpu.is_recent() {
        use std::arch::x86_64::{_mm_cvtsi64_si128, _mm_cvtsi128_si64, _mm_shuffle_epi8};
        // SAFETY: a processor with AVX2 has SSSE3.
        return unsafe {
            let [word, order] =
                [word as i64, i64::from_le_bytes(order)].map(|it| _mm_cvtsi64_si128(it));
            _mm_cvtsi128_si64(_mm_shuffle_epi8(word, order)) as u64
        };
    }
    u64::from_le_bytes(
        order.map(|at| word.to_le_bytes().get(usize::from(at)).copied().unwrap_or(0)),
    )
}

/// Evaluates an expression in a function of its own, compiled twice: for processors with AVX2 and
/// BMI2, and for all. What it calls must be `#[inline(always)]` to be compiled twice too.
macro_rules! with_best_instructions {
    (|$cpu:pat_param| $body:expr) => {
        $crate::cpu::dispatch(
            #[inline(always)]
            |$cpu| $body,
        )
    };
    ($body:expr) => {
        with_best_instructions!(|_| $body)
    };
}
pub(crate) use with_best_instructions;

/// Tells code which of its two copies is running.
#[derive(Clone, Copy)]
pub(crate) struct Cpu {
    is_recent: bool,
}

impl Cpu {
    /// Whether it has AVX2, BMI1, BMI2 and POPCNT.
    #[inline(always)]
    pub fn is_recent(self) -> bool {
        self.is_recent
    }
}

#[inline(always)]
pub(crate) fn dispatch<T>(body: impl FnOnce(Cpu) -> T) -> T {
    #[inline(never)]
    fn portable<T>(body: impl FnOnce(Cpu) -> T) -> T {
        body(Cpu { is_recent: false })
    }

    #[cfg(target_arch = "x86_64")]
    {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn recent<T>(body: impl FnOnce(Cpu) -> T) -> T {
            body(Cpu { is_recent: true })
        }

        if is_recent() {
            // SAFETY: the processor has the extensions.
            return unsafe { recent(body) };
        }
    }
    portable(body)
}

/// Whether the processor has AVX2, BMI1, BMI2 and POPCNT.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn is_recent() -> bool {
    static IS_RECENT: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
    });
    #[cfg(any(test, fuzzing))]
    if crate::path::PATH.get() != crate::path::Path::Fastest {
        return false;
    }
    *IS_RECENT
}

/// Always true, except in the tests that hold the short cuts equal to the full rules.
#[inline(always)]
pub(crate) fn short_cuts() -> bool {
    #[cfg(any(test, fuzzing))]
    if crate::path::PATH.get() == crate::path::Path::FullRules {
        return false;
    }
    true
}
