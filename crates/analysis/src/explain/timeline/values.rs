//! The producers of every instruction that ran, as `explain --instruction` finds those of one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wavelens_machine::{Code, Reach, Register, RegisterSet};

/// A search can cross all blocks, so in a longer function values are followed only within a block.
const MOST_BLOCKS_SEARCHED: usize = 2_000;

/// What one instruction hands to another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Handover {
    /// The row that reads.
    pub consumer: usize,
    /// The row that writes.
    pub producer: usize,
    /// Such as `v[4:7]`.
    pub registers: String,
    /// Whether the value goes around a loop, to a later iteration.
    pub is_carried: bool,
}

/// Among the rows that `ran`, in order of consumer.
pub fn handovers(code: &Code, ran: impl Fn(usize) -> bool) -> Vec<Handover> {
    let mut all = Vec::new();
    for rows in code.blocks().iter().map(|block| block.instructions.clone()) {
        let function = code.function_of(rows.start);
        let blocks = code.block_of(function.end - 1) - code.block_of(function.start);
        // A register has the same producers until the block writes it, so each is searched once.
        let mut known = FxHashMap::<Register, Vec<Reach>>::default();
        let mut written = RegisterSet::default();
        for consumer in rows.filter(|row| ran(*row)) {
            let (one, mut by_row) = (&code[consumer], BTreeMap::<_, (RegisterSet, bool)>::new());
            for register in one.reads.iter().flat_map(|read| read.registers()) {
                let is_searched = blocks < MOST_BLOCKS_SEARCHED || written.contains(register);
                let search = || {
                    if is_searched {
                        code.producers(consumer, register).producers
                    } else {
                        Vec::new()
                    }
                };
                for reach in
                    known.entry(register).or_insert_with(search).iter().filter(|it| ran(it.index))
                {
                    let (registers, is_carried) =
                        by_row.entry(reach.index).or_insert((RegisterSet::default(), true));
                    registers.insert(register.into());
                    *is_carried &= reach.is_carried;
                }
            }
            all.extend(by_row.into_iter().map(|(producer, (registers, is_carried))| {
                let names: Vec<_> = registers.runs().iter().map(ToString::to_string).collect();
                Handover { consumer, producer, registers: names.join(", "), is_carried }
            }));
            if one.is_opaque() {
                known.clear();
            }
            for register in one.writes.iter().flat_map(|write| write.registers()) {
                known.remove(&register);
                written.insert(register.into());
            }
        }
    }
    all
}
