//! The code with what its trace adds: unrolled loops, where iterations start, and the lengths that no table has.

mod calibrate;
mod op;
mod tree;
mod unrolled;

use wavelens_decode::Category;

pub(super) use op::{Op, Zone};
pub(super) use tree::LoopTree;

use super::code::{Code, Role};
use crate::Dispatch;

/// After the rows come this many slots, one for each category of unmatched instruction.
const CATEGORIES: u8 = 16;

#[derive(Debug)]
pub(super) struct Program<'a> {
    pub code: Code<'a>,
    /// By slot: the rows of the listing, then the categories.
    pub ops: Vec<Op>,
    pub loops: LoopTree,
    /// For each loop, its first row that leaves a token.
    pub heads: Vec<Option<usize>>,
    /// The matrix instructions that ran and whose opcodes are not known, in order.
    pub calibrated: Vec<usize>,
}

impl<'a> Program<'a> {
    pub(super) fn new(dispatch: &'a Dispatch) -> Program<'a> {
        let profile = dispatch.profile();
        let code = Code::new(&profile.listing, dispatch.target());
        let costs = profile.row_costs(&profile.kernels);
        let unrolled = profile.kernels.iter().filter_map(|kernel| unrolled::find(&code, kernel));
        let loops = LoopTree::new(&code, unrolled.collect());
        let rows = (0..code.len()).map(|row| Op::of_row(&code, row, loops.nest_of(row)));
        let categories =
            (0..CATEGORIES).map(|number| Category::from_number(number).unwrap_or(Category::None));
        let mut ops: Vec<_> = rows.chain(categories.map(Op::unmatched)).collect();

        let head = |nest: usize| {
            let [header, _] = loops.header_and_first(&code, nest);
            let mut own = (header..costs.len()).take_while(|row| loops.nest_of(*row) == Some(nest));
            own.find(|row| costs[*row].hits > 0)
        };
        let heads: Vec<_> = (0..loops.len()).map(head).collect();
        let copies = (0..loops.len()).filter_map(|nest| loops.copies(nest));
        let starts = copies.flat_map(|copies| &copies.edges[..copies.count()]);
        heads.iter().flatten().chain(starts).for_each(|row| ops[*row].make_head_of_loop());

        let lacks_cycles = |row: &usize| {
            let Op { role, matrix_cycles, .. } = ops[*row];
            let is_untraced = role == Role::Matrix && !*code.target.traces_execution;
            is_untraced && matrix_cycles == 0 && costs[*row].hits > 0
        };
        let calibrated: Vec<_> = (0..costs.len()).filter(lacks_cycles).collect();
        for (row, cycles) in calibrate::matrix_cycles(dispatch, &code, &calibrated) {
            (ops[row].matrix_cycles, ops[row].held_valu_cycles) =
                (cycles, *code.target.turn_cycles as u8);
        }
        Program { code, ops, loops, heads, calibrated }
    }

    pub(super) fn unmatched_slot(&self, category: Category) -> usize {
        self.code.len() + category as usize
    }

    pub(super) fn unmatched_slots(&self) -> std::ops::Range<usize> {
        self.code.len()..self.ops.len()
    }
}
