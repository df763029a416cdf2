//! Finds the loops of a listing from its branches.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use wavelens_decode::{Pc, branch_target};

use super::isa::operands::{mnemonic, number, words};
use crate::Listing;

/// A loop of the program, whether it ran or not. Rows are indexes into the listing.
#[derive(Clone, Debug)]
pub(super) struct Nest {
    /// The row by which it is entered.
    pub header: usize,
    /// Its rows in order, those of inner loops included.
    pub rows: Vec<usize>,
    pub parent: Option<usize>,
}

#[derive(Debug)]
pub(super) struct ControlFlow {
    /// Outer loops come before their inner ones.
    pub nests: Vec<Nest>,
    /// For each row, the innermost loop.
    pub nest_of: Vec<Option<usize>>,
    /// For each row, the next one and the target of its branch. A call goes on after itself.
    pub successors: Vec<[Option<usize>; 2]>,
}

impl ControlFlow {
    pub(super) fn new(listing: &Listing) -> ControlFlow {
        let successors: Vec<_> =
            (0..listing.rows().len()).map(|row| successors(listing, row)).collect();
        let mut predecessors = vec![Vec::new(); successors.len()];
        for (row, next) in successors.iter().enumerate() {
            next.iter().flatten().for_each(|next| predecessors[*next].push(row));
        }
        let search = Search::new(&successors);
        let mut taken_by = vec![None; successors.len()];
        let nest = |(&header, latches): (&usize, &Vec<usize>)| {
            let (mut rows, mut open) = (vec![header], latches.clone());
            taken_by[header] = Some(header);
            while let Some(row) = open.pop() {
                if search.descends(row, header) && taken_by[row].replace(header) != Some(header) {
                    rows.push(row);
                    open.extend(&predecessors[row]);
                }
            }
            rows.sort_unstable();
            Nest { header, rows, parent: None }
        };
        let mut nests: Vec<_> = search.latches.iter().map(nest).collect();
        nests.sort_by_key(|nest| Reverse(nest.rows.len()));
        let mut nest_of = vec![None; successors.len()];
        for (index, nest) in nests.iter_mut().enumerate() {
            nest.parent = nest_of[nest.header];
            nest.rows.iter().for_each(|row| nest_of[*row] = Some(index));
        }
        ControlFlow { nests, nest_of, successors }
    }

    /// A loop and those around it, from the inside out.
    pub(super) fn outwards(&self, nest: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(nest, |nest| self.nests[*nest].parent)
    }
}

fn successors(listing: &Listing, row: usize) -> [Option<usize>; 2] {
    let rows = listing.rows();
    let name = mnemonic(&rows[row].text);
    let ends = matches!(name, "s_branch" | "s_setpc_b64" | "s_set_pc_i64" | "s_code_end")
        || name.starts_with("s_endpgm");
    let next = Some(row + 1).filter(|next| !ends && *next < rows.len());
    let target = match name {
        "s_setpc_b64" => far_target(listing, row),
        _ if name.starts_with("s_call") => None,
        _ => branch_target(rows[row].pc, &rows[row].text),
    };
    let symbol = |row| listing.symbol_of(row).map(|symbol| symbol.pc);
    let target = target.and_then(|pc| listing.row_at(pc));
    // A jump into another function is a tail call.
    let target = target.filter(|target| symbol(*target) == symbol(crate::RowId::new(row)));
    [next, target.map(|target| target.index())]
}

/// A jump beyond a branch's reach: `s_getpc_b64`, the addition of a distance, `s_setpc_b64`.
fn far_target(listing: &Listing, jump: usize) -> Option<Pc> {
    const LONGEST_SEQUENCE: usize = 6;
    let before = &listing.rows()[jump.saturating_sub(LONGEST_SEQUENCE)..jump];
    let start = before.iter().rposition(|row| mnemonic(&row.text) == "s_getpc_b64")?;
    let sum = before[start..].iter().find(|row| row.text.starts_with("s_add_"))?;
    let distance = number(words(&sum.text).last()?)? as i32;
    let from = before.get(start + 1)?.pc;
    Some(Pc::new(from.code_object, from.address.wrapping_add_signed(distance.into())))
}

/// A depth-first search. An edge to a row on its path closes a loop.
struct Search {
    /// When each row was reached and left; 0 before that.
    reached: Vec<u32>,
    left: Vec<u32>,
    /// For each header, the rows that jump back to it.
    latches: BTreeMap<usize, Vec<usize>>,
}

impl Search {
    fn new(successors: &[[Option<usize>; 2]]) -> Search {
        let unseen = vec![0; successors.len()];
        let mut search = Search { reached: unseen.clone(), left: unseen, latches: BTreeMap::new() };
        let (mut clock, mut path) = (0, Vec::new());
        for root in 0..successors.len() {
            path.extend((search.reached[root] == 0).then_some((root, 0)));
            while let Some((row, edge)) = path.pop() {
                clock += 1;
                if edge == 0 {
                    search.reached[row] = clock;
                }
                let Some(next) = successors[row].get(edge) else {
                    search.left[row] = clock;
                    continue;
                };
                path.push((row, edge + 1));
                match *next {
                    Some(next) if search.reached[next] == 0 => path.push((next, 0)),
                    Some(next) if search.left[next] == 0 => {
                        search.latches.entry(next).or_default().push(row)
                    }
                    _ => {}
                }
            }
        }
        search
    }

    fn descends(&self, row: usize, ancestor: usize) -> bool {
        (self.reached[ancestor]..self.left[ancestor]).contains(&self.reached[row])
    }
}
