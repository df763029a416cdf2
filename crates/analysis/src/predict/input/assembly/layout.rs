//! Gives each instruction its address as an assembler would, and each branch its goal.

use rustc_hash::FxHashMap;
use wavelens_decode::{Pc, branch_target};
use wavelens_machine::text::{first_label, mnemonic, number, words};
use wavelens_machine::{Action, Flaw, Parser, Target};

use super::Item;
use super::directives::needs_assembler;
use super::statements::{Statement, Written};
use crate::Row;
use crate::predict::input::link::Function;

/// Wider padding is jumped over, so it need not be listed.
const MOST_PADDING_RUN: u64 = 256;
/// No code lies this high, and sums of lengths stay clear of overflow.
const HIGHEST_ADDRESS: u64 = 1 << 60;

/// Lays out the functions of one file, in order.
pub(super) struct Layout<'a> {
    target: &'a Target,
    parser: Parser<'a>,
    address: u64,
}

/// What the branches of a function can lead to.
#[derive(Default)]
struct Places<'a> {
    /// The rows that each label stands before. Only a number, as in `1:`, can have several.
    labels: FxHashMap<&'a str, Vec<usize>>,
    /// Where a disassembler found each row, and the reverse.
    found: FxHashMap<usize, u64>,
    rows_found: FxHashMap<u64, usize>,
}

impl<'a> Layout<'a> {
    pub(super) fn new(target: &'a Target) -> Layout<'a> {
        Layout { target, parser: Parser::new(target), address: 0 }
    }

    /// A function's first fault is kept with it, since it matters only if the function is wanted.
    pub(super) fn function(&mut self, written: Written<'_>) -> Function {
        let first_found = written.statements.iter().find_map(|statement| match statement.item {
            Item::Instruction { found_at, .. } => found_at,
            _ => None,
        });
        self.address = self.address.max(first_found.unwrap_or(0).min(HIGHEST_ADDRESS));
        let (mut all, mut places, mut branches) = (Function::default(), Places::default(), vec![]);
        let (mut runs_on, mut encoded, mut faults) = (false, Vec::new(), Vec::new());
        let is_code =
            |it: &Statement<'_>| matches!(it.item, Item::Instruction { .. } | Item::Encoded { .. });
        let last = written.statements.iter().rposition(is_code);
        for (place, Statement { item, line, source }) in written.statements.into_iter().enumerate()
        {
            let (row, address) = (all.rows.len(), self.address);
            let mut add = |address: u64, text: &str, size_bytes: u32| {
                let (pc, source) = (Pc::new(1, address), source.clone());
                all.rows.push(Row { pc, size_bytes, text: text.into(), source });
                all.lines.push(line);
                u64::from(size_bytes)
            };
            let bytes = match item {
                Item::Label(name) => {
                    let rows = places.labels.entry(name).or_default();
                    if !rows.is_empty() && number(name).is_none() {
                        faults.push((line, format!("the label {name} is defined twice")));
                    }
                    rows.push(row);
                    0
                }
                Item::Instruction { text, found_at, bytes } => {
                    let instruction = self.parser.parse(&text);
                    let flaw = self.parser.flaw(&text);
                    faults.extend(flaw.map(|flaw| (line, describe(&text, flaw, self.target))));
                    let action = instruction.action;
                    runs_on = !matches!(action, Action::Jump | Action::Return | Action::End);
                    if matches!(action, Action::Jump | Action::Branch) || text.contains("-.L") {
                        branches.push(row);
                    }
                    if let Some(address) = found_at {
                        places.found.insert(row, address);
                        places.rows_found.entry(address).or_insert(row);
                    }
                    add(address, &text, bytes.unwrap_or(instruction.least_size_bytes.into()))
                }
                Item::Encoded { text, bytes } => {
                    encoded.push(line);
                    add(address, &text, bytes)
                }
                Item::Padding(bytes) => bytes,
                Item::Align { bytes, most_bytes } => {
                    let gap = Some(address.next_multiple_of(bytes) - address);
                    let gap = gap.filter(|gap| *gap <= most_bytes).unwrap_or(0);
                    // An assembler fills the gap with instructions, which a wave runs through.
                    if runs_on && Some(place) < last && gap <= MOST_PADDING_RUN {
                        (0..gap / 4).for_each(|word| _ = add(address + 4 * word, "s_nop 0", 4));
                    }
                    gap
                }
            };
            self.address = (address + bytes).min(2 * HIGHEST_ADDRESS);
        }
        if 2 * encoded.len() > all.rows.len() {
            faults.push((encoded[0], needs_assembler("code that is written as numbers")));
        }
        for branch in branches {
            match places.goal(&all.rows, branch) {
                Ok(goal) => all.goals.extend(goal.map(|goal| (branch, goal))),
                Err(cause) => {
                    faults.push((
                        all.lines[branch],
                        format!("{} {cause}", quoted(&all.rows[branch].text)),
                    ));
                }
            }
        }
        all.fault = faults.into_iter().min();
        all
    }
}

impl Places<'_> {
    /// `None` where the addresses alone tell, or the branch leaves the code.
    fn goal(&self, rows: &[Row], branch: usize) -> Result<Option<usize>, &'static str> {
        let Row { pc, text, .. } = &rows[branch];
        let operand = words(text).last().unwrap_or_default();
        let name = mnemonic(text);
        if name.ends_with("fork") || name.ends_with("join") {
            return Ok(None);
        }
        if number(operand).is_none() {
            let row = self.label(first_label(operand), branch);
            let row = row.ok_or("goes to a label that is not in its function")?;
            return Ok(Some(row).filter(|row| *row < rows.len()));
        }
        let from = |pc| branch_target(pc, text).filter(|_| name.contains("branch"));
        // An edit moves the instructions, and leaves the disassembler's distances as they were.
        if let Some(address) = self.found.get(&branch)
            && let Some(row) =
                from(Pc::new(1, *address)).and_then(|it| self.rows_found.get(&it.address))
        {
            return Ok(Some(*row));
        }
        // A listing of what ran lacks what its branches skipped.
        let Some(goal) = from(*pc).filter(|goal| goal <= pc) else { return Ok(None) };
        let before = rows[..rows.partition_point(|row| row.pc < goal)].last();
        match before.is_some_and(|row| row.pc.address + u64::from(row.size_bytes) > goal.address) {
            true => Err("goes into the middle of an instruction: give it a label"),
            false => Ok(None),
        }
    }

    /// `1b` is the nearest `1:` before the branch, and `1f` the nearest after it.
    fn label(&self, name: &str, branch: usize) -> Option<usize> {
        if let Some(rows) = self.labels.get(name) {
            return rows.first().copied();
        }
        let digits = name.strip_suffix(['b', 'f']).filter(|digits| number(digits).is_some())?;
        let rows = self.labels.get(digits)?;
        let after = rows.partition_point(|row| *row <= branch);
        rows.get(after.checked_sub(usize::from(name.ends_with('b')))?).copied()
    }
}

pub(super) fn describe(text: &str, flaw: Flaw, target: &Target) -> String {
    match flaw {
        Flaw::OtherFamily => format!("{} {flaw} than {}", quoted(text), target.name),
        _ => format!("{} {flaw}", quoted(text)),
    }
}

fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(80).collect::<String>())
}
