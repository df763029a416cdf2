//! The code with what its trace adds: where iterations start, and the lengths that no table has.

mod calibrate;
mod op;

use wavelens_decode::Category;

pub(super) use op::{Op, Zone};

use super::code::Code;
use super::control_flow::Nest;
use super::isa::Role;
use crate::Dispatch;

/// After the rows come this many slots, one for each category of unmatched instruction.
const CATEGORIES: u8 = 16;

#[derive(Debug)]
pub(super) struct Program<'a> {
    pub code: Code<'a>,
    /// By slot: the rows of the listing, then the categories.
    pub ops: Vec<Op>,
    /// For each loop, its first row that leaves a token.
    pub heads: Vec<Option<usize>>,
    /// The matrix instructions that ran and are not in the table, in order.
    pub calibrated: Vec<usize>,
}

impl<'a> Program<'a> {
    pub(super) fn new(dispatch: &'a Dispatch) -> Program<'a> {
        let profile = dispatch.profile();
        let code = Code::new(&profile.listing, dispatch.gfxip(), dispatch.gpu());
        let (flow, costs) = (&code.flow, profile.row_costs(&profile.kernels));
        let rows = code.meanings.iter().zip(&flow.nest_of);
        let categories =
            (0..CATEGORIES).map(|number| Category::from_number(number).unwrap_or(Category::None));
        let mut ops: Vec<_> = rows
            .map(|(meaning, nest)| Op::of_row(meaning, *nest))
            .chain(categories.map(Op::unmatched))
            .collect();

        let head = |(index, nest): (usize, &Nest)| {
            let own =
                (nest.header..costs.len()).take_while(|row| flow.nest_of[*row] == Some(index));
            own.into_iter().find(|row| costs[*row].hits > 0)
        };
        let heads: Vec<_> = flow.nests.iter().enumerate().map(head).collect();
        heads.iter().flatten().for_each(|row| ops[*row].make_head_of_loop());

        let lacks_cycles = |row: &usize| {
            let Op { role, matrix_cycles, .. } = ops[*row];
            code.gfxip == 9 && role == Role::Matrix && matrix_cycles == 0 && costs[*row].hits > 0
        };
        let calibrated: Vec<_> = (0..costs.len()).filter(lacks_cycles).collect();
        for (row, cycles) in calibrate::matrix_cycles(dispatch, &code, &calibrated) {
            ops[row].matrix_cycles = cycles;
        }
        Program { code, ops, heads, calibrated }
    }

    pub(super) fn unmatched_slot(&self, category: Category) -> usize {
        self.code.meanings.len() + category as usize
    }

    pub(super) fn unmatched_slots(&self) -> std::ops::Range<usize> {
        self.code.meanings.len()..self.ops.len()
    }
}
