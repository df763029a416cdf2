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

/// Evaluates an expression in a function of its own, compiled twice: for processors with AVX2 and
/// BMI2, and for all. What it calls must be `#[inline(always)]` to be compiled twice too.
macro_rules! with_best_instructions {
    ($body:expr) => {
        $crate::cpu::dispatch(
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use with_best_instructions;

#[inline(always)]
pub(crate) fn dispatch<T>(body: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn portable<T>(body: impl FnOnce() -> T) -> T {
        body()
    }

    #[cfg(target_arch = "x86_64")]
    {
        #[inline(never)]
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn recent<T>(body: impl FnOnce() -> T) -> T {
            body()
        }

        let is_recent = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        if is_recent && !portable_only() {
            // SAFETY: the processor has the three extensions.
            return unsafe { recent(body) };
        }
    }
    portable(body)
}

#[cfg(test)]
thread_local! {
    /// Lets a test run the portable code on any processor.
    pub(crate) static PORTABLE_ONLY: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

#[cfg(target_arch = "x86_64")]
fn portable_only() -> bool {
    #[cfg(test)]
    return PORTABLE_ONLY.get();
    #[cfg(not(test))]
    false
}
