//! Finds the loops, from the inside out, in time that grows with the blocks.

use std::ops::Range;

use super::{Block, Code};

/// A loop of the program, whether it runs or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loop {
    /// The instruction by which it is entered.
    pub header: usize,
    /// The instructions after which the header comes again.
    pub latches: Vec<usize>,
    /// The loop around it.
    pub parent: Option<usize>,
    /// It and the loops inside it.
    pub nested: Range<usize>,
    /// From its first instruction to its last. Others can lie in between.
    pub span: Range<usize>,
    /// How many instructions it has, those of inner loops included.
    pub instruction_count: usize,
}

impl Code {
    /// The loops. Each is followed by those inside it; neighbours are in order of address.
    pub fn loops(&self) -> &[Loop] {
        &self.loops
    }

    /// The innermost loop of an instruction.
    #[inline]
    pub fn loop_of(&self, index: usize) -> Option<usize> {
        self.blocks[self.block_of(index)].innermost_loop.map(|number| number as usize)
    }

    /// Whether an instruction is in a loop, or in one inside it.
    #[inline]
    pub fn is_in_loop(&self, index: usize, number: usize) -> bool {
        self.loop_of(index).is_some_and(|inner| self.loops[number].nested.contains(&inner))
    }

    /// A loop and those around it, from the inside out.
    pub fn loops_outwards(&self, number: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(number, |number| self.loops[*number].parent)
    }

    /// The instructions of a loop in order of address, those of inner loops included.
    pub fn loop_instructions(&self, number: usize) -> Vec<usize> {
        let before = |number: usize| {
            let innermost = |block: &u32| self.blocks[*block as usize].innermost_loop;
            self.blocks_by_loop.partition_point(|block| innermost(block) < Some(number as u32))
        };
        let nested = &self.loops[number].nested;
        let mut blocks = self.blocks_by_loop[before(nested.start)..before(nested.end)].to_vec();
        blocks.sort_unstable();
        blocks.iter().flat_map(|block| self.blocks[*block as usize].instructions.clone()).collect()
    }

    /// Whether going from one instruction straight to another starts a loop's next iteration.
    pub fn is_back_edge(&self, from: usize, to: usize) -> bool {
        self.loop_of(to)
            .is_some_and(|number| self.loops[number].header == to && self.is_in_loop(from, number))
    }

    pub(super) fn find_loops(&mut self) {
        let search = Search::new(&self.blocks);
        let owners = search.owners(&self.blocks);
        let is_header = |block: &usize| search.latches(&self.blocks, *block).next().is_some();
        let (mut children, mut open) = (vec![Vec::new(); self.blocks.len()], Vec::new());
        for header in (0..self.blocks.len()).rev().filter(is_header) {
            owners[header].map_or(&mut open, |owner| &mut children[owner]).push(header);
        }
        let mut numbers = vec![None; self.blocks.len()];
        while let Some(header) = open.pop() {
            let (number, first) = (self.loops.len(), self.blocks[header].instructions.start);
            numbers[header] = Some(number);
            let latches = search.latches(&self.blocks, header);
            self.loops.push(Loop {
                header: first,
                latches: latches.map(|latch| self.blocks[latch].instructions.end - 1).collect(),
                parent: owners[header].and_then(|owner| numbers[owner]),
                nested: number..number + 1,
                span: first..first,
                instruction_count: 0,
            });
            open.append(&mut children[header]);
        }
        for (index, block) in self.blocks.iter_mut().enumerate() {
            if let Some(number) = numbers[index].or_else(|| numbers[owners[index]?]) {
                block.innermost_loop = Some(number as u32);
                self.loops[number].take_in(&block.instructions, block.instructions.len());
                self.blocks_by_loop.push(index as u32);
            }
        }
        self.blocks_by_loop.sort_by_key(|block| self.blocks[*block as usize].innermost_loop);
        for number in (0..self.loops.len()).rev() {
            let (before, [inner, ..]) = self.loops.split_at_mut(number) else { continue };
            if let Some(outer) = inner.parent.map(|parent| &mut before[parent]) {
                outer.nested.end = outer.nested.end.max(inner.nested.end);
                outer.take_in(&inner.span, inner.instruction_count);
            }
        }
    }
}

impl Loop {
    fn take_in(&mut self, span: &Range<usize>, instruction_count: usize) {
        self.span = self.span.start.min(span.start)..self.span.end.max(span.end);
        self.instruction_count += instruction_count;
    }
}

/// A depth-first search. An edge to a block on its path closes a loop.
struct Search {
    /// When each block was reached and left; 0 before that.
    reached: Vec<u32>,
    left: Vec<u32>,
    order: Vec<usize>,
}

impl Search {
    fn new(blocks: &[Block]) -> Search {
        let unseen = vec![0; blocks.len()];
        let mut search = Search { reached: unseen.clone(), left: unseen, order: Vec::new() };
        let (mut clock, mut path) = (0, Vec::new());
        for root in 0..blocks.len() {
            path.extend((search.reached[root] == 0).then_some((root, 0)));
            while let Some((block, edge)) = path.pop() {
                clock += 1;
                if edge == 0 {
                    search.reached[block] = clock;
                    search.order.push(block);
                }
                let Some(next) = blocks[block].successors.get(edge) else {
                    search.left[block] = clock;
                    continue;
                };
                path.push((block, edge + 1));
                let unseen =
                    next.map(|next| next as usize).filter(|next| search.reached[*next] == 0);
                path.extend(unseen.map(|next| (next, 0)));
            }
        }
        search
    }

    fn descends(&self, block: usize, ancestor: usize) -> bool {
        (self.reached[ancestor]..self.left[ancestor]).contains(&self.reached[block])
    }

    fn latches(&self, blocks: &[Block], header: usize) -> impl Iterator<Item = usize> {
        let before = blocks[header].predecessors.iter().map(|block| *block as usize);
        before.filter(move |block| self.descends(*block, header))
    }

    /// For each block, the header of the innermost loop around it that it does not head itself.
    /// A loop that has been found stands as one block, its header, in the search for the next.
    fn owners(&self, blocks: &[Block]) -> Vec<Option<usize>> {
        let mut owners = vec![None; blocks.len()];
        let mut outermost: Vec<_> = (0..blocks.len()).collect();
        // The blocks outside a loop that jump into its middle.
        let mut side_entries = vec![Vec::new(); blocks.len()];
        for &header in self.order.iter().rev() {
            let mut open: Vec<_> = self.latches(blocks, header).collect();
            while let Some(mut block) = open.pop() {
                while outermost[block] != block {
                    outermost[block] = outermost[outermost[block]];
                    block = outermost[block];
                }
                if !self.descends(block, header) {
                    side_entries[header].push(block);
                } else if block != header {
                    (owners[block], outermost[block]) = (Some(header), header);
                    open.extend(blocks[block].predecessors.iter().map(|block| *block as usize));
                    open.append(&mut side_entries[block]);
                }
            }
        }
        owners
    }
}
