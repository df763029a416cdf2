//! What the code tells of addresses, of which a trace has none: which accesses are neighbours.
//!
//! Each register's value is kept as an unknown, or a sum of unknowns, plus a constant. So offsets
//! are found in `offset:` and in the arithmetic that leads up to an access.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use wavelens_machine::text::{number, words};
use wavelens_machine::{Action, Descriptor, Operand, Register, RegisterSet, Traits, Unit};

use super::rows::Table;

const SHORTEST_RUN: usize = 4;
/// Where the offsets are not known to be adjacent, it takes more to call them a run.
const SHORTEST_LOOSE_RUN: usize = 8;
const WIDEST_NARROW_BYTES: u16 = 4;
/// A sum of more unknowns is taken as a new one.
const MOST_TERMS: usize = 8;

/// Narrow accesses of one kind, with no branch or barrier between them.
#[derive(Debug)]
pub(super) struct Run {
    pub rows: Vec<usize>,
    /// Whether each is known to lie just after another. If not, all that is known is that they have
    /// one base, and offsets that no load gave.
    pub is_adjacent: bool,
}

/// Unknowns, each with its factor.
type Terms = Vec<(u32, i64)>;

/// A sum of terms and a constant.
#[derive(Clone, Debug, Default)]
struct Value {
    terms: Terms,
    constant: i64,
}

impl Value {
    fn plus(mut self, other: Value) -> Value {
        self.terms.extend(other.terms);
        self.terms.sort_unstable();
        Value { constant: self.constant.wrapping_add(other.constant), ..self }
    }

    fn times(mut self, factor: i64) -> Value {
        self.terms.iter_mut().for_each(|term| term.1 = term.1.wrapping_mul(factor));
        Value { constant: self.constant.wrapping_mul(factor), ..self }
    }

    fn known(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }
}

/// The values of registers, along the rows that ran. A 64-bit value is that of its low half.
#[derive(Default)]
struct Values {
    of: FxHashMap<Register, Value>,
    unknowns: u32,
    /// The registers that depend on what a lane loaded.
    loaded: RegisterSet,
}

impl Values {
    fn get(&mut self, register: Register) -> Value {
        let unknown = || {
            self.unknowns += 1;
            Value { terms: vec![(self.unknowns, 1)], constant: 0 }
        };
        self.of.entry(register).or_insert_with(unknown).clone()
    }

    fn execute(&mut self, one: &Descriptor, text: &str) {
        let result = self.result(one, text).filter(|value| value.terms.len() <= MOST_TERMS);
        self.forget(one);
        self.of.extend(one.writes.first().map(|write| write.first).zip(result));
        let is_load = matches!(one.unit, Unit::VectorMemory | Unit::Lds);
        let mark = if is_load || self.is_loaded(one.sources()) {
            RegisterSet::insert
        } else {
            RegisterSet::remove
        };
        one.writes.iter().for_each(|write| mark(&mut self.loaded, *write));
        if one.is_opaque() {
            self.of.clear();
        }
    }

    fn forget(&mut self, one: &Descriptor) {
        one.writes
            .iter()
            .flat_map(|write| write.registers())
            .for_each(|it| _ = self.of.remove(&it));
    }

    fn is_loaded(&self, operands: impl Iterator<Item = Operand>) -> bool {
        let mut values = operands.filter(|operand| !operand.first.is_exec());
        values.any(|operand| self.loaded.shared_with(operand).is_some())
    }

    fn result(&mut self, one: &Descriptor, text: &str) -> Option<Value> {
        let is_plain = !one.has(Traits::DUAL | Traits::DPP | Traits::SDWA);
        let name = one.mnemonic.get(2..).filter(|_| is_plain)?;
        // A carry stands between the result and the sources.
        let results = 1 + usize::from(one.unit == Unit::Valu && name.contains("_co_"));
        let mut sources = words(text).skip(results);
        let mut next = || match sources.next()? {
            word if let Some(constant) = number(word) => {
                Some(Value { terms: Vec::new(), constant: (constant as i32).into() })
            }
            word => Some(self.get(Operand::parse(word)?.first)),
        };
        let power = |shift: Value| 1i64.checked_shl(shift.known()?.try_into().ok()?);
        match name {
            "mov_b32" | "mov_b64" | "movk_i32" => next(),
            // Compilers add with `or` only where no bits meet.
            "add_u32" | "add_i32" | "add_nc_u32" | "add_co_u32" | "add_co_i32" | "add_nc_u64"
            | "or_b32" => Some(next()?.plus(next()?)),
            "add3_u32" | "or3_b32" => Some(next()?.plus(next()?).plus(next()?)),
            "lshl_b32" | "lshl_b64" => Some(next()?.times(power(next()?)?)),
            "lshlrev_b32" | "lshlrev_b64" => {
                power(next()?).zip(next()).map(|(by, value)| value.times(by))
            }
            "lshl_add_u32" | "lshl_add_u64" | "lshl_or_b32" => {
                Some(next()?.times(power(next()?)?).plus(next()?))
            }
            "add_lshl_u32" => Some(next()?.plus(next()?).times(power(next()?)?)),
            _ => None,
        }
    }
}

