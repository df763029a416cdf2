//! Follows a trace's registers without decoding its waves.

use crate::registers::Registers;
use crate::tokens::Tokens;
use crate::{CodeRange, Header};

/// The code objects that `trace` announces as loaded from its start.
///
/// This also reads the announcements of a file that lacks the word that enables them, as some
/// files of a capture do. Pass the result to the decoder as [`Options::known_code`](crate::Options).
/// Announcements come early, so the first megabyte of a large trace is enough.
pub fn announced_code(trace: &[u8]) -> Vec<CodeRange> {
    let Ok(header) = Header::read(trace) else { return Vec::new() };
    let mut registers = Registers::new(header);
    registers.instrumentation.enabled = true;
    Tokens::new(trace, header.family, true).for_each(|token| _ = registers.follow(&token));
    registers.code().loaded_from_start().collect()
}
