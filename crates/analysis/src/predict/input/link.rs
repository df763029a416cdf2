//! Joins a kernel with the functions that it calls.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use wavelens_machine::text::{mnemonic, number, words};
use wavelens_machine::{Code, Operand, Register, Target};

use super::Failure;
use crate::Row;

/// With the functions that it calls. Every wave keeps a time for each instruction that it runs.
const MOST_INSTRUCTIONS: usize = 250_000;
const DEEPEST_LOOPS: usize = 64;

/// A kernel or a function, with at least one row.
#[derive(Clone, Debug, Default)]
pub(in crate::predict) struct Function {
    pub rows: Vec<Row>,
    /// The line of each row, in assembly.
    pub lines: Vec<usize>,
    /// The rows that name a label, each with the row that it stands before.
    pub goals: FxHashMap<usize, usize>,
    /// Its first faulty line, and the cause.
    pub fault: Option<(usize, String)>,
}

/// What a call leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::predict) enum Goal {
    Name(Box<str>),
    Address(u64),
}

/// A kernel and the functions that it calls, in order of address.
#[derive(Debug)]
pub(in crate::predict) struct Linked {
    pub rows: Vec<Row>,
    pub lines: Vec<usize>,
    pub code: Code,
    /// The kernel's first row.
    pub entry: usize,
    /// Each call whose function is here, with that function's first row.
    pub calls: Vec<(usize, usize)>,
}

impl Function {
    pub(super) fn address(&self) -> u64 {
        self.rows[0].pc.address
    }

    pub(super) fn link(
        self,
        target: &'static Target,
        mut callee: impl FnMut(&Goal) -> Result<Option<Function>, Failure>,
    ) -> Result<Linked, Failure> {
        let (entry, mut open, mut instructions) = (self.address(), vec![self], 0);
        let (mut functions, mut addresses) = (BTreeMap::new(), FxHashMap::default());
        while let Some(mut function) = open.pop() {
            if functions.contains_key(&function.address()) {
                continue;
            }
            function.fault.take().map_or(Ok(()), Err)?;
            instructions += function.rows.len();
            if instructions > MOST_INSTRUCTIONS {
                let cause =
                    format!("a kernel is over the limit of {MOST_INSTRUCTIONS} instructions");
                return Err(cause.into());
            }
            let calls = calls(&function.rows);
            for (_, goal) in &calls {
                if !addresses.contains_key(goal) {
                    let found = callee(goal)?;
                    addresses.insert(goal.clone(), found.as_ref().map(Function::address));
                    open.extend(found);
                }
            }
            functions.insert(function.address(), (function, calls));
        }

        let (mut rows, mut lines, mut goals) = (Vec::new(), Vec::new(), FxHashMap::default());
        let (mut ranges, mut all_calls) = (BTreeMap::new(), Vec::new());
        for (address, (function, calls)) in functions {
            let first = rows.len();
            goals.extend(function.goals.iter().map(|(from, to)| (first + from, first + to)));
            all_calls.extend(calls.iter().filter_map(|it| Some((first + it.0, addresses[&it.1]?))));
            rows.extend(function.rows);
            lines.extend(function.lines);
            ranges.insert(address, first..rows.len());
        }
        let goal = |row, _: &str| goals.get(&row).copied();
        let for_machine = rows.iter().map(Row::for_machine);
        let code = Code::with_labels(target, for_machine, ranges.values().cloned(), goal);
        let is_too_deep =
            |number: &usize| code.loops_outwards(Some(*number)).nth(DEEPEST_LOOPS).is_some();
        if let Some(number) = (0..code.loops().len()).find(is_too_deep) {
            let cause = format!("loops are nested deeper than the limit of {DEEPEST_LOOPS}");
            return Err(Failure { line: lines.get(code.loops()[number].header).copied(), cause });
        }
        let calls = all_calls.into_iter().map(|(row, goal)| (row, ranges[&goal].start)).collect();
        Ok(Linked { rows, lines, code, entry: ranges[&entry].start, calls })
    }
}

/// Compilers call by `s_getpc_b64`, the addition of a distance, and `s_swappc_b64`.
fn calls(rows: &[Row]) -> Vec<(usize, Goal)> {
    let (mut held, mut all) = (FxHashMap::<Register, Goal>::default(), Vec::new());
    for (place, row) in rows.iter().enumerate().filter(|(_, row)| row.text.starts_with("s_")) {
        let mut operands = words(&row.text);
        let [result, source] = [(); 2].map(|()| Some(Operand::parse(operands.next()?)?.first));
        let source = source.and_then(|source| held.get(&source));
        let goal = match (mnemonic(&row.text), source, operands.next()) {
            ("s_getpc_b64" | "s_get_pc_i64", ..) => {
                Some(Goal::Address(row.pc.address.wrapping_add(row.size_bytes.into())))
            }
            ("s_swappc_b64" | "s_swap_pc_i64", Some(goal), _) => {
                all.push((place, goal.clone()));
                None
            }
            (name, Some(Goal::Address(from)), Some(distance)) if name.starts_with("s_add_") => {
                let bytes = number(distance.trim_start_matches("lit64(").trim_end_matches(')'));
                let by_name = || Some(Goal::Name(distance.split_once('@')?.0.into()));
                let moved = |bytes| Goal::Address(from.wrapping_add_signed((bytes as i32).into()));
                bytes.map(moved).or_else(by_name)
            }
            // The load is from the table of a function that another library could replace.
            ("s_mov_b64", goal, _)
            | ("s_load_dwordx2" | "s_load_b64", goal @ Some(Goal::Name(_)), _) => goal.cloned(),
            _ => None,
        };
        match (result, goal) {
            (Some(result), Some(goal)) => _ = held.insert(result, goal),
            (Some(result), None) => _ = held.remove(&result),
            (None, _) => {}
        }
    }
    all
}
