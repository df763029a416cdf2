//! Parts of an explanation in a few words.

use wavelens_analysis::explain::{
    Activity, Barrier, CounterCheck, Finding, KernelExplanation, Occupancy, Part, Pipes, Site,
    Spread, Wait, WaveName,
};

use crate::text::{self, count, counted, percent};

pub(crate) fn whole(cycles: f64) -> String {
    count(cycles.round() as u64)
}

/// `part / whole` for a mean, and 0 of nothing.
pub(crate) fn each(total: u64, hits: u64) -> f64 {
    total as f64 / hits.max(1) as f64
}

pub(crate) fn address(site: &Site) -> String {
    format!("{:#x}", site.address)
}

/// `gemm.cpp:82 > gemm.cpp:26, loop 1`.
pub(crate) fn place(site: &Site, with_line: bool) -> String {
    let line = Some(text::place(&site.source)).filter(|line| with_line && !line.is_empty());
    let parts = [line, site.in_loop.map(|number| format!("loop {number}"))];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// `global_load_dword 0x1a40`.
pub(super) fn named(site: &Site) -> String {
    format!("{} {}", site.instruction.split(' ').next().unwrap_or_default(), address(site))
}

/// `2,410 ± 80 (2,300 to 3,104)`.
pub(super) fn spread(all: &Spread) -> String {
    if all.min == all.max {
        return count(all.min);
    }
    format!(
        "{} ± {} ({} to {})",
        whole(all.mean),
        whole(all.std_dev),
        count(all.min),
        count(all.max)
    )
}

pub(crate) fn wave(name: &WaveName) -> String {
    format!("wave {} (engine {}, SIMD {}, slot {})", name.id, name.engine, name.simd, name.slot)
}

/// The parts, largest first, as shares of their sum. The smallest are added up.
pub(super) fn parts(parts: &[Part]) -> String {
    const LEAST_SHARE: f64 = 0.01;
    let total = parts.iter().map(|part| part.cycles).fold(0, u64::saturating_add);
    let (mut large, small): (Vec<&Part>, Vec<_>) =
        parts.iter().partition(|part| each(part.cycles, total) >= LEAST_SHARE);
    large.sort_by_key(|part| std::cmp::Reverse(part.cycles));
    let share = |cycles| percent(each(cycles, total));
    let named = large.iter().map(|part| {
        let exposed = part.exposed_cycles.map(|cycles| format!(" ({})", share(cycles)));
        format!("{} {}{}", part.activity.label(), share(part.cycles), exposed.unwrap_or_default())
    });
    let rest = (!small.is_empty())
        .then(|| format!("the rest {}", share(small.iter().map(|part| part.cycles).sum())));
    named.chain(rest).collect::<Vec<_>>().join(", ")
}

/// How much time nothing hides, leaving out the issue itself, which a lone wave always exposes.
pub(super) fn headline(kernel: &KernelExplanation) -> Option<String> {
    let share = |cycles| percent(kernel.share(cycles));
    let (issue, others): (Vec<&Part>, Vec<_>) =
        kernel.parts.iter().partition(|it| it.activity == Activity::Issue);
    let most = others
        .into_iter()
        .max_by_key(|part| part.exposed_cycles)
        .filter(|it| it.exposed_cycles > Some(0));
    let most = most.and_then(|it| {
        Some(format!(", above all {} ({})", it.activity.label(), share(it.exposed_cycles?)))
    });
    Some(format!(
        "They issue for {} of their time, and are held up with nothing to hide it for {}{}.",
        share(issue.first().map_or(0, |part| part.cycles)),
        share(kernel.exposed_wait_cycles?),
        most.unwrap_or_default(),
    ))
}

/// What exit time is, where there is much of it.
pub(super) fn exit(kernel: &KernelExplanation) -> Option<String> {
    const LEAST_SHARE: f64 = 0.05;
    let exit = kernel.exit.as_ref().filter(|exit| kernel.share(exit.cycles) >= LEAST_SHARE)?;
    let cause = match exit.stores.first() {
        Some(last) => {
            format!("until memory has acknowledged its stores, the last being {}", named(last))
        }
        None => "although it has no store in flight: that is what ending a wave takes".to_owned(),
    };
    Some(format!(
        "Exit: after its last instruction a wave keeps its slot for {} cycles, {cause}.",
        whole(exit.mean_cycles)
    ))
}

pub(crate) fn suspicion(finding: &Finding) -> Option<String> {
    let cause = finding.suspicion?.cause;
    Some(match finding.counter_check.as_ref()? {
        CounterCheck::Confirmed { evidence, .. } => {
            format!("The counters confirm the suspicion ({cause}): {evidence}.")
        }
        CounterCheck::RuledOut { evidence, .. } => {
            format!("The counters rule out the suspicion ({cause}): only {evidence}.")
        }
        CounterCheck::NotCollected { command } => {
            format!(
                "Suspicion, which a trace cannot prove: {cause}. Give --counters the file of: {command}"
            )
        }
        _ => return None,
    })
}

pub(super) fn pipes(pipes: &Pipes) -> String {
    let valu = percent(pipes.valu);
    let all = [
        (pipes.matrix > 0.0).then(|| format!("matrix {}", percent(pipes.matrix))),
        Some(if pipes.matrix > 0.0 {
            format!(
                "VALU {valu} ({} with what matrix instructions hold)",
                percent(pipes.valu_with_matrix)
            )
        } else {
            format!("VALU {valu}")
        }),
        pipes.memory.map(|memory| format!("memory {}", percent(memory))),
        Some(format!("scalar {}", percent(pipes.scalar))),
    ];
    all.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

/// The operation that a wait is charged to most, and for a joint wait the counter.
pub(super) fn waited_for(wait: &Wait) -> String {
    let counter = wait.counter_that_mattered.filter(|_| wait.is_joint);
    let counter = counter.map(|counter| format!("{}: ", counter.name())).unwrap_or_default();
    let Some(first) = wait.operations.first() else { return String::new() };
    let others = wait.operations.iter().skip(1).filter(|other| other.charged_cycles > 0).count();
    let others = if others > 0 { format!(" +{others}") } else { String::new() };
    let guess = if wait.is_estimate { " (estimate)" } else { "" };
    format!("{counter}{}{others}{guess}", named(&first.site))
}

/// The SIMD whose wave was last most often.
pub(crate) fn last_simd(barrier: &Barrier) -> String {
    let most = (0..).zip(barrier.last_by_simd).max_by_key(|(simd, times)| (*times, -simd));
    let most = most.filter(|(_, times)| *times > 0);
    most.map(|(simd, times): (i32, _)| format!("SIMD {simd}, {times} of {}", barrier.meetings))
        .unwrap_or_default()
}

/// Where the last wave lost most.
pub(super) fn held_by(barrier: &Barrier) -> String {
    match (barrier.held_by.first(), barrier.mean_late_start_cycles) {
        (first, Some(late)) if late > first.map_or(0.0, |first| first.cycles as f64) => {
            format!("+{} from setting out later", whole(late))
        }
        (Some(first), _) => format!("+{} on {}", count(first.cycles), named(&first.site)),
        _ => String::new(),
    }
}

pub(super) fn occupancy(
    Occupancy { achieved, possible, limited_by, .. }: &Occupancy,
) -> Option<String> {
    let reached = achieved.map(|all| {
        format!(
            "{} on a SIMD at most, {:.1} on average",
            counted(all.peak_waves_per_simd.into(), "wave"),
            all.mean_waves_per_simd
        )
    });
    let allowed = possible.as_ref().map(|all| {
        let limits = all
            .limits
            .iter()
            .filter(|limit| limit.used.is_some() && limit.waves_per_simd <= all.slots.into());
        let limits = limits
            .map(|limit| format!("{} allow {}", limit.resource.label(), limit.waves_per_simd));
        let limits: Vec<_> = limits.chain([format!("{} slots", all.slots)]).collect();
        let bound = if all.is_upper_bound { "at most " } else { "" };
        format!(
            "{bound}{} possible ({})",
            all.waves_per_simd,
            limits.join(", ").replace("LDS allow", "LDS allows")
        )
    });
    let names: Vec<_> = limited_by.iter().map(|resource| resource.label()).collect();
    let limit = (!names.is_empty()).then(|| format!("limited by {}", names.join(" and ")));
    let empty = achieved.filter(|all| all.launches <= 1).map(|all| {
        let units = counted(all.available_compute_units, "compute unit");
        let some = (all.compute_units < all.available_compute_units)
            .then(|| format!("{} of the ", all.compute_units));
        let (units, engines) =
            (some.unwrap_or_default() + &units, counted(all.engines, "traced engine"));
        format!(
            "ran on {units} of {engines}, which lay empty for {} of the time",
            percent(all.empty_share)
        )
    });
    let all: Vec<_> = [reached, allowed, limit, empty].into_iter().flatten().collect();
    (!all.is_empty()).then(|| all.join("; "))
}
