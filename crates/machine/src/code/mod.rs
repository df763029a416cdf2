//! Instructions at their addresses, with the control flow and the dependences between them.
//!
//! Instructions, blocks and loops are all known by their indexes.

mod branches;
mod dependence;
mod liveness;
mod loops;
mod scratch;
mod strides;
#[cfg(test)]
mod tests;
pub mod values;

use std::ops::{Index, Range};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavelens_decode::Pc;

pub use dependence::{Link, Reach, Sources};
pub use liveness::Liveness;
pub use loops::Loop;

use crate::instruction::{Descriptor, Parser};
use crate::register::{File, RegisterSet};
use crate::target::Target;

/// One instruction, as [`Code::new`] takes it.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    /// Its address. Rows come in order of address.
    pub pc: Pc,
    /// Its length.
    pub size_bytes: u32,
    /// Its text.
    pub text: &'a str,
}

/// Instructions that always run together.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Block {
    /// Its instructions.
    pub instructions: Range<usize>,
    /// The block after it, and the one that its branch leads to.
    pub successors: [Option<u32>; 2],
    /// The blocks that lead to it.
    pub predecessors: SmallVec<[u32; 4]>,
    /// The innermost loop that has it.
    pub innermost_loop: Option<u32>,
}

/// Functions, parsed.
#[derive(Clone, Debug)]
pub struct Code {
    target: &'static Target,
    instructions: Vec<Descriptor>,
    /// Address and length.
    places: Vec<(Pc, u32)>,
    /// The first instruction of each function, and of each run between functions.
    function_starts: Vec<usize>,
    blocks: Vec<Block>,
    block_of: Vec<u32>,
    loops: Vec<Loop>,
    /// The blocks that are in loops, sorted by their innermost one.
    blocks_by_loop: Vec<u32>,
    strides: FxHashMap<usize, i64>,
}

impl Code {
    /// Parses disassembled `rows`. `functions` are ranges of them, between which control does not
    /// flow; with none, the rows are one function.
    pub fn new<'a>(
        target: &'static Target,
        rows: impl IntoIterator<Item = Row<'a>>,
        functions: impl IntoIterator<Item = Range<usize>>,
    ) -> Code {
        Code::with_labels(target, rows, functions, |_, _| None)
    }

    /// The same for assembly, where `label` gives the row that a row's operand leads to.
    pub fn with_labels<'a>(
        target: &'static Target,
        rows: impl IntoIterator<Item = Row<'a>>,
        functions: impl IntoIterator<Item = Range<usize>>,
        label: impl Fn(usize, &str) -> Option<usize>,
    ) -> Code {
        let rows: Vec<_> = rows.into_iter().collect();
        let edges = functions.into_iter().flat_map(|function| [function.start, function.end]);
        let mut function_starts: Vec<_> = edges.chain([0]).filter(|at| *at < rows.len()).collect();
        function_starts.sort_unstable();
        function_starts.dedup();
        let mut parser = Parser::new(target);
        let mut code = Code {
            target,
            instructions: rows.iter().map(|row| parser.parse(row.text)).collect(),
            places: rows.iter().map(|row| (row.pc, row.size_bytes)).collect(),
            function_starts,
            blocks: Vec::new(),
            block_of: Vec::new(),
            loops: Vec::new(),
            blocks_by_loop: Vec::new(),
            strides: FxHashMap::default(),
        };
        code.find_blocks(&rows, &label);
        code.find_loops();
        code.mark_buffer_spills();
        code.find_strides(&rows);
        code
    }

    /// One function from lines of assembly and `label:` lines, with each instruction at its least
    /// size from address 0.
    pub fn from_lines<'a>(
        target: &'static Target,
        lines: impl IntoIterator<Item = &'a str>,
    ) -> Code {
        let (mut rows, mut labels) = (Vec::new(), FxHashMap::default());
        let (mut parser, mut address) = (Parser::new(target), 0);
        for text in lines.into_iter().map(str::trim).filter(|line| !line.is_empty()) {
            if let Some(label) = text.strip_suffix(':') {
                labels.insert(label, rows.len());
                continue;
            }
            let size_bytes = parser.parse(text).least_size_bytes.into();
            rows.push(Row { pc: Pc::new(1, address), size_bytes, text });
            address += u64::from(size_bytes);
        }
        Code::with_labels(target, rows, [], |_, label| labels.get(label).copied())
    }

    /// The GPU that it was read for.
    pub fn target(&self) -> &'static Target {
        self.target
    }

    /// The instructions, one for each row.
    pub fn instructions(&self) -> &[Descriptor] {
        &self.instructions
    }

    /// The address of an instruction.
    pub fn pc(&self, index: usize) -> Pc {
        self.places[index].0
    }

    /// Its length.
    pub fn size_bytes(&self, index: usize) -> u32 {
        self.places[index].1
    }

    /// The instruction that starts at `pc`.
    pub fn index_at(&self, pc: Pc) -> Option<usize> {
        self.places.binary_search_by_key(&pc, |place| place.0).ok()
    }

    /// The instructions of the function that has the one at `index`.
    pub fn function_of(&self, index: usize) -> Range<usize> {
        let after = self.function_starts.partition_point(|start| *start <= index);
        let end = self.function_starts.get(after).copied().unwrap_or(self.instructions.len());
        self.function_starts[after - 1]..end
    }

    /// The blocks, in order of address.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The block of an instruction.
    #[inline]
    pub fn block_of(&self, index: usize) -> usize {
        self.block_of[index] as usize
    }

    /// The next instruction, unless control never reaches it from here, and the branch's target.
    /// A call goes on after itself, and a jump into another function has no target.
    pub fn successors(&self, index: usize) -> [Option<usize>; 2] {
        let block = &self.blocks[self.block_of(index)];
        if index + 1 < block.instructions.end {
            return [Some(index + 1), None];
        }
        block.successors.map(|next| Some(self.blocks[next? as usize].instructions.start))
    }

    /// Every register that some instructions name.
    pub fn registers_in(&self, indexes: impl IntoIterator<Item = usize>) -> RegisterSet {
        let all = indexes.into_iter().map(|index| &self.instructions[index]);
        all.flat_map(|one| one.reads.iter().chain(&one.writes).copied()).collect()
    }

    /// The least that a kernel with these instructions can reserve: its vector registers, with
    /// the accumulation registers where both share a file, and its accumulation registers.
    pub fn least_vgprs(&self, indexes: impl IntoIterator<Item = usize>) -> [u32; 2] {
        let named = self.registers_in(indexes);
        let [vector, accumulation] = [File::Vector, File::Accumulation].map(|file| {
            let last = named.iter().filter(|register| register.file() == file).last();
            last.map_or(0, |register| register.number() + 1)
        });
        if accumulation == 0 || *self.target.splits_vgprs {
            return [vector, accumulation];
        }
        [vector.next_multiple_of(4) + accumulation, accumulation]
    }
}

impl Index<usize> for Code {
    type Output = Descriptor;

    #[inline]
    fn index(&self, index: usize) -> &Descriptor {
        &self.instructions[index]
    }
}
