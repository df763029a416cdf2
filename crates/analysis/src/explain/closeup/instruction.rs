//! One instruction: what it reads and writes, and where its values come from and go.

use std::collections::BTreeMap;

use serde::Serialize;
use wavelens_decode::Pc;
use wavelens_machine::{Counter, Operand, Reach, Register, RegisterSet, Unit};

use super::gaps::{Gaps, Meter};
use super::slack::Slack;
use super::{Mean, Waves};
use crate::explain::chain::{self, ChainOrigin};
use crate::explain::rows::Table;
use crate::explain::{Site, Wait, ratio};

/// One instruction in depth.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct InstructionDetail {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// Its executions.
    pub hits: u64,
    /// Its part of the waves' lives.
    pub cycles: u64,
    /// Where it is executed.
    pub unit: Unit,
    /// Whether it is understood. If not, it is taken to depend on everything.
    pub is_known: bool,
    /// The registers that it reads, such as `v[4:7]` and `exec`.
    pub reads: Vec<String>,
    /// Those that it writes.
    pub writes: Vec<String>,
    /// Those of its reads that can still hold what the wave started with.
    pub reads_from_launch: Vec<String>,
    /// The instructions whose results it reads, in order of address.
    pub producers: Vec<Related>,
    /// Those that read its results.
    pub consumers: Vec<Related>,
    /// The shortest way back to a load, or else to the launch, from its producer on.
    pub chain: Vec<Site>,
    /// Where that ends.
    pub chain_origin: ChainOrigin,
    /// For a memory operation, the wait that most often proves it finished.
    pub wait: Option<Related>,
    /// For a load, the consumer that comes first.
    pub first_use: Option<Related>,
    /// For a wait, each of its counters.
    pub loosest: Vec<LoosestWait>,
}

/// An instruction that has to do with another.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// The instruction.
    #[serde(flatten)]
    pub site: Site,
    /// The registers by which they are linked.
    pub registers: Vec<String>,
    /// Whether the value goes around a loop, to a later iteration.
    pub is_carried: bool,
    /// How often a wave was seen to hand the value on.
    pub times: u64,
    /// The time from the issue of the earlier to that of the later. For a wait, to its end.
    pub mean_cycles: Option<f64>,
}

/// How far a wait could be loosened on one counter, on the paths that the waves took.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct LoosestWait {
    /// The counter.
    pub counter: Counter,
    /// The count that it waits for.
    pub count: u32,
    /// The highest that the registers allow. `None` if no register needs the wait.
    pub loosest_count: Option<u32>,
    /// The operation that needs that count, and the instruction that touches its result.
    pub needed_by: Option<[Site; 2]>,
    /// Stores and loads into LDS that it covers. No register shows whether they need it.
    pub without_registers: Vec<Site>,
}

/// The instruction at `pc`, in any code object if that is 0, if the kernel has it or ran it.
pub(in crate::explain) fn of(
    table: &Table<'_>,
    waves: Waves<'_>,
    waits: &[Wait],
    pc: Pc,
) -> Option<InstructionDetail> {
    let (code, profile) =
        (&table.program.code.machine, &waves.dispatch.profile().kernels[waves.kernel]);
    let own = profile.symbol.iter().flat_map(|symbol| symbol.rows.clone());
    let mut rows = own.chain(profile.rows.iter().map(|(row, _)| row.index()));
    let row = rows.find(|row| {
        code.pc(*row).address == pc.address
            && [0, code.pc(*row).code_object].contains(&pc.code_object)
    })?;
    let (one, meter) = (&code[row], Meter::new(code, row));
    let gaps = waves.fold(Gaps::default, |gaps, wave| meter.add(gaps, wave));
    let gaps = gaps.into_iter().fold(Gaps::default(), Gaps::merge);

    let (producers, from_launch) = chain::producers(table, row);
    let ran = |row| table.slots.contains_key(&row);
    let results = one.writes.iter().flat_map(|write| write.registers());
    let consumers =
        results.flat_map(|it| code.consumers(row, it).into_iter().map(move |reach| (it, reach)));
    let consumers =
        related(table, consumers.filter(|(_, it)| ran(it.index) || !ran(row)), &gaps.consumers);
    let soonest = |a: &&Related, b: &&Related| {
        let cycles = |it: &Related| it.mean_cycles.unwrap_or(f64::INFINITY);
        cycles(a).total_cmp(&cycles(b)).then(a.is_carried.cmp(&b.is_carried))
    };
    let chain = chain::back_from(table, row);
    Some(InstructionDetail {
        site: table.site(row),
        hits: table.slot(row).hits,
        cycles: table.slot(row).all().cycles,
        unit: one.unit,
        is_known: one.is_known(),
        reads: names(&one.reads),
        writes: names(&one.writes),
        reads_from_launch: names(&from_launch.runs()),
        producers: related(table, producers.into_iter(), &gaps.producers),
        first_use: consumers.iter().min_by(soonest).filter(|_| one.access.is_some()).cloned(),
        consumers,
        chain: chain.rows.iter().map(|row| table.site(*row)).collect(),
        chain_origin: chain.origin,
        wait: wait_for(table, waits, row),
        loosest: one
            .limits()
            .iter()
            .flat_map(|all| all.each())
            .map(|limit| loosest(table, waves, row, limit))
            .collect(),
    })
}

