//! Where branches lead, and the blocks between them.

use smallvec::SmallVec;
use wavelens_decode::{Pc, branch_target};

use super::{Block, Code, Row};
use crate::instruction::Action;
use crate::text::{first_label, number, words};

type Labels<'a> = &'a dyn Fn(usize, &str) -> Option<usize>;

impl Code {
    pub(super) fn find_blocks(&mut self, rows: &[Row<'_>], label: Labels<'_>) {
        let mut is_start = vec![false; rows.len() + 1];
        self.function_starts.iter().for_each(|start| is_start[*start] = true);
        let mut jumps = Vec::new();
        for index in 0..rows.len() {
            let target = match self[index].action {
                Action::Jump | Action::Branch => self.near_target(rows, index, label),
                Action::Return => self.far_target(rows, index, label),
                _ if self.falls_through(index) => continue,
                _ => None,
            };
            is_start[index + 1] = true;
            // A jump into another function is a tail call.
            if let Some(target) = target.filter(|target| self.function_of(index).contains(target)) {
                is_start[target] = true;
                jumps.push((index, target));
                if self[index].action == Action::Return {
                    self.instructions[index].action = Action::Jump;
                }
            }
        }
        for (index, is_start) in is_start[..rows.len()].iter().enumerate() {
            match self.blocks.last_mut() {
                Some(block) if !is_start => block.instructions.end += 1,
                _ => self.blocks.push(Block {
                    instructions: index..index + 1,
                    successors: [None; 2],
                    predecessors: SmallVec::new(),
                    innermost_loop: None,
                }),
            }
            self.block_of.push(self.blocks.len() as u32 - 1);
        }
        for block in 1..self.blocks.len() {
            let first = self.blocks[block].instructions.start;
            if self.falls_through(first - 1) && self.function_of(first).start != first {
                self.join(first - 1, 0, first);
            }
        }
        jumps.into_iter().for_each(|(from, to)| self.join(from, 1, to));
    }

    fn join(&mut self, from: usize, edge: usize, to: usize) {
        let (from, to) = (self.block_of[from], self.block_of[to]);
        self.blocks[from as usize].successors[edge] = Some(to);
        self.blocks[to as usize].predecessors.push(from);
    }

    fn falls_through(&self, index: usize) -> bool {
        !matches!(self[index].action, Action::Jump | Action::Return | Action::End)
            && &*self[index].mnemonic != "s_code_end"
    }

    fn near_target(&self, rows: &[Row<'_>], branch: usize, label: Labels<'_>) -> Option<usize> {
        let (row, operand) = (&rows[branch], words(rows[branch].text).last()?);
        label(branch, first_label(operand)).or_else(|| match number(operand)? {
            bytes if row.text.contains("s_add_pc") => {
                self.index_at(moved(row.pc, i64::from(row.size_bytes) + i64::from(bytes as i32)))
            }
            _ => self.index_at(branch_target(row.pc, &format!("branch {operand}"))?),
        })
    }

    /// A jump beyond a branch's reach: `s_getpc_b64`, the addition of a distance, `s_setpc_b64`.
    fn far_target(&self, rows: &[Row<'_>], jump: usize, label: Labels<'_>) -> Option<usize> {
        const LONGEST_SEQUENCE: usize = 6;
        let gets_pc = |index: &usize| {
            matches!(&*self[*index].mnemonic, "s_getpc_b64" | "s_get_pc_i64")
                && self[*index].writes.first() == self[jump].reads.first()
        };
        let start = (jump.saturating_sub(LONGEST_SEQUENCE)..jump).rfind(gets_pc)?;
        let sum = (start..jump).find(|index| self[*index].mnemonic.starts_with("s_add_"))?;
        let distance = words(rows[sum].text).last()?;
        match number(distance) {
            Some(bytes) => self.index_at(moved(rows[start + 1].pc, (bytes as i32).into())),
            None => label(sum, first_label(distance)),
        }
    }
}

fn moved(pc: Pc, bytes: i64) -> Pc {
    Pc::new(pc.code_object, pc.address.wrapping_add_signed(bytes))
}
