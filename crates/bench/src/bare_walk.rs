//! The limit: a walk that finds each token and writes one record for each instruction.

use wavelens_decode::tokens::{self, Kind};
use wavelens_decode::{Category, Header, Instruction, Pc};

/// For each first byte, the token's length in bits and whether it is an instruction.
pub struct BareWalk([(u8, bool); 256]);

impl BareWalk {
    /// The walk for the family of `trace`.
    pub fn new(trace: &[u8]) -> BareWalk {
        BareWalk(std::array::from_fn(|byte| {
            let probe = [&trace[..Header::BYTES], &[byte as u8], &[0; 16]].concat();
            let token = tokens::read(&probe).ok().and_then(|mut tokens| tokens.nth(1));
            let token = token.expect("the trace has a header");
            let kinds = [Kind::Inst, Kind::Valu, Kind::ImmedOne];
            (token.bit_length() as u8, kinds.contains(&token.kind()))
        }))
    }

    /// Returns how many of `records` it filled; they must be more than the instruction tokens.
    pub fn run(&self, trace: &[u8], records: &mut [Instruction]) -> usize {
        let (mut bit_offset, mut count) = (8 * Header::BYTES, 0);
        while let Some(bytes) = trace.get(bit_offset / 8..).and_then(<[u8]>::first_chunk) {
            let word = u64::from_le_bytes(*bytes) >> (bit_offset % 8);
            let (length, is_instruction) = self.0[word as u8 as usize];
            records[count] = Instruction::new(Category::Valu, word as i64, 0, 1, Pc::UNKNOWN);
            count += usize::from(is_instruction);
            bit_offset += usize::from(length);
        }
        count
    }
}
