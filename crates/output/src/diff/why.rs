//! Why a build is faster or slower, in a sentence or two.

use wavelens_analysis::diff::{Figures, KernelDiff, MismatchKind, MixChange, PartChange};
use wavelens_analysis::explain::BoundKind;

use crate::explain::verdict::significant;
use crate::explain::words::whole;
use crate::text::{count, percent};

/// Nothing that changed by a smaller share is named.
const LEAST_SHARE: f64 = 0.01;
const LEAST_MIX_SHARE: f64 = 0.1;
/// A unit that runs fewer of the instructions is not named.
const LEAST_UNIT_SHARE: f64 = 0.03;
const UNITS_NAMED: usize = 2;
/// The same launch gives an engine a few workgroups more or less.
const LEAST_LAUNCH_FACTOR: f64 = 1.25;

/// Where the time moved, then what changed in the code. `None` if nothing did.
pub(crate) fn why(kernel: &KernelDiff) -> Option<String> {
    let figures = [&kernel.a.figures, &kernel.b.figures];
    let time = [bound(figures), iteration(kernel), activity(kernel)];
    let code =
        [matrix_instruction(&kernel.mix), launch(kernel), units(&kernel.mix), resources(figures)];
    let sentences: Vec<_> = [sentence(time), sentence(code)].into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

fn sentence<const N: usize>(clauses: [Option<String>; N]) -> Option<String> {
    let text = clauses.into_iter().flatten().collect::<Vec<_>>().join("; ");
    let (first, rest) = text.split_at_checked(1)?;
    Some(format!("{}{rest}.", first.to_uppercase()))
}

fn bound([a, b]: [&Figures; 2]) -> Option<String> {
    let [a, b] = [a, b].map(|side| side.bound.filter(|kind| *kind != BoundKind::Unknown));
    let (a, b) = a.zip(b).filter(|(a, b)| a != b)?;
    Some(format!("the bound moved from {} to {}", a.label(), b.label()))
}

fn iteration(kernel: &KernelDiff) -> Option<String> {
    let (a, b) = (&kernel.a.figures, &kernel.b.figures);
    let (before, after) = a.cycles_per_iteration.zip(b.cycles_per_iteration)?;
    let work = kernel.iteration_work_factor().map(|it| format!(" for {} the work", times(it)));
    let efficiency = a.matrix_efficiency.zip(b.matrix_efficiency).map(|(a, b)| {
        format!(", and the matrix unit from {:.1}% to {:.1}% busy", 100.0 * a, 100.0 * b)
    });
    (work.is_some() || (after - before).abs() >= LEAST_SHARE * before).then(|| {
        let [before, after] = [before, after].map(whole);
        let [work, efficiency] = [work, efficiency].map(Option::unwrap_or_default);
        format!(
            "an iteration of the main loop went from {before} to {after} cycles{work}{efficiency}"
        )
    })
}

/// `2.00 times`, or `50.0% of`.
pub(super) fn times(factor: f64) -> String {
    if factor > 1.0 { significant(factor) + " times" } else { percent(factor) + " of" }
}

/// The activity that moved most in the verdict's direction. A wave may do other work in B, so each
/// side's activities are taken as shares of its verdict's figure.
fn activity(KernelDiff { parts, verdict, .. }: &KernelDiff) -> Option<String> {
    let a_life: f64 = parts.iter().map(|part| part.change.a_cycles).sum();
    let b_life: f64 = parts.iter().map(|part| part.change.b_cycles).sum();
    let moved = |PartChange { change, .. }: &PartChange| {
        let [a, b] = [change.a_cycles / a_life, change.b_cycles / b_life];
        (b * (1.0 + verdict.change_share) - a) * verdict.change_share.signum()
    };
    let most = parts.iter().max_by(|one, other| moved(one).total_cmp(&moved(other)))?;
    (verdict.is_significant() && moved(most) >= LEAST_SHARE).then(|| {
        let way = if verdict.change_share > 0.0 { "rise" } else { "fall" };
        let (label, size) = (most.activity.label(), 100.0 * moved(most));
        format!("the largest {way} is in {label}, by {size:.0}% of A's time")
    })
}

fn matrix_instruction(mix: &[MixChange]) -> Option<String> {
    let commonest = |count: fn(&MixChange) -> f64| {
        let ran = mix.iter().filter(|each| each.mnemonic.is_some() && count(each) > 0.0);
        let most = ran.max_by(|one, other| count(one).total_cmp(&count(other)));
        most.and_then(|most| most.mnemonic.as_deref())
    };
    match (commonest(|each| each.a_count), commonest(|each| each.b_count)) {
        (Some(a), Some(b)) if a != b => Some(format!("the matrix instruction {a} became {b}")),
        (None, Some(b)) => Some(format!("only B uses the matrix unit, with {b}")),
        (Some(a), None) => Some(format!("only A uses the matrix unit, with {a}")),
        _ => None,
    }
}

fn units(mix: &[MixChange]) -> Option<String> {
    let all: f64 = mix.iter().map(|each| each.a_count.max(each.b_count)).sum();
    let size = |each: &MixChange| (each.b_count - each.a_count).abs();
    let matters = |each: &&MixChange| {
        each.mnemonic.is_none()
            && each.a_count.max(each.b_count) >= LEAST_UNIT_SHARE * all
            && size(each) >= LEAST_MIX_SHARE * each.a_count
    };
    // A side without code has no mix at all.
    let has_code = mix.iter().any(|it| it.a_count > 0.0) && mix.iter().any(|it| it.b_count > 0.0);
    let mut changed: Vec<_> = mix.iter().filter(matters).filter(|_| has_code).collect();
    changed.sort_by(|one, other| size(other).total_cmp(&size(one)));
    let words = |each: &&MixChange| match 100.0 * (each.b_count / each.a_count - 1.0) {
        f64::INFINITY => format!("new {} instructions", each.unit),
        more @ 0.0.. => format!("{more:.0}% more {} instructions", each.unit),
        fewer => format!("{:.0}% fewer {} instructions", -fewer, each.unit),
    };
    let named: Vec<_> = changed.iter().take(UNITS_NAMED).map(words).collect();
    (!named.is_empty()).then(|| format!("B runs {}", named.join(" and ")))
}

fn launch(KernelDiff { a, b, mismatches, .. }: &KernelDiff) -> Option<String> {
    let (a, b) = a.figures.waves_per_engine.zip(b.figures.waves_per_engine)?;
    let is_same_gpu = mismatches.iter().all(|each| each.kind != MismatchKind::Gpu);
    (is_same_gpu && a.max(b) >= LEAST_LAUNCH_FACTOR * a.min(b))
        .then(|| format!("the waves of an engine went from {} to {}", whole(a), whole(b)))
}

fn resources([a, b]: [&Figures; 2]) -> Option<String> {
    let all = [
        ("VGPRs", a.vgprs, b.vgprs),
        ("bytes of LDS", a.lds_bytes, b.lds_bytes),
        ("waves on a SIMD", a.waves_per_simd, b.waves_per_simd),
    ];
    let changed = all.into_iter().filter_map(|(what, a, b)| {
        let (a, b) = a.zip(b).filter(|(a, b)| a != b)?;
        Some(format!("{what} went from {} to {}", count(a.into()), count(b.into())))
    });
    changed.reduce(|all, next| format!("{all}, {}", next.replace(" went", "")))
}