/// The narrow accesses since the last branch or barrier, by their mnemonic and more.
#[derive(Default)]
struct Groups<'a> {
    /// By the unknown part of the address: each one's constant part, and its row.
    by_address: BTreeMap<(&'a str, Terms), BTreeMap<i64, usize>>,
    /// Those of vector memory that gather nothing, by their scalar base.
    by_base: BTreeMap<(&'a str, Terms), Vec<usize>>,
}

/// The runs of plain loads or stores of at most 32 bits, among the rows that ran.
pub(super) fn narrow_runs(table: &Table<'_>) -> Vec<Run> {
    let (mut values, mut open, mut runs) = (Values::default(), Groups::default(), Vec::new());
    let code = &table.program.code;
    for (row, ..) in table.rows() {
        let one = table.instruction(row);
        let is_first = code.machine.blocks()[code.machine.block_of(row)].instructions.start == row;
        let starts_loop =
            code.machine.loop_of(row).is_some_and(|nest| code.machine.loops()[nest].header == row);
        if one.action == Action::Barrier || is_first {
            close(table, std::mem::take(&mut open), &mut runs);
        }
        // What a loop changes is not known in its later iterations.
        let innermost = code
            .machine
            .loop_of(row)
            .filter(|_| starts_loop)
            .map(|nest| &code.machine.loops()[nest]);
        match innermost.filter(|each| each.nested.len() == 1) {
            Some(each) => each.span.clone().for_each(|row| values.forget(&code.machine[row])),
            None if starts_loop => values.of.clear(),
            None => {}
        }

        if is_narrow(one) {
            let start = Value { terms: Vec::new(), constant: one.offset_bytes.into() };
            let address = one.address().fold(start, |sum, part| sum.plus(values.get(part.first)));
            let same_base = open.by_address.entry((&one.mnemonic, address.terms)).or_default();
            let is_new = *same_base.entry(address.constant).or_insert(row) == row;
            if is_new && one.unit == Unit::VectorMemory && !values.is_loaded(one.address()) {
                let base = one.address().find(|part| !part.first.is_vector());
                let base = base.map(|base| values.get(base.first)).unwrap_or_default();
                open.by_base.entry((&one.mnemonic, base.terms)).or_default().push(row);
            }
        }
        values.execute(one, &code.listing.rows()[row].text);
    }
    close(table, open, &mut runs);
    runs
}

fn is_narrow(one: &Descriptor) -> bool {
    let is_plain =
        one.has(Traits::LOAD | Traits::STORE) && !one.has(Traits::INTO_LDS | Traits::SCRATCH);
    is_plain
        && one.unit != Unit::ScalarMemory
        && (1..=WIDEST_NARROW_BYTES).contains(&one.lane_bytes)
}

fn close(table: &Table<'_>, groups: Groups<'_>, runs: &mut Vec<Run>) {
    let first = runs.len();
    for accesses in groups.by_address.into_values() {
        let accesses: Vec<_> = accesses.into_iter().collect();
        let bytes = i64::from(table.instruction(accesses[0].1).lane_bytes);
        let adjacent = accesses.chunk_by(|one, next| next.0.wrapping_sub(one.0) == bytes);
        for run in adjacent.filter(|run| run.len() >= SHORTEST_RUN) {
            runs.push(Run { rows: run.iter().map(|access| access.1).collect(), is_adjacent: true });
        }
    }
    let taken: FxHashSet<_> = runs[first..].iter().flat_map(|run| run.rows.clone()).collect();
    for mut rows in groups.by_base.into_values() {
        rows.retain(|row| !taken.contains(row));
        runs.extend((rows.len() >= SHORTEST_LOOSE_RUN).then_some(Run { rows, is_adjacent: false }));
    }
}
