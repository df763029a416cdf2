//! What bounds a kernel, the work that it does, and what would change its time.

use std::io;

use wavelens_analysis::explain::{Bound, BoundKind, Gain, KernelExplanation, WhatIf, Work};

use super::words::whole;
use crate::Page;
use crate::text::{count, percent};

pub(super) fn write(page: &mut Page<'_>, kernel: &KernelExplanation) -> io::Result<()> {
    let Some(bound) = &kernel.bound else { return Ok(()) };
    page.heading(&headline(kernel, bound))?;
    page.paragraph(&format!("{}{}", bound.reason, distance(bound).unwrap_or_default()))?;
    if let Some(work) = kernel.work.as_ref().and_then(work) {
        page.paragraph(&work)?;
    }
    let (asked, usual): (Vec<_>, Vec<_>) =
        kernel.what_if.iter().partition(|each| each.name == "edit");
    if !usual.is_empty() {
        page.paragraph(&format!(
            "What if: {}.",
            usual.into_iter().map(what_if).collect::<Vec<_>>().join("; ")
        ))?;
    }
    asked
        .into_iter()
        .try_for_each(|each| page.heading(&format!("Your edit: {}", what_if(each))))?;
    if kernel.model.as_ref().is_some_and(|model| !model.is_calibrated) {
        page.remark(
            "note: the timing model is uncalibrated for this GPU, so floors and gains are rough.",
        )?;
    }
    Ok(())
}

pub(crate) fn headline(kernel: &KernelExplanation, bound: &Bound) -> String {
    let time = kernel.elapsed.as_ref().map(|elapsed| {
        let clock = elapsed.microseconds.map(|time| format!(" ({} µs)", significant(time)));
        let doubt = elapsed.doubt.map(|doubt| format!(", though {}", doubt.reason()));
        format!(
            "{} cycles{}{}. ",
            count(elapsed.cycles),
            clock.unwrap_or_default(),
            doubt.unwrap_or_default()
        )
    });
    let verdict = match bound.kind {
        BoundKind::Unknown => "What bounds it is unknown".into(),
        kind if bound.is_at_floor => format!("At its floor: bound by {}", kind.label()),
        kind => format!("Bound by {}", kind.label()),
    };
    format!("{}{verdict}.", time.unwrap_or_default())
}

pub(crate) fn piece(loop_number: Option<u32>) -> String {
    loop_number.map_or("a wave".into(), |number| format!("an iteration of loop {number}"))
}

fn distance(bound: &Bound) -> Option<String> {
    let (measured, floor) =
        (bound.measured_cycles?, bound.floor_cycles.filter(|floor| *floor > 0.0)?);
    let only_less_work =
        if bound.is_at_floor { " Only less of that work can make it faster." } else { "" };
    Some(format!(
        " At {} cycles, {} is {:.2} times its floor of {} ({}).{only_less_work}",
        whole(measured),
        piece(bound.loop_number),
        measured / floor,
        whole(floor),
        bound.floor?
    ))
}

pub(crate) fn work(work: &Work) -> Option<String> {
    let rate = |rate: Option<f64>, unit| rate.map(|rate| format!("{}{unit}/s", scaled(rate)));
    let of_peak = |share: f64, whose| format!("{} of {whose} peak", percent(share));
    let clause = |amount: f64, what: &str, rates: Vec<Option<String>>| {
        let rates = rates.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let rates = if rates.is_empty() { rates } else { format!(" ({rates})") };
        (amount > 0.0).then(|| format!("{} {what}{rates}", whole(amount)))
    };
    let has_matrix = work.matrix_operations > 0.0;
    let operations = rate(work.operations_per_second, "op");
    let clauses = [
        clause(
            work.memory_bytes,
            "B to and from caches or memory",
            vec![
                rate(work.memory_bytes_per_second, "B"),
                work.memory_peak_share.map(|share| of_peak(share, "DRAM's")),
                work.memory_peak_share
                    .filter(|share| *share > 1.0)
                    .map(|_| "so caches serve it".into()),
            ],
        ),
        clause(work.lds_bytes, "B of LDS", vec![Some(of_peak(work.lds_peak_share, "its"))]),
        clause(
            work.matrix_operations,
            "matrix operations",
            vec![operations.clone(), Some(of_peak(work.matrix_peak_share, "the unit's"))],
        ),
        clause(
            work.valu_operations,
            "VALU operations",
            vec![operations.filter(|_| !has_matrix), Some(of_peak(work.valu_peak_share, "its"))],
        ),
    ];
    let clauses: Vec<_> = clauses.into_iter().flatten().collect();
    let in_flight = work.bytes_in_flight.filter(|bytes| *bytes >= 1.0).map(|bytes| {
        let none = work.cycles_with_none_in_flight.map(whole);
        let none = none.map(|cycles| format!(", and a wave none for {cycles} cycles"));
        format!(" A compute unit has {}B in flight{}.", scaled(bytes), none.unwrap_or_default())
    });
    let clock = if work.assumes_peak_clock { ", with rates at the peak clock" } else { "" };
    (!clauses.is_empty()).then(|| {
        format!(
            "Work of {}{clock}: {}.{}",
            piece(work.loop_number),
            clauses.join(", "),
            in_flight.unwrap_or_default()
        )
    })
}

fn what_if(each: &WhatIf) -> String {
    match (&each.predicted_gain_share, &each.refusal) {
        (Some(share), _) => format!("{}: {}", each.change, gain(share)),
        (None, refusal) => {
            format!("{}: refused, since {}", each.change, refusal.as_deref().unwrap_or_default())
        }
    }
}

/// `gains 8% to 14%`.
pub(crate) fn gain(gain: &Gain) -> String {
    match [gain.low, gain.high].map(|share| (100.0 * share).round() as i64) {
        [_, 0] => "gains nothing".into(),
        [_, high @ ..0] => format!("loses {}%", -high),
        [..=0, high] => format!("gains up to {high}%"),
        [low, high] if low == high => format!("gains {high}%"),
        [low, high] => format!("gains {low}% to {high}%"),
    }
}

/// Three digits, and the prefix of their unit.
pub(crate) fn scaled(value: f64) -> String {
    let thousands = (value.max(1.0).log10() / 3.0).floor().min(5.0);
    format!(
        "{} {}",
        significant(value / 1000f64.powf(thousands)),
        ["", "k", "M", "G", "T", "P"][thousands as usize]
    )
}

pub(crate) fn significant(value: f64) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$}")
}
