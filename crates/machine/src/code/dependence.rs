//! Who produces and who uses the value of a register.
//!
//! A write is taken to replace a register in all lanes. An [opaque](crate::Descriptor::is_opaque)
//! instruction may read and may write any register.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Code;
use crate::register::{Register, Use};

/// An instruction that a value comes from or goes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Reach {
    /// The instruction.
    pub index: usize,
    /// Whether the value only gets there around a loop, from one iteration to a later one.
    pub is_carried: bool,
}

/// Where the value of a register can come from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sources {
    /// The instructions that write it, in order of address.
    pub producers: Vec<Reach>,
    /// Whether it can still be what the function started with.
    pub from_entry: bool,
}

/// A value that one instruction of a path hands to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Link {
    /// The writer's place in the path.
    pub producer: usize,
    /// The reader's place.
    pub consumer: usize,
    /// The first register by which they are linked.
    pub register: Register,
    /// What the reader wants with it.
    pub usage: Use,
    /// Whether it is written in the pass before.
    pub is_carried: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Back,
    Forward,
}

impl Code {
    /// The instructions whose value of `register` the one at `index` can see.
    pub fn producers(&self, index: usize, register: Register) -> Sources {
        self.follow(index, register, Direction::Back)
    }

    /// The instructions that can read the value that `register` has after the one at `index`.
    pub fn consumers(&self, index: usize, register: Register) -> Vec<Reach> {
        self.follow(index, register, Direction::Forward).producers
    }

    /// Walks until `register` is written. Ways that cross no back edge are walked first.
    fn follow(&self, start: usize, register: Register, direction: Direction) -> Sources {
        let is_back = direction == Direction::Back;
        let first = &self.blocks[self.block_of(start)].instructions;
        let rest = if is_back { first.start..start } else { start + 1..first.end };
        let mut open = VecDeque::from([(self.block_of(start), Some(rest), false)]);
        let (mut found, mut seen) = (Sources::default(), FxHashSet::default());
        'blocks: while let Some((number, part, is_carried)) = open.pop_front() {
            let block = &self.blocks[number];
            if part.is_none() && !seen.insert(number) {
                continue;
            }
            let mut left = part.unwrap_or(block.instructions.clone());
            while let Some(index) = if is_back { left.next_back() } else { left.next() } {
                let (one, is_written) = (&self[index], self[index].writes_register(register));
                if one.is_opaque()
                    || if is_back { is_written } else { one.reads_register(register) }
                {
                    found.producers.push(Reach { index, is_carried });
                }
                if is_written {
                    continue 'blocks;
                }
            }
            let head = block.instructions.start;
            found.from_entry |= is_back && self.function_of(head).start == head;
            let before = block.predecessors.iter().filter(|_| is_back);
            for next in before.chain(block.successors.iter().flatten().filter(|_| !is_back)) {
                let other = &self.blocks[*next as usize];
                let (from, to) = if is_back { (other, block) } else { (block, other) };
                if self.is_back_edge(from.instructions.end - 1, to.instructions.start) {
                    open.push_back((*next as usize, None, true));
                } else {
                    open.push_front((*next as usize, None, is_carried));
                }
            }
        }
        found.producers.sort_unstable();
        found.producers.dedup_by_key(|reach| reach.index);
        found
    }

    /// The values handed on along `path`, a list of instructions in the order in which they run,
    /// sorted by consumer. If the path `repeats`, those from the pass before are included. Only
    /// the registers that instructions list are followed.
    pub fn links_along(&self, path: &[usize], repeats: bool) -> Vec<Link> {
        let mut writers = vec![None; Register::COUNT];
        let write = |writers: &mut [Option<(usize, bool)>], place: usize, is_carried| {
            for operand in &self[path[place]].writes {
                writers[operand.indexes()].fill(Some((place, is_carried)));
            }
        };
        (0..path.len()).filter(|_| repeats).for_each(|place| write(&mut writers, place, true));
        let mut links: Vec<Link> = Vec::new();
        for (consumer, index) in path.iter().enumerate() {
            for operand in &self[*index].reads {
                let (usage, first) = (operand.usage, links.len());
                for register in operand.registers() {
                    let Some((producer, is_carried)) = writers[register.index()] else { continue };
                    if links[first..].iter().all(|link| link.producer != producer) {
                        links.push(Link { producer, consumer, register, usage, is_carried });
                    }
                }
            }
            write(&mut writers, consumer, false);
        }
        links
    }
}
