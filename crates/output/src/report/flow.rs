//! What links the rows of a listing: loops, waits, barriers and registers.

use std::cmp::Reverse;

use wavelens_analysis::decode::Pc;
use wavelens_analysis::explain::timeline::{self, Timeline};
use wavelens_analysis::explain::{self, Explanation, KernelExplanation};
use wavelens_analysis::{Dispatch, Listing};

use super::data::page_data;
use super::explanation::matrix_efficiency;
use crate::explain::words::{self, whole};
use crate::text::{counted, mean, percent};

page_data! {
    pub(super) struct Flow {
        /// Costliest first.
        loops: Vec<Loop>,
        waits: Vec<Wait>,
        barriers: Vec<Barrier>,
        /// Each a consumer, a producer, their registers, and whether the value goes around a loop.
        handovers: Vec<(usize, usize, String, bool)>,
    }

    struct Loop {
        kernel: usize,
        number: u32,
        name: String,
        summary: String,
        /// The row at which each iteration starts.
        header: usize,
        first: usize,
        last: usize,
        depth: usize,
    }

    struct Wait {
        row: usize,
        /// Whether, for most cycles, several operations could have ended it.
        is_estimate: bool,
        /// All that it proved finished, the most charged first.
        sources: Vec<Awaited>,
    }

    struct Awaited {
        row: usize,
        /// Of the wait's cycles.
        charged_share: f64,
    }

    struct Barrier {
        row: usize,
        /// Which SIMD came last most often.
        mostly_last: String,
        /// The wave that was latest of all: its id, its cycle on its engine's clock, and words.
        latest: Option<(u64, i64, String)>,
    }
}

pub(super) fn describe(
    dispatch: &Dispatch,
    explanation: &Explanation,
    timeline: &Timeline<'_>,
) -> Flow {
    let (profile, listing, kernels) =
        (dispatch.profile(), dispatch.listing(), &explanation.kernels);
    let costs = profile.row_costs(&profile.kernels);
    let handovers = timeline::handovers(timeline.code(), |row| costs[row].hits > 0).into_iter();
    let loops = kernels.iter().enumerate();
    let mut loops: Vec<_> =
        loops.flat_map(|kernel| kernel.1.loops.iter().map(move |each| (kernel, each))).collect();
    loops.sort_by_key(|(_, each)| Reverse(each.own_cycles));
    Flow {
        loops: loops.iter().map(|(kernel, each)| one_loop(listing, *kernel, each)).collect(),
        waits: kernels.iter().flat_map(|kernel| &kernel.waits).map(wait).collect(),
        barriers: kernels.iter().flat_map(|kernel| &kernel.barriers).map(barrier).collect(),
        handovers: handovers
            .map(|it| (it.consumer, it.producer, it.registers, it.is_carried))
            .collect(),
    }
}

fn one_loop(
    listing: &Listing,
    (number, kernel): (usize, &KernelExplanation),
    each: &explain::Loop,
) -> Loop {
    let [first, last] = each.addresses.map(|address| {
        listing.row_at(Pc::new(each.head.code_object, address)).unwrap_or(each.head.row).index()
    });
    let parents =
        std::iter::successors(each.parent, |number| kernel.numbered_loop(*number)?.parent);
    let summary = [
        Some(percent(kernel.share(each.cycles))),
        each.trips.map(|trips| format!("{} trips", mean(trips.mean).trim_end_matches(".0"))),
        Some(format!("{} cycles each", whole(each.mean_iteration_cycles))),
        matrix_efficiency(kernel, each).map(|share| format!("matrix unit {share} busy")),
    ];
    Loop {
        kernel: number,
        number: each.number,
        name: format!("Loop {}", each.number),
        summary: summary.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        header: each.head.row.index(),
        first,
        last,
        depth: parents.count(),
    }
}

fn wait(wait: &explain::Wait) -> Wait {
    let mut sources = Vec::<Awaited>::new();
    for operation in &wait.operations {
        let (row, share) =
            (operation.site.row.index(), words::each(operation.charged_cycles, wait.cycles));
        // A flat access is waited for on two counters.
        match sources.iter_mut().find(|known| known.row == row) {
            Some(known) => known.charged_share += share,
            None => sources.push(Awaited { row, charged_share: share }),
        }
    }
    Wait { row: wait.site.row.index(), is_estimate: wait.is_estimate, sources }
}

fn barrier(barrier: &explain::Barrier) -> Barrier {
    let latest = barrier.latest.map(|late| {
        let words =
            format!("{}, by {}", words::wave(&late.wave), counted(late.late_cycles, "cycle"));
        (late.wave.id, late.time, words)
    });
    Barrier { row: barrier.site.row.index(), mostly_last: words::last_simd(barrier), latest }
}
