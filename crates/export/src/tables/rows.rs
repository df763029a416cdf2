//! Fills the tables. Cells are in the order of [`Table::fields`].

use std::io;

use wavelens_analysis::decode::{Instruction, Pc, Record};
use wavelens_analysis::explain::account::{Account, Reader};
use wavelens_analysis::{Cost, Dispatch, ListedWave, Profile, RowId};

use super::batch::{Cell, number, optional, text};
use super::{Batch, Table, TakeFull};
use crate::kernels;
use crate::pass::{self, Sink};

/// A larger batch would fall out of the processor's cache before it is taken.
const BATCH_ROWS: usize = 1 << 11;

pub(super) struct Rows<'a> {
    profile: &'a Profile,
    /// For the tables that need a wave's loops or waits.
    reader: Option<Reader<'a>>,
    /// By table; `None` for one that is not wanted.
    batches: Vec<Option<Batch>>,
    take: &'a mut TakeFull<'a>,
    engine: u32,
    wave_id: u32,
}

impl<'a> Rows<'a> {
    pub(super) fn new(
        profile: &'a Profile,
        reader: Option<Reader<'a>>,
        wanted: &[Table],
        take: &'a mut TakeFull<'a>,
    ) -> Rows<'a> {
        let batch = |table: &Table| wanted.contains(table).then(|| Batch::new(*table));
        let batches = Table::ALL.iter().map(batch).collect();
        Rows { profile, reader, batches, take, engine: 0, wave_id: 0 }
    }

    pub(super) fn read(mut self, dispatch: &Dispatch) -> io::Result<()> {
        self.dispatch(dispatch)?;
        if self.wants(Table::Listing) {
            self.listing()?;
        }
        if self.reader.is_some() || self.wants(Table::Waves) || self.wants(Table::Occupancy) {
            for engine in dispatch.engines() {
                self.engine = engine.number;
                self = pass::read(dispatch, engine, self)?;
            }
        }
        self.batches.iter_mut().flatten().filter(|batch| batch.rows() > 0).try_for_each(self.take)
    }

    fn wants(&self, table: Table) -> bool {
        self.batches[table as usize].is_some()
    }

    fn push<const N: usize>(&mut self, table: Table, row: [Cell<'_>; N]) -> io::Result<()> {
        let Some(batch) = &mut self.batches[table as usize] else { return Ok(()) };
        batch.push(row);
        self.take_if_full(table)
    }

    fn take_if_full(&mut self, table: Table) -> io::Result<()> {
        if let Some(batch) =
            self.batches[table as usize].as_mut().filter(|it| it.rows() == BATCH_ROWS)
        {
            (self.take)(batch)?;
            batch.clear();
        }
        Ok(())
    }

    fn kernel(&self, entry: Pc) -> Cell<'a> {
        Cell::Text(kernels::name(self.profile, entry).map(|name| &**name))
    }

    fn dispatch(&mut self, dispatch: &Dispatch) -> io::Result<()> {
        let health = &self.profile.health;
        let issues: Vec<_> = health.issues().iter().map(ToString::to_string).collect();
        let (issues, timing) = (issues.join("\n"), dispatch.timing().map(|it| it.to_string()));
        let row = [
            optional(dispatch.agent()),
            Cell::Text(dispatch.gpu()),
            optional(dispatch.gfxip()),
            Cell::Text(timing.as_deref()),
            number(health.is_partial()),
            text(&issues),
        ];
        self.push(Table::Dispatches, row)
    }

    fn listing(&mut self) -> io::Result<()> {
        let Profile { listing, kernels, has_stall_and_idle, .. } = self.profile;
        let costs = self.profile.row_costs(kernels);
        for (index, (code, cost)) in listing.rows().iter().zip(costs).enumerate() {
            let (source, frame) = (code.source.to_string(), code.source.line());
            let row = [
                number(index),
                number(code.pc.code_object.cast_signed()),
                number(code.pc.address.cast_signed()),
                Cell::Text(listing.symbol_of(RowId::new(index)).map(|symbol| &**symbol.name())),
                text(&code.text),
                Cell::Text(Some(&*source).filter(|source| !source.is_empty())),
                Cell::Text(frame.map(|frame| &*frame.file)),
                optional(frame.and_then(|frame| frame.line)),
                number(cost.hits),
                number(cost.latency),
                optional(has_stall_and_idle.then_some(cost.stall)),
                optional(has_stall_and_idle.then_some(cost.idle)),
            ];
            self.push(Table::Listing, row)?;
        }
        Ok(())
    }

    fn instructions(&mut self, wave: &ListedWave<'_>, account: &Account) -> io::Result<()> {
        let (mut costs, mut runs) = (Cost::of_each(wave), account.innermost().peekable());
        let (mut first, mut categories) = (0, [None; 256]);
        while let Some(batch) =
            self.batches[Table::Instructions as usize].as_mut().filter(|_| first < wave.rows.len())
        {
            let steps = first..wave.rows.len().min(first + BATCH_ROWS - batch.rows());
            let (instructions, rows) =
                (&wave.instructions[steps.clone()], &wave.rows[steps.clone()]);
            let [wave_id, step, row_id, category, cycle, latency, stall, idle, in_loop, iteration] =
                &mut batch.columns[..]
            else {
                unreachable!("these are the table's fields")
            };
            wave_id.repeat(Some(self.wave_id), steps.len());
            step.values.extend(steps.clone().map(|step| step as i64));
            let number = |row: &Option<RowId>| row.map(|row| row.index() as i64);
            // With no early exit and no branch, both are vector code.
            match rows.iter().fold(false, |any, row| any | row.is_none()) {
                true => rows.iter().for_each(|row| row_id.push(number(row))),
                false => row_id.values.extend(rows.iter().map(|row| number(row).unwrap_or(0))),
            }
            let mut names = std::mem::take(&mut category.values);
            names.extend(instructions.iter().map(Instruction::category).map(|kind| {
                *categories[kind as usize].get_or_insert_with(|| category.index_of(kind.name()))
            }));
            category.values = names;
            cycle.values.extend(instructions.iter().map(|it| it.time));
            let [latency, stall, idle] = [latency, stall, idle].map(|it| it.grow(steps.len()));
            for (((latency, stall), idle), cost) in
                latency.iter_mut().zip(stall).zip(idle).zip(&mut costs)
            {
                [*latency, *stall, *idle] =
                    [cost.latency, cost.stall, cost.idle].map(u64::cast_signed);
            }
            while let Some((run, inside)) = runs.peek().filter(|_| first < steps.end) {
                let part = first..run.end.min(steps.end);
                in_loop.repeat(inside.map(|it| it.loop_number), part.len());
                iteration.repeat(inside.map(|it| it.index), part.len());
                first = part.end;
                runs.next_if(|(run, _)| run.end == first);
            }
            first = steps.end;
            self.take_if_full(Table::Instructions)?;
        }
        Ok(())
    }

    fn waits(&mut self, wave: &ListedWave<'_>, account: &Account) -> io::Result<()> {
        let row_id = |step: u32| optional(wave.rows[step as usize].map(RowId::index));
        for wait in &account.waits {
            for step in &wait.retired {
                let row = [
                    number(self.wave_id),
                    number(*step),
                    row_id(*step),
                    number(wait.instruction),
                    row_id(wait.instruction),
                    number(wait.cycles),
                    number(wait.charged.contains(step)),
                    number(wait.is_estimate),
                ];
                self.push(Table::Waits, row)?;
            }
        }
        Ok(())
    }
}

impl Sink for Rows<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) -> io::Result<()> {
        let row = [
            number(self.wave_id),
            number(self.engine),
            number(wave.place.cu),
            number(wave.place.simd),
            number(wave.place.slot),
            self.kernel(wave.entry),
            number(wave.begin),
            number(wave.end),
            number(wave.complete),
            number(wave.instructions.len()),
        ];
        self.push(Table::Waves, row)?;
        if let Some(account) = self.reader.as_mut().map(|reader| reader.read(wave)) {
            self.instructions(wave, &account)?;
            self.waits(wave, &account)?;
            if let Some(reader) = &mut self.reader {
                reader.reuse(account);
            }
        }
        self.wave_id += 1;
        Ok(())
    }

    fn record(&mut self, record: Record<'_>) -> io::Result<()> {
        let Record::Occupancy(changes) = record else { return Ok(()) };
        changes.iter().try_for_each(|change| {
            let row = [
                number(self.engine),
                number(change.place.cu),
                number(change.place.simd),
                number(change.place.slot),
                self.kernel(change.entry),
                number(change.time),
                number(change.start),
            ];
            self.push(Table::Occupancy, row)
        })
    }
}
