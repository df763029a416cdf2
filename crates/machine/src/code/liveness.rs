//! Which registers hold a value that is still needed.

use std::collections::BTreeSet;

use super::Code;
use crate::instruction::Descriptor;
use crate::register::{File, RegisterSet};

/// The live registers of one function, by the registers that its instructions list.
#[derive(Clone, Debug)]
pub struct Liveness<'a> {
    code: &'a Code,
    first_block: usize,
    /// At the start of each block.
    entries: Vec<RegisterSet>,
}

impl Code {
    /// The live registers of the function that has the instruction at `index`.
    pub fn liveness(&self, index: usize) -> Liveness<'_> {
        let function = self.function_of(index);
        let blocks = self.block_of(function.start)..self.block_of(function.end - 1) + 1;
        let entries = vec![RegisterSet::default(); blocks.len()];
        let mut all = Liveness { code: self, first_block: blocks.start, entries };
        let mut open: BTreeSet<_> = blocks.collect();
        while let Some(number) = open.pop_last() {
            let block = &self.blocks[number];
            let live = all.before(block.instructions.start);
            if std::mem::replace(&mut all.entries[number - all.first_block], live) != live {
                open.extend(block.predecessors.iter().map(|block| *block as usize));
            }
        }
        all
    }
}

impl Liveness<'_> {
    /// What is live just before an instruction of the function.
    pub fn before(&self, index: usize) -> RegisterSet {
        let mut live = self.after(index);
        step_back(&mut live, &self.code[index]);
        live
    }

    /// What is live just after it.
    pub fn after(&self, index: usize) -> RegisterSet {
        let block = &self.code.blocks[self.code.block_of(index)];
        let mut live = RegisterSet::default();
        for next in block.successors.iter().flatten() {
            live |= &self.entries[*next as usize - self.first_block];
        }
        (index + 1..block.instructions.end)
            .rev()
            .for_each(|later| step_back(&mut live, &self.code[later]));
        live
    }

    /// Calls `visit` with each of `indexes`, from the last to the first, and what is live before
    /// it. With indexes in order of address, this takes one step for each.
    pub fn each_before(&self, indexes: &[usize], mut visit: impl FnMut(usize, &RegisterSet)) {
        let (mut live, mut later) = (RegisterSet::default(), None);
        for &index in indexes.iter().rev() {
            if later != Some(index + 1)
                || self.code.block_of(index) != self.code.block_of(index + 1)
            {
                live = self.after(index);
            }
            step_back(&mut live, &self.code[index]);
            visit(index, &live);
            later = Some(index);
        }
    }

    /// The most registers of `files` that are live at once before any of `indexes`, and the
    /// first instruction where that is so.
    pub fn peak(&self, indexes: &[usize], files: &[File]) -> Option<(u32, usize)> {
        let mut peak = None;
        self.each_before(indexes, |index, live| {
            let count = files.iter().map(|file| live.count(*file)).sum();
            if peak.is_none_or(|(most, _)| count >= most) {
                peak = Some((count, index));
            }
        });
        peak
    }
}

fn step_back(live: &mut RegisterSet, over: &Descriptor) {
    over.writes.iter().for_each(|write| live.remove(*write));
    over.reads.iter().for_each(|read| live.insert(*read));
}
