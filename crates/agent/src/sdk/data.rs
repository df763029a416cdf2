//! The data callback, which has had four forms under one name.
//!
//! No version number tells them apart, but the place of the user data does. So that is a token
//! which no handle, size, pointer or flag word can equal, and the callback is declared with every
//! register and stack word that any form uses. This relies on the x86-64 System V convention.

use super::state::{self, Delivery, Phase};
use crate::Error;

const TOKEN_MARK: u64 = 0xa7e5_0000_8000_0000;
const ATTEMPT_BITS: u64 = 0x7fff_ffff;
/// The flags for a full buffer on the GPU or on the CPU.
const OVERFLOW_FLAGS: u64 = 2 | 4;

pub fn token(attempt: u32) -> u64 {
    TOKEN_MARK | u64::from(attempt)
}

struct Arguments {
    token: u64,
    engine: u64,
    data: u64,
    size: u64,
    read_offset: u64,
    flags: u64,
}

fn recognise(registers: [u64; 6], stack: [u64; 8]) -> Option<Arguments> {
    let is_token = |word: u64| word & !ATTEMPT_BITS == TOKEN_MARK;
    let (token, engine, data, size, read_offset, flags) = match (registers, stack) {
        ([token, ..], [_, data, size, engine, _, read_offset, _, flags]) if is_token(token) => {
            (token, engine, data, size, read_offset, flags)
        }
        ([_, engine, data, size, token, _], _) if is_token(token) => {
            (token, engine, data, size, 0, 0)
        }
        ([_, engine, data, size, flags, token], _) if is_token(token) => {
            (token, engine, data, size, 0, flags)
        }
        ([_, engine, _, data, size, flags], [token, ..]) if is_token(token) => {
            (token, engine, data, size, 0, flags)
        }
        _ => return None,
    };
    Some(Arguments { token, engine, data, size, read_offset, flags })
}

/// Runs on the runtime's signal thread, which the next kernel waits for, so it only copies.
#[rustfmt::skip]
pub unsafe extern "C" fn on_data(
    r0: u64, r1: u64, r2: u64, r3: u64, r4: u64, r5: u64,
    s0: u64, s1: u64, s2: u64, s3: u64, s4: u64, s5: u64, s6: u64, s7: u64,
) {
    let arguments = recognise([r0, r1, r2, r3, r4, r5], [s0, s1, s2, s3, s4, s5, s6, s7]);
    let mut state = state::lock();
    let Phase::Tracing(traced) = state.phase else { return };
    let delivery = match arguments {
        Some(arguments) if arguments.token != token(state.attempt) => return,
        // SAFETY: the token shows that the arguments are where this form has them.
        Some(arguments) => Ok(unsafe { copy(&arguments) }),
        None => Err(Error::UnknownSdk),
    };
    state.enter(Phase::Delivered(traced, delivery));
}

/// # Safety
///
/// `data` is 0, or the address of `size` bytes.
unsafe fn copy(&Arguments { engine, data, size, read_offset, flags, .. }: &Arguments) -> Delivery {
    let all = match data {
        0 => &[],
        // SAFETY: the caller's promise.
        _ => unsafe { std::slice::from_raw_parts(data as *const u8, size as usize) },
    };
    let bytes = all.get(read_offset as usize..).unwrap_or_default().to_vec();
    Delivery { engine, bytes, overflowed: flags & OVERFLOW_FLAGS != 0 }
}