fn names(operands: &[Operand]) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in operands.iter().map(Operand::to_string) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    names
}

fn related(
    table: &Table<'_>,
    links: impl Iterator<Item = (Register, Reach)>,
    gaps: &BTreeMap<usize, Mean>,
) -> Vec<Related> {
    let mut by_row = BTreeMap::<_, (RegisterSet, bool)>::new();
    for (register, reach) in links {
        let (registers, is_carried) =
            by_row.entry(reach.index).or_insert((RegisterSet::default(), true));
        registers.insert(register.into());
        *is_carried &= reach.is_carried;
    }
    let one = |(row, (registers, is_carried)): (usize, (RegisterSet, bool))| {
        let mean = gaps.get(&row).copied().unwrap_or_default();
        let registers = names(&registers.runs());
        Related {
            site: table.site(row),
            registers,
            is_carried,
            times: mean.count,
            mean_cycles: mean.value(),
        }
    };
    by_row.into_iter().map(one).collect()
}

fn wait_for(table: &Table<'_>, waits: &[Wait], row: usize) -> Option<Related> {
    let related = |wait: usize, times, mean_cycles| Related {
        site: table.site(wait),
        registers: names(&table.instruction(row).writes),
        is_carried: wait < row && table.loop_of(wait).is_some(),
        times,
        mean_cycles,
    };
    if table.has_waves {
        let all =
            waits.iter().flat_map(|wait| wait.operations.iter().map(move |each| (wait, each)));
        let (wait, each) =
            all.filter(|(_, each)| each.site.row.index() == row).max_by_key(|it| it.1.retired)?;
        return Some(related(
            wait.site.row.index(),
            each.retired,
            Some(each.mean_latency_bound_cycles),
        ));
    }
    let (queue, mut newer) = (table.instruction(row).access?.queue, 0);
    let mut later = likely_path(table, row).into_iter().skip_while(|other| *other != row).skip(1);
    let wait = later.find(|other| {
        let other = table.instruction(*other);
        newer += usize::from(
            queue.1 != wavelens_machine::Order::Any
                && other.access.is_some_and(|it| it.queue == queue),
        );
        other.limits().and_then(|limits| limits.get(queue.0)).is_some_and(|limit| limit <= newer)
    });
    Some(related(wait?, 0, None))
}

/// Totals have no paths. This is the rows that ran, with a few iterations of the loop of `row`.
fn likely_path(table: &Table<'_>, row: usize) -> Vec<usize> {
    const ITERATIONS: usize = 4;
    let code = &table.program.code.machine;
    let span = code.loop_of(row).map_or(row..row, |number| code.loops()[number].span.clone());
    let rare = |other: &usize| {
        span.contains(other) && ratio(table.slot(*other).hits, table.slot(row).hits) < 0.5
    };
    let ran = |rows: std::ops::Range<usize>| {
        table.slots.range(rows).map(|it| *it.0).filter(|it| !rare(it))
    };
    let body = (0..ITERATIONS).flat_map(|_| ran(span.clone()));
    ran(0..span.start).chain(body).chain(ran(span.end..code.instructions().len())).collect()
}

fn loosest(
    table: &Table<'_>,
    waves: Waves<'_>,
    wait: usize,
    (counter, count): (Counter, usize),
) -> LoosestWait {
    let code = &table.program.code.machine;
    let all = waves
        .fold(Slack::default, |slack, wave| slack.follow(code, wait, counter, wave.map(|it| it.0)));
    let mut slack = all.into_iter().fold(Slack::default(), Slack::merge);
    if !table.has_waves {
        slack.follow(code, wait, counter, likely_path(table, wait).into_iter().map(Some));
    }
    // Of a wait that never ran, nothing is known to allow more.
    let unseen = (table.slot(wait).hits == 0).then_some(count);
    LoosestWait {
        counter,
        count: count as u32,
        loosest_count: unseen.or(slack.tightest.map(|it| it.0.max(count))).map(|it| it as u32),
        needed_by: slack.tightest.map(|(_, rows)| rows.map(|row| table.site(row))),
        without_registers: slack.without_registers.iter().map(|row| table.site(*row)).collect(),
    }
}
