const _: () = {
    fn shape(it: &wavelens_analysis::diff::InstructionChange) {
        let wavelens_analysis::diff::InstructionChange { likeness, a, b, change, .. } = it;
        let _: &wavelens_analysis::diff::Likeness = likeness;
        let _: &Option<wavelens_analysis::explain::RowFigures> = a;
        let _: &Option<wavelens_analysis::explain::RowFigures> = b;
        let _: &wavelens_analysis::diff::Change = change;
    }
    fn traits()
    where
        wavelens_analysis::diff::InstructionChange:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Likeness) {
        match it {
            wavelens_analysis::diff::Likeness::Same {} => {}
            wavelens_analysis::diff::Likeness::Moved {} => {}
            wavelens_analysis::diff::Likeness::Changed {} => {}
            wavelens_analysis::diff::Likeness::Removed {} => {}
            wavelens_analysis::diff::Likeness::Added {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::diff::Likeness:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::FindingChange) {
        let wavelens_analysis::diff::FindingChange { a, b, change, .. } = it;
        let _: &Option<wavelens_analysis::explain::Finding> = a;
        let _: &Option<wavelens_analysis::explain::Finding> = b;
        let _: &wavelens_analysis::diff::Change = change;
    }
    fn traits()
    where
        wavelens_analysis::diff::FindingChange:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::LoopChange) {
        let wavelens_analysis::diff::LoopChange { a, b, change, .. } = it;
        let _: &Option<wavelens_analysis::explain::Loop> = a;
        let _: &Option<wavelens_analysis::explain::Loop> = b;
        let _: &wavelens_analysis::diff::Change = change;
    }
    fn traits()
    where
        wavelens_analysis::diff::LoopChange:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::PartChange) {
        let wavelens_analysis::diff::PartChange { activity, change, .. } = it;
        let _: &wavelens_analysis::explain::Activity = activity;
        let _: &wavelens_analysis::diff::Change = change;
    }
    fn traits()
    where
        wavelens_analysis::diff::PartChange:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::LineChange) {
        let wavelens_analysis::diff::LineChange { a, b, change, .. } = it;
        let _: &Option<wavelens_analysis::Frame> = a;
        let _: &Option<wavelens_analysis::Frame> = b;
        let _: &wavelens_analysis::diff::Change = change;
    }
    fn traits()
    where
        wavelens_analysis::diff::LineChange:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Mismatch) {
        let wavelens_analysis::diff::Mismatch { kind, message, .. } = it;
        let _: &wavelens_analysis::diff::MismatchKind = kind;
        let _: &String = message;
    }
    fn traits()
    where
        wavelens_analysis::diff::Mismatch:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::MismatchKind) {
        match it {
            wavelens_analysis::diff::MismatchKind::Gpu {} => {}
            wavelens_analysis::diff::MismatchKind::Timing {} => {}
            wavelens_analysis::diff::MismatchKind::Name {} => {}
            wavelens_analysis::diff::MismatchKind::Launch {} => {}
            wavelens_analysis::diff::MismatchKind::Occupancy {} => {}
            wavelens_analysis::diff::MismatchKind::Incomplete {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::diff::MismatchKind:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Run) {
        let wavelens_analysis::diff::Run { dispatch, gpu, gfxip, timing, kernel, .. } = it;
        let _: &Option<u64> = dispatch;
        let _: &Option<String> = gpu;
        let _: &Option<u32> = gfxip;
        let _: &Option<wavelens_decode::Timing> = timing;
        let _: &wavelens_analysis::explain::KernelExplanation = kernel;
    }
    fn call_all(a0: &wavelens_analysis::Capture) -> Vec<wavelens_analysis::diff::Run> {
        wavelens_analysis::diff::Run::all(a0)
    }
    fn call_of(a0: &wavelens_analysis::Dispatch) -> Vec<wavelens_analysis::diff::Run> {
        wavelens_analysis::diff::Run::of(a0)
    }
    fn traits()
    where
        wavelens_analysis::diff::Run: Send + Sync + Clone + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Basis) {
        match it {
            wavelens_analysis::diff::Basis::WaveCycles {} => {}
            wavelens_analysis::diff::Basis::SimdCycles {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::diff::Basis:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Side) {
        let wavelens_analysis::diff::Side {
            name,
            dispatches,
            median_dispatch,
            waves,
            cycles_per_wave,
            gpu,
            ..
        } = it;
        let _: &std::sync::Arc<str> = name;
        let _: &u64 = dispatches;
        let _: &Option<u64> = median_dispatch;
        let _: &u64 = waves;
        let _: &f64 = cycles_per_wave;
        let _: &Option<String> = gpu;
    }
    fn traits()
    where
        wavelens_analysis::diff::Side:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Verdict) {
        let wavelens_analysis::diff::Verdict { basis, change_share, noise_share, .. } = it;
        let _: &wavelens_analysis::diff::Basis = basis;
        let _: &f64 = change_share;
        let _: &Option<f64> = noise_share;
    }
    fn call_is_significant(a0: &wavelens_analysis::diff::Verdict) -> bool {
        wavelens_analysis::diff::Verdict::is_significant(a0)
    }
    fn call_is_slower_by_more_than(a0: &wavelens_analysis::diff::Verdict, a1: f64) -> bool {
        wavelens_analysis::diff::Verdict::is_slower_by_more_than(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::diff::Verdict:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Comparison) {
        let wavelens_analysis::diff::Comparison { kernels, only_in_a, only_in_b, .. } = it;
        let _: &Vec<wavelens_analysis::diff::KernelDiff> = kernels;
        let _: &Vec<std::sync::Arc<str>> = only_in_a;
        let _: &Vec<std::sync::Arc<str>> = only_in_b;
    }
    fn traits()
    where
        wavelens_analysis::diff::Comparison:
            Send + Sync + Clone + std::fmt::Debug + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::KernelDiff) {
        let wavelens_analysis::diff::KernelDiff {
            a,
            b,
            verdict,
            mismatches,
            findings,
            parts,
            loops,
            lines,
            instructions,
            ..
        } = it;
        let _: &wavelens_analysis::diff::Side = a;
        let _: &wavelens_analysis::diff::Side = b;
        let _: &wavelens_analysis::diff::Verdict = verdict;
        let _: &Vec<wavelens_analysis::diff::Mismatch> = mismatches;
        let _: &Vec<wavelens_analysis::diff::FindingChange> = findings;
        let _: &Vec<wavelens_analysis::diff::PartChange> = parts;
        let _: &Vec<wavelens_analysis::diff::LoopChange> = loops;
        let _: &Vec<wavelens_analysis::diff::LineChange> = lines;
        let _: &Vec<wavelens_analysis::diff::InstructionChange> = instructions;
    }
    fn traits()
    where
        wavelens_analysis::diff::KernelDiff:
            Send + Sync + Clone + std::fmt::Debug + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::diff::Change) {
        let wavelens_analysis::diff::Change { a_cycles, b_cycles, .. } = it;
        let _: &f64 = a_cycles;
        let _: &f64 = b_cycles;
    }
    fn call_cycles(a0: &wavelens_analysis::diff::Change) -> f64 {
        wavelens_analysis::diff::Change::cycles(a0)
    }
    fn traits()
    where
        wavelens_analysis::diff::Change:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn call_compare(
        a0: &[wavelens_analysis::diff::Run],
        a1: &[wavelens_analysis::diff::Run],
    ) -> wavelens_analysis::diff::Comparison {
        wavelens_analysis::diff::compare(a0, a1)
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Barrier) {
        let wavelens_analysis::explain::Barrier {
            site,
            arrivals,
            cycles,
            exposed_cycles,
            imbalance_cycles,
            meetings,
            last_by_simd,
            latest,
            held_by,
            mean_late_start_cycles,
            mean_late_cycles,
            ..
        } = it;
        let _: &wavelens_analysis::explain::Site = site;
        let _: &u64 = arrivals;
        let _: &u64 = cycles;
        let _: &Option<u64> = exposed_cycles;
        let _: &Option<u64> = imbalance_cycles;
        let _: &u64 = meetings;
        let _: &[u64; 4] = last_by_simd;
        let _: &Option<wavelens_analysis::explain::LateArrival> = latest;
        let _: &Vec<wavelens_analysis::explain::Blame> = held_by;
        let _: &Option<f64> = mean_late_start_cycles;
        let _: &Option<f64> = mean_late_cycles;
    }
    fn traits()
    where
        wavelens_analysis::explain::Barrier:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::LateArrival) {
        let wavelens_analysis::explain::LateArrival { wave, time, late_cycles, .. } = it;
        let _: &wavelens_analysis::explain::WaveName = wave;
        let _: &i64 = time;
        let _: &u64 = late_cycles;
    }
    fn traits()
    where
        wavelens_analysis::explain::LateArrival:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Caveat) {
        let wavelens_analysis::explain::Caveat { kind, message, .. } = it;
        let _: &wavelens_analysis::explain::CaveatKind = kind;
        let _: &String = message;
    }
    fn traits()
    where
        wavelens_analysis::explain::Caveat:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::CaveatKind) {
        match it {
            wavelens_analysis::explain::CaveatKind::LostData {} => {}
            wavelens_analysis::explain::CaveatKind::TotalsOnly {} => {}
            wavelens_analysis::explain::CaveatKind::NoCode {} => {}
            wavelens_analysis::explain::CaveatKind::SmallSample {} => {}
            wavelens_analysis::explain::CaveatKind::NoSourceLines {} => {}
            wavelens_analysis::explain::CaveatKind::CollapsedSourceLines {} => {}
            wavelens_analysis::explain::CaveatKind::LongWaves {} => {}
            wavelens_analysis::explain::CaveatKind::UnbalancedMarkers {} => {}
            wavelens_analysis::explain::CaveatKind::TooManyMarkers {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::explain::CaveatKind:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Activity) {
        match it {
            wavelens_analysis::explain::Activity::Issue {} => {}
            wavelens_analysis::explain::Activity::MatrixStall {} => {}
            wavelens_analysis::explain::Activity::ValuStall {} => {}
            wavelens_analysis::explain::Activity::MemoryStall {} => {}
            wavelens_analysis::explain::Activity::LdsStall {} => {}
            wavelens_analysis::explain::Activity::ScalarStall {} => {}
            wavelens_analysis::explain::Activity::OtherStall {} => {}
            wavelens_analysis::explain::Activity::Wait { 0: f0 } => {
                let _: &wavelens_analysis::explain::Counter = f0;
            }
            wavelens_analysis::explain::Activity::OtherWait {} => {}
            wavelens_analysis::explain::Activity::Barrier {} => {}
            wavelens_analysis::explain::Activity::Nop {} => {}
            wavelens_analysis::explain::Activity::Idle {} => {}
            wavelens_analysis::explain::Activity::Exit {} => {}
            _ => {}
        }
    }
    fn call_label(a0: wavelens_analysis::explain::Activity) -> String {
        wavelens_analysis::explain::Activity::label(a0)
    }
    fn traits()
    where
        wavelens_analysis::explain::Activity: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + serde::Serialize,
        String: From<wavelens_analysis::explain::Activity>,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Part) {
        let wavelens_analysis::explain::Part { activity, cycles, exposed_cycles, .. } = it;
        let _: &wavelens_analysis::explain::Activity = activity;
        let _: &u64 = cycles;
        let _: &Option<u64> = exposed_cycles;
    }
    fn traits()
    where
        wavelens_analysis::explain::Part:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Finding) {
        let wavelens_analysis::explain::Finding {
            rule,
            title,
            evidence,
            advice,
            suspicion,
            sites,
            cycles,
            exposed_cycles,
            max_gain_share,
            ..
        } = it;
        let _: &&'static str = rule;
        let _: &&'static str = title;
        let _: &String = evidence;
        let _: &String = advice;
        let _: &Option<wavelens_analysis::explain::Suspicion> = suspicion;
        let _: &Vec<wavelens_analysis::explain::Blame> = sites;
        let _: &u64 = cycles;
        let _: &Option<u64> = exposed_cycles;
        let _: &f64 = max_gain_share;
    }
    fn traits()
    where
        wavelens_analysis::explain::Finding:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Suspicion) {
        let wavelens_analysis::explain::Suspicion { cause, counters, .. } = it;
        let _: &&'static str = cause;
        let _: &&'static [&'static str] = counters;
    }
    fn traits()
    where
        wavelens_analysis::explain::Suspicion:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::AccessKind) {
        match it {
            wavelens_analysis::explain::AccessKind::Load {} => {}
            wavelens_analysis::explain::AccessKind::Store {} => {}
            wavelens_analysis::explain::AccessKind::Scalar {} => {}
            wavelens_analysis::explain::AccessKind::Lds {} => {}
            wavelens_analysis::explain::AccessKind::Other {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::explain::AccessKind: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Counter) {
        match it {
            wavelens_analysis::explain::Counter::Vm {} => {}
            wavelens_analysis::explain::Counter::Vs {} => {}
            wavelens_analysis::explain::Counter::Load {} => {}
            wavelens_analysis::explain::Counter::Store {} => {}
            wavelens_analysis::explain::Counter::Sample {} => {}
            wavelens_analysis::explain::Counter::Bvh {} => {}
            wavelens_analysis::explain::Counter::Async {} => {}
            wavelens_analysis::explain::Counter::Tensor {} => {}
            wavelens_analysis::explain::Counter::Lgkm {} => {}
            wavelens_analysis::explain::Counter::Km {} => {}
            wavelens_analysis::explain::Counter::Ds {} => {}
            wavelens_analysis::explain::Counter::Exp {} => {}
            _ => {}
        }
    }
    fn call_name(a0: wavelens_analysis::explain::Counter) -> &'static str {
        wavelens_analysis::explain::Counter::name(a0)
    }
    fn traits()
    where
        wavelens_analysis::explain::Counter: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash
            + serde::Serialize,
        &'static str: From<wavelens_analysis::explain::Counter>,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Loop) {
        let wavelens_analysis::explain::Loop {
            number,
            parent,
            is_main,
            head,
            addresses,
            line,
            instructions,
            code_bytes,
            matrix_instructions,
            iterations,
            trips,
            mean_iteration_cycles,
            iteration_cycles,
            cycles,
            own_cycles,
            parts,
            pipes,
            ..
        } = it;
        let _: &u32 = number;
        let _: &Option<u32> = parent;
        let _: &bool = is_main;
        let _: &wavelens_analysis::explain::Site = head;
        let _: &[u64; 2] = addresses;
        let _: &Option<wavelens_analysis::Frame> = line;
        let _: &u64 = instructions;
        let _: &u64 = code_bytes;
        let _: &u64 = matrix_instructions;
        let _: &u64 = iterations;
        let _: &Option<wavelens_analysis::explain::Spread> = trips;
        let _: &f64 = mean_iteration_cycles;
        let _: &Option<wavelens_analysis::explain::Spread> = iteration_cycles;
        let _: &u64 = cycles;
        let _: &u64 = own_cycles;
        let _: &Vec<wavelens_analysis::explain::Part> = parts;
        let _: &Option<wavelens_analysis::explain::Pipes> = pipes;
    }
    fn traits()
    where
        wavelens_analysis::explain::Loop:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Phases) {
        let wavelens_analysis::explain::Phases {
            prologue_cycles,
            main_loop_cycles,
            epilogue_cycles,
            other_cycles,
            ..
        } = it;
        let _: &u64 = prologue_cycles;
        let _: &u64 = main_loop_cycles;
        let _: &u64 = epilogue_cycles;
        let _: &u64 = other_cycles;
    }
    fn traits()
    where
        wavelens_analysis::explain::Phases:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Region) {
        let wavelens_analysis::explain::Region {
            name,
            kind,
            count,
            unclosed,
            cycles,
            share,
            cycles_each,
            ..
        } = it;
        let _: &std::sync::Arc<str> = name;
        let _: &wavelens_analysis::explain::RegionKind = kind;
        let _: &u64 = count;
        let _: &u64 = unclosed;
        let _: &u64 = cycles;
        let _: &f64 = share;
        let _: &Option<wavelens_analysis::explain::Spread> = cycles_each;
    }
    fn traits()
    where
        wavelens_analysis::explain::Region:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::RegionKind) {
        match it {
            wavelens_analysis::explain::RegionKind::Scope {} => {}
            wavelens_analysis::explain::RegionKind::Point {} => {}
            wavelens_analysis::explain::RegionKind::Data {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::explain::RegionKind: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::RegionSpan) {
        let wavelens_analysis::explain::RegionSpan { name, kind, depth, begin, end, .. } = it;
        let _: &std::sync::Arc<str> = name;
        let _: &wavelens_analysis::explain::RegionKind = kind;
        let _: &u32 = depth;
        let _: &i64 = begin;
        let _: &Option<i64> = end;
    }
    fn traits()
    where
        wavelens_analysis::explain::RegionSpan:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Achieved) {
        let wavelens_analysis::explain::Achieved {
            peak_waves_per_simd,
            mean_waves_per_simd,
            waves,
            compute_units,
            engines,
            engines_without_waves,
            elapsed_cycles,
            empty_share,
            is_single_round,
            launches,
            ..
        } = it;
        let _: &u32 = peak_waves_per_simd;
        let _: &f64 = mean_waves_per_simd;
        let _: &u64 = waves;
        let _: &u64 = compute_units;
        let _: &u64 = engines;
        let _: &u64 = engines_without_waves;
        let _: &u64 = elapsed_cycles;
        let _: &f64 = empty_share;
        let _: &bool = is_single_round;
        let _: &u64 = launches;
    }
    fn traits()
    where
        wavelens_analysis::explain::Achieved:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Limit) {
        let wavelens_analysis::explain::Limit { resource, waves_per_simd, used, next_step, .. } =
            it;
        let _: &wavelens_analysis::explain::Resource = resource;
        let _: &f64 = waves_per_simd;
        let _: &Option<u32> = used;
        let _: &Option<u32> = next_step;
    }
    fn traits()
    where
        wavelens_analysis::explain::Limit:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Occupancy) {
        let wavelens_analysis::explain::Occupancy { achieved, possible, limited_by, .. } = it;
        let _: &Option<wavelens_analysis::explain::Achieved> = achieved;
        let _: &Option<wavelens_analysis::explain::Possible> = possible;
        let _: &Vec<wavelens_analysis::explain::Resource> = limited_by;
    }
    fn traits()
    where
        wavelens_analysis::explain::Occupancy:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Possible) {
        let wavelens_analysis::explain::Possible {
            waves_per_simd,
            next_waves_per_simd,
            slots,
            is_upper_bound,
            limits,
            ..
        } = it;
        let _: &f64 = waves_per_simd;
        let _: &Option<f64> = next_waves_per_simd;
        let _: &u32 = slots;
        let _: &bool = is_upper_bound;
        let _: &Vec<wavelens_analysis::explain::Limit> = limits;
    }
    fn call_tightest<'s>(
        a0: &'s wavelens_analysis::explain::Possible,
    ) -> impl Iterator<Item = &'s wavelens_analysis::explain::Limit> {
        wavelens_analysis::explain::Possible::tightest(a0)
    }
    fn traits()
    where
        wavelens_analysis::explain::Possible:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Resource) {
        match it {
            wavelens_analysis::explain::Resource::Slots {} => {}
            wavelens_analysis::explain::Resource::Vgprs {} => {}
            wavelens_analysis::explain::Resource::Sgprs {} => {}
            wavelens_analysis::explain::Resource::Lds {} => {}
            wavelens_analysis::explain::Resource::Barriers {} => {}
            wavelens_analysis::explain::Resource::Grid {} => {}
            _ => {}
        }
    }
    fn call_label(a0: wavelens_analysis::explain::Resource) -> &'static str {
        wavelens_analysis::explain::Resource::label(a0)
    }
    fn traits()
    where
        wavelens_analysis::explain::Resource:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::MatrixTiming) {
        match it {
            wavelens_analysis::explain::MatrixTiming::Traced {} => {}
            wavelens_analysis::explain::MatrixTiming::Table {} => {}
            wavelens_analysis::explain::MatrixTiming::LeastGap {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::explain::MatrixTiming:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Pipes) {
        let wavelens_analysis::explain::Pipes {
            simd_cycles,
            matrix,
            valu,
            valu_with_matrix,
            memory,
            scalar,
            ..
        } = it;
        let _: &u64 = simd_cycles;
        let _: &f64 = matrix;
        let _: &f64 = valu;
        let _: &f64 = valu_with_matrix;
        let _: &Option<f64> = memory;
        let _: &f64 = scalar;
    }
    fn traits()
    where
        wavelens_analysis::explain::Pipes:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Blame) {
        let wavelens_analysis::explain::Blame { site, cycles, .. } = it;
        let _: &wavelens_analysis::explain::Site = site;
        let _: &u64 = cycles;
    }
    fn traits()
    where
        wavelens_analysis::explain::Blame:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::RowFigures) {
        let wavelens_analysis::explain::RowFigures { site, hits, cycles, exposed_cycles, .. } = it;
        let _: &wavelens_analysis::explain::Site = site;
        let _: &u64 = hits;
        let _: &u64 = cycles;
        let _: &Option<u64> = exposed_cycles;
    }
    fn traits()
    where
        wavelens_analysis::explain::RowFigures:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Site) {
        let wavelens_analysis::explain::Site {
            row,
            code_object,
            address,
            instruction,
            source,
            in_loop,
            ..
        } = it;
        let _: &wavelens_analysis::RowId = row;
        let _: &u64 = code_object;
        let _: &u64 = address;
        let _: &std::sync::Arc<str> = instruction;
        let _: &wavelens_analysis::Source = source;
        let _: &Option<u32> = in_loop;
    }
    fn traits()
    where
        wavelens_analysis::explain::Site:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Spread) {
        let wavelens_analysis::explain::Spread { count, mean, std_dev, min, max, .. } = it;
        let _: &u64 = count;
        let _: &f64 = mean;
        let _: &f64 = std_dev;
        let _: &u64 = min;
        let _: &u64 = max;
    }
    fn traits()
    where
        wavelens_analysis::explain::Spread:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Wait) {
        let wavelens_analysis::explain::Wait {
            site,
            hits,
            cycles,
            exposed_cycles,
            is_joint,
            cycles_by_counter,
            counter_that_mattered,
            is_estimate,
            operations,
            ..
        } = it;
        let _: &wavelens_analysis::explain::Site = site;
        let _: &u64 = hits;
        let _: &u64 = cycles;
        let _: &Option<u64> = exposed_cycles;
        let _: &bool = is_joint;
        let _: &std::collections::BTreeMap<wavelens_analysis::explain::Counter, u64> =
            cycles_by_counter;
        let _: &Option<wavelens_analysis::explain::Counter> = counter_that_mattered;
        let _: &bool = is_estimate;
        let _: &Vec<wavelens_analysis::explain::WaitedFor> = operations;
    }
    fn traits()
    where
        wavelens_analysis::explain::Wait:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::WaitedFor) {
        let wavelens_analysis::explain::WaitedFor {
            site,
            kind,
            counter,
            retired,
            charged_cycles,
            mean_cover_cycles,
            mean_latency_bound_cycles,
            measured,
            mean_measured_latency_cycles,
            ..
        } = it;
        let _: &wavelens_analysis::explain::Site = site;
        let _: &wavelens_analysis::explain::AccessKind = kind;
        let _: &wavelens_analysis::explain::Counter = counter;
        let _: &u64 = retired;
        let _: &u64 = charged_cycles;
        let _: &f64 = mean_cover_cycles;
        let _: &f64 = mean_latency_bound_cycles;
        let _: &u64 = measured;
        let _: &Option<f64> = mean_measured_latency_cycles;
    }
    fn traits()
    where
        wavelens_analysis::explain::WaitedFor:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::BarrierStay) {
        let wavelens_analysis::explain::BarrierStay { instruction, arrived, released, .. } = it;
        let _: &u32 = instruction;
        let _: &i64 = arrived;
        let _: &i64 = released;
    }
    fn traits()
    where
        wavelens_analysis::explain::BarrierStay:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::LoopVisit) {
        let wavelens_analysis::explain::LoopVisit { number, boundaries, .. } = it;
        let _: &u32 = number;
        let _: &Vec<i64> = boundaries;
    }
    fn traits()
    where
        wavelens_analysis::explain::LoopVisit:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::WaitLink) {
        let wavelens_analysis::explain::WaitLink {
            instruction,
            cycles,
            retired,
            charged,
            counter,
            is_estimate,
            ..
        } = it;
        let _: &u32 = instruction;
        let _: &u64 = cycles;
        let _: &Vec<u32> = retired;
        let _: &Vec<u32> = charged;
        let _: &Option<wavelens_analysis::explain::Counter> = counter;
        let _: &bool = is_estimate;
    }
    fn traits()
    where
        wavelens_analysis::explain::WaitLink:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::WaveDetail) {
        let wavelens_analysis::explain::WaveDetail {
            name,
            begin,
            end,
            cycles,
            is_complete,
            instructions,
            parts,
            costliest,
            loops,
            waits,
            barriers,
            regions,
            ..
        } = it;
        let _: &wavelens_analysis::explain::WaveName = name;
        let _: &i64 = begin;
        let _: &i64 = end;
        let _: &u64 = cycles;
        let _: &bool = is_complete;
        let _: &u64 = instructions;
        let _: &Vec<wavelens_analysis::explain::Part> = parts;
        let _: &Vec<wavelens_analysis::explain::Blame> = costliest;
        let _: &Vec<wavelens_analysis::explain::LoopVisit> = loops;
        let _: &Vec<wavelens_analysis::explain::WaitLink> = waits;
        let _: &Vec<wavelens_analysis::explain::BarrierStay> = barriers;
        let _: &Vec<wavelens_analysis::explain::RegionSpan> = regions;
    }
    fn traits()
    where
        wavelens_analysis::explain::WaveDetail:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::WaveName) {
        let wavelens_analysis::explain::WaveName { id, engine, cu, simd, slot, .. } = it;
        let _: &u64 = id;
        let _: &u32 = engine;
        let _: &u8 = cu;
        let _: &u8 = simd;
        let _: &u8 = slot;
    }
    fn traits()
    where
        wavelens_analysis::explain::WaveName:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Options) {
        let wavelens_analysis::explain::Options { waves, .. } = it;
        let _: &wavelens_analysis::explain::WaveChoice = waves;
    }
    fn traits()
    where
        wavelens_analysis::explain::Options: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::WaveChoice) {
        match it {
            wavelens_analysis::explain::WaveChoice::None {} => {}
            wavelens_analysis::explain::WaveChoice::Ids { 0: f0 } => {
                let _: &Vec<u64> = f0;
            }
            wavelens_analysis::explain::WaveChoice::All {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::explain::WaveChoice:
            Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::Explanation) {
        let wavelens_analysis::explain::Explanation { kernels, .. } = it;
        let _: &Vec<wavelens_analysis::explain::KernelExplanation> = kernels;
    }
    fn traits()
    where
        wavelens_analysis::explain::Explanation:
            Send + Sync + Clone + std::fmt::Debug + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::explain::KernelExplanation) {
        let wavelens_analysis::explain::KernelExplanation {
            name,
            findings,
            caveats,
            waves,
            wave_cycles,
            cycles_per_wave,
            fastest_and_slowest_wave,
            exposed_cycles,
            parts,
            loops,
            phases,
            pipes,
            matrix_timing,
            waits,
            barriers,
            resources,
            occupancy,
            regions,
            rows,
            wave_details,
            ..
        } = it;
        let _: &std::sync::Arc<str> = name;
        let _: &Vec<wavelens_analysis::explain::Finding> = findings;
        let _: &Vec<wavelens_analysis::explain::Caveat> = caveats;
        let _: &u64 = waves;
        let _: &u64 = wave_cycles;
        let _: &Option<wavelens_analysis::explain::Spread> = cycles_per_wave;
        let _: &Option<[wavelens_analysis::explain::WaveName; 2]> = fastest_and_slowest_wave;
        let _: &Option<u64> = exposed_cycles;
        let _: &Vec<wavelens_analysis::explain::Part> = parts;
        let _: &Vec<wavelens_analysis::explain::Loop> = loops;
        let _: &Option<wavelens_analysis::explain::Phases> = phases;
        let _: &Option<wavelens_analysis::explain::Pipes> = pipes;
        let _: &Option<wavelens_analysis::explain::MatrixTiming> = matrix_timing;
        let _: &Vec<wavelens_analysis::explain::Wait> = waits;
        let _: &Vec<wavelens_analysis::explain::Barrier> = barriers;
        let _: &wavelens_analysis::Resources = resources;
        let _: &wavelens_analysis::explain::Occupancy = occupancy;
        let _: &Vec<wavelens_analysis::explain::Region> = regions;
        let _: &Vec<wavelens_analysis::explain::RowFigures> = rows;
        let _: &Vec<wavelens_analysis::explain::WaveDetail> = wave_details;
    }
    fn call_main_loop<'s>(
        a0: &'s wavelens_analysis::explain::KernelExplanation,
    ) -> Option<&'s wavelens_analysis::explain::Loop> {
        wavelens_analysis::explain::KernelExplanation::main_loop(a0)
    }
    fn call_numbered_loop<'s>(
        a0: &'s wavelens_analysis::explain::KernelExplanation,
        a1: u32,
    ) -> Option<&'s wavelens_analysis::explain::Loop> {
        wavelens_analysis::explain::KernelExplanation::numbered_loop(a0, a1)
    }
    fn call_is_within(
        a0: &wavelens_analysis::explain::KernelExplanation,
        a1: Option<u32>,
        a2: u32,
    ) -> bool {
        wavelens_analysis::explain::KernelExplanation::is_within(a0, a1, a2)
    }
    fn call_share(a0: &wavelens_analysis::explain::KernelExplanation, a1: u64) -> f64 {
        wavelens_analysis::explain::KernelExplanation::share(a0, a1)
    }
    fn call_has(
        a0: &wavelens_analysis::explain::KernelExplanation,
        a1: wavelens_analysis::explain::CaveatKind,
    ) -> bool {
        wavelens_analysis::explain::KernelExplanation::has(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::explain::KernelExplanation:
            Send + Sync + Clone + std::fmt::Debug + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Capture) {
        let wavelens_analysis::Capture { .. } = it;
    }
    fn call_open(
        a0: &[impl AsRef<std::path::Path>],
        a1: &wavelens_analysis::OpenOptions,
    ) -> std::result::Result<wavelens_analysis::Capture, wavelens_analysis::Error> {
        wavelens_analysis::Capture::open(a0, a1)
    }
    fn call_dispatches<'s>(
        a0: &'s wavelens_analysis::Capture,
    ) -> &'s [wavelens_analysis::Dispatch] {
        wavelens_analysis::Capture::dispatches(a0)
    }
    fn call_retain(
        a0: &mut wavelens_analysis::Capture,
        a1: impl FnMut(&wavelens_analysis::Dispatch) -> bool,
    ) {
        wavelens_analysis::Capture::retain(a0, a1)
    }
    fn call_health<'s>(a0: &'s wavelens_analysis::Capture) -> &'s wavelens_analysis::Health {
        wavelens_analysis::Capture::health(a0)
    }
    fn call_profiles<'s>(
        a0: &'s wavelens_analysis::Capture,
    ) -> Vec<&'s wavelens_analysis::Profile> {
        wavelens_analysis::Capture::profiles(a0)
    }
    fn call_map<'a, T: Send>(
        a0: &'a wavelens_analysis::Capture,
        a1: impl Fn(&'a wavelens_analysis::Dispatch) -> T + Send + Sync,
    ) -> Vec<T> {
        wavelens_analysis::Capture::map(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::Capture: Send + Sync + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Dispatch) {
        let wavelens_analysis::Dispatch { .. } = it;
    }
    fn call_number(a0: &wavelens_analysis::Dispatch) -> Option<u64> {
        wavelens_analysis::Dispatch::number(a0)
    }
    fn call_agent(a0: &wavelens_analysis::Dispatch) -> Option<u64> {
        wavelens_analysis::Dispatch::agent(a0)
    }
    fn call_location(a0: &wavelens_analysis::Dispatch) -> std::path::PathBuf {
        wavelens_analysis::Dispatch::location(a0)
    }
    fn call_gpu<'s>(a0: &'s wavelens_analysis::Dispatch) -> Option<&'s str> {
        wavelens_analysis::Dispatch::gpu(a0)
    }
    fn call_gfxip(a0: &wavelens_analysis::Dispatch) -> Option<u32> {
        wavelens_analysis::Dispatch::gfxip(a0)
    }
    fn call_timing(a0: &wavelens_analysis::Dispatch) -> Option<wavelens_decode::Timing> {
        wavelens_analysis::Dispatch::timing(a0)
    }
    fn call_counter_names<'s>(a0: &'s wavelens_analysis::Dispatch) -> &'s [String] {
        wavelens_analysis::Dispatch::counter_names(a0)
    }
    fn call_source_snapshots(
        a0: &wavelens_analysis::Dispatch,
    ) -> std::collections::BTreeMap<String, std::path::PathBuf> {
        wavelens_analysis::Dispatch::source_snapshots(a0)
    }
    fn call_code_object<'s>(
        a0: &'s wavelens_analysis::Dispatch,
        a1: u64,
    ) -> Option<&'s wavelens_codeobj::CodeObject> {
        wavelens_analysis::Dispatch::code_object(a0, a1)
    }
    fn call_funcmap(a0: &wavelens_analysis::Dispatch, a1: u64) -> Option<String> {
        wavelens_analysis::Dispatch::funcmap(a0, a1)
    }
    fn call_engines<'s>(a0: &'s wavelens_analysis::Dispatch) -> &'s [wavelens_analysis::Engine] {
        wavelens_analysis::Dispatch::engines(a0)
    }
    fn call_input_bytes(a0: &wavelens_analysis::Dispatch) -> u64 {
        wavelens_analysis::Dispatch::input_bytes(a0)
    }
    fn call_profile<'s>(a0: &'s wavelens_analysis::Dispatch) -> &'s wavelens_analysis::Profile {
        wavelens_analysis::Dispatch::profile(a0)
    }
    fn call_listing<'s>(a0: &'s wavelens_analysis::Dispatch) -> &'s wavelens_analysis::Listing {
        wavelens_analysis::Dispatch::listing(a0)
    }
    fn call_resources(
        a0: &wavelens_analysis::Dispatch,
        a1: &wavelens_analysis::KernelProfile,
    ) -> wavelens_analysis::Resources {
        wavelens_analysis::Dispatch::resources(a0, a1)
    }
    fn call_explain(
        a0: &wavelens_analysis::Dispatch,
        a1: &wavelens_analysis::explain::Options,
    ) -> wavelens_analysis::explain::Explanation {
        wavelens_analysis::Dispatch::explain(a0, a1)
    }
    fn call_fold<F: wavelens_analysis::Fold, T: Send>(
        a0: &wavelens_analysis::Dispatch,
        a1: impl Fn(&wavelens_analysis::Engine) -> F + Sync,
        a2: impl Fn(F) -> T + Sync,
    ) -> wavelens_analysis::Folded<Vec<T>> {
        wavelens_analysis::Dispatch::fold(a0, a1, a2)
    }
    fn call_read(
        a0: &wavelens_analysis::Dispatch,
        a1: &wavelens_analysis::Engine,
        a2: &mut dyn wavelens_analysis::Fold,
    ) -> wavelens_analysis::Health {
        wavelens_analysis::Dispatch::read(a0, a1, a2)
    }
    fn traits()
    where
        wavelens_analysis::Dispatch: Send + Sync + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Engine) {
        let wavelens_analysis::Engine { number, trace_file, header, .. } = it;
        let _: &u32 = number;
        let _: &Option<std::path::PathBuf> = trace_file;
        let _: &Option<wavelens_decode::Header> = header;
    }
    fn traits()
    where
        wavelens_analysis::Engine: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::ExtraCode) {
        let wavelens_analysis::ExtraCode { path, load_address, .. } = it;
        let _: &std::path::PathBuf = path;
        let _: &Option<u64> = load_address;
    }
    fn call_new(
        a0: impl Into<std::path::PathBuf>,
        a1: Option<u64>,
    ) -> wavelens_analysis::ExtraCode {
        wavelens_analysis::ExtraCode::new(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::ExtraCode: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::OpenOptions) {
        let wavelens_analysis::OpenOptions { timing, code_objects, progress, .. } = it;
        let _: &wavelens_decode::Timing = timing;
        let _: &Vec<wavelens_analysis::ExtraCode> = code_objects;
        let _: &wavelens_analysis::Progress = progress;
    }
    fn traits()
    where
        wavelens_analysis::OpenOptions: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Origin) {
        match it {
            wavelens_analysis::Origin::Traces {} => {}
            wavelens_analysis::Origin::Json {} => {}
            wavelens_analysis::Origin::Totals {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::Origin:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Resources) {
        let wavelens_analysis::Resources {
            vgprs,
            agprs,
            sgprs,
            lds_bytes,
            scratch_bytes,
            vgpr_spills,
            sgpr_spills,
            wave_size,
            wgp_mode,
            workgroup_size,
            grid_size,
            ..
        } = it;
        let _: &Option<u32> = vgprs;
        let _: &Option<u32> = agprs;
        let _: &Option<u32> = sgprs;
        let _: &Option<u32> = lds_bytes;
        let _: &Option<u32> = scratch_bytes;
        let _: &Option<u32> = vgpr_spills;
        let _: &Option<u32> = sgpr_spills;
        let _: &Option<u32> = wave_size;
        let _: &Option<bool> = wgp_mode;
        let _: &Option<[u32; 3]> = workgroup_size;
        let _: &Option<[u32; 3]> = grid_size;
    }
    fn call_of_kernel(
        a0: &wavelens_codeobj::CodeObject,
        a1: &wavelens_codeobj::Symbol,
    ) -> Option<wavelens_analysis::Resources> {
        wavelens_analysis::Resources::of_kernel(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::Resources: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Error) {
        match it {
            wavelens_analysis::Error::Io { path, cause } => {
                let _: &std::path::PathBuf = path;
                let _: &std::io::Error = cause;
            }
            wavelens_analysis::Error::NoCapture { path } => {
                let _: &std::path::PathBuf = path;
            }
            wavelens_analysis::Error::NewerFormat { path, version } => {
                let _: &std::path::PathBuf = path;
                let _: &u64 = version;
            }
            wavelens_analysis::Error::CodeObject { 0: f0 } => {
                let _: &wavelens_codeobj::Error = f0;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::Error:
            Send + Sync + std::fmt::Debug + std::fmt::Display + std::error::Error,
    {
    }
};
const _: () = {
    struct Own;
    impl wavelens_analysis::Fold for Own {
        fn wave(self: &mut Self, a1: &wavelens_analysis::ListedWave<'_>) {
            unimplemented!()
        }
        fn record(self: &mut Self, a1: wavelens_decode::Record<'_>) {
            unimplemented!()
        }
    }
};
const _: () = {
    struct Own;
    impl wavelens_analysis::Fold for Own {
        fn wave(self: &mut Self, a1: &wavelens_analysis::ListedWave<'_>) {
            unimplemented!()
        }
    }
};
const _: () = {
    fn shape<T>(it: &wavelens_analysis::Folded<T>) {
        let wavelens_analysis::Folded { value, health, .. } = it;
        let _: &T = value;
        let _: &wavelens_analysis::Health = health;
    }
    fn call_merged<T>(
        a0: wavelens_analysis::Folded<Vec<T>>,
        a1: impl FnMut(T, T) -> T,
    ) -> wavelens_analysis::Folded<Option<T>> {
        wavelens_analysis::Folded::merged(a0, a1)
    }
};
const _: () = {
    fn shape<'a>(it: &wavelens_analysis::ListedWave<'a>) {
        let wavelens_analysis::ListedWave { wave, rows, .. } = it;
        let _: &&'a wavelens_decode::Wave<'a> = wave;
        let _: &&'a [Option<wavelens_analysis::RowId>] = rows;
    }
    fn call_steps<'a>(
        a0: &wavelens_analysis::ListedWave<'a>,
    ) -> impl Iterator<Item = (&'a wavelens_decode::Instruction, Option<wavelens_analysis::RowId>)>
    + use<'a> {
        wavelens_analysis::ListedWave::steps(a0)
    }
    fn traits()
    where
        wavelens_analysis::ListedWave<'static>:
            Send + Sync + Clone + Copy + std::fmt::Debug + std::ops::Deref,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Health) {
        let wavelens_analysis::Health { .. } = it;
    }
    fn call_issues<'s>(a0: &'s wavelens_analysis::Health) -> &'s [wavelens_analysis::Issue] {
        wavelens_analysis::Health::issues(a0)
    }
    fn call_has(a0: &wavelens_analysis::Health, a1: wavelens_analysis::IssueKind) -> bool {
        wavelens_analysis::Health::has(a0, a1)
    }
    fn call_is_partial(a0: &wavelens_analysis::Health) -> bool {
        wavelens_analysis::Health::is_partial(a0)
    }
    fn call_lacks_a_file(a0: &wavelens_analysis::Health) -> bool {
        wavelens_analysis::Health::lacks_a_file(a0)
    }
    fn call_merge(a0: &mut wavelens_analysis::Health, a1: wavelens_analysis::Health) {
        wavelens_analysis::Health::merge(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::Health: Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Issue) {
        let wavelens_analysis::Issue { kind, message, advice, files, .. } = it;
        let _: &wavelens_analysis::IssueKind = kind;
        let _: &String = message;
        let _: &Option<String> = advice;
        let _: &Vec<std::path::PathBuf> = files;
    }
    fn traits()
    where
        wavelens_analysis::Issue:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::fmt::Display,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::IssueKind) {
        match it {
            wavelens_analysis::IssueKind::UnreadableTrace {} => {}
            wavelens_analysis::IssueKind::Damaged {} => {}
            wavelens_analysis::IssueKind::CutShort {} => {}
            wavelens_analysis::IssueKind::DataLost {} => {}
            wavelens_analysis::IssueKind::MissingWaves {} => {}
            wavelens_analysis::IssueKind::Empty {} => {}
            wavelens_analysis::IssueKind::Unmatched {} => {}
            wavelens_analysis::IssueKind::Blank {} => {}
            wavelens_analysis::IssueKind::Unreadable {} => {}
            wavelens_analysis::IssueKind::NoCode {} => {}
            wavelens_analysis::IssueKind::Disassembly {} => {}
            wavelens_analysis::IssueKind::TotalsOnly {} => {}
            wavelens_analysis::IssueKind::ContextSwitches {} => {}
            wavelens_analysis::IssueKind::NoCounterSamples {} => {}
            wavelens_analysis::IssueKind::NoSourceLines {} => {}
            _ => {}
        }
    }
    fn call_name(a0: wavelens_analysis::IssueKind) -> &'static str {
        wavelens_analysis::IssueKind::name(a0)
    }
    fn call_makes_partial(a0: wavelens_analysis::IssueKind) -> bool {
        wavelens_analysis::IssueKind::makes_partial(a0)
    }
    fn call_is_note(a0: wavelens_analysis::IssueKind) -> bool {
        wavelens_analysis::IssueKind::is_note(a0)
    }
    fn traits()
    where
        wavelens_analysis::IssueKind:
            Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::CodeOrigin) {
        match it {
            wavelens_analysis::CodeOrigin::None {} => {}
            wavelens_analysis::CodeOrigin::SavedListing {} => {}
            wavelens_analysis::CodeOrigin::CodeObjects {} => {}
            wavelens_analysis::CodeOrigin::Both {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::CodeOrigin:
            Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Listing) {
        let wavelens_analysis::Listing { .. } = it;
    }
    fn call_rows<'s>(a0: &'s wavelens_analysis::Listing) -> &'s [wavelens_analysis::Row] {
        wavelens_analysis::Listing::rows(a0)
    }
    fn call_symbols<'s>(a0: &'s wavelens_analysis::Listing) -> &'s [wavelens_analysis::Symbol] {
        wavelens_analysis::Listing::symbols(a0)
    }
    fn call_origin(a0: &wavelens_analysis::Listing) -> wavelens_analysis::CodeOrigin {
        wavelens_analysis::Listing::origin(a0)
    }
    fn call_row_at(
        a0: &wavelens_analysis::Listing,
        a1: wavelens_agent::Pc,
    ) -> Option<wavelens_analysis::RowId> {
        wavelens_analysis::Listing::row_at(a0, a1)
    }
    fn call_row_containing(
        a0: &wavelens_analysis::Listing,
        a1: wavelens_agent::Pc,
    ) -> Option<wavelens_analysis::RowId> {
        wavelens_analysis::Listing::row_containing(a0, a1)
    }
    fn call_symbol_of<'s>(
        a0: &'s wavelens_analysis::Listing,
        a1: wavelens_analysis::RowId,
    ) -> Option<&'s wavelens_analysis::Symbol> {
        wavelens_analysis::Listing::symbol_of(a0, a1)
    }
    fn call_symbol_at<'s>(
        a0: &'s wavelens_analysis::Listing,
        a1: wavelens_agent::Pc,
    ) -> Option<&'s wavelens_analysis::Symbol> {
        wavelens_analysis::Listing::symbol_at(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::Listing:
            Send + Sync + std::fmt::Debug + Default + std::ops::Index<wavelens_analysis::RowId>,
        &'static wavelens_analysis::Listing: wavelens_decode::Code,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Row) {
        let wavelens_analysis::Row { pc, size_bytes, text, source, .. } = it;
        let _: &wavelens_agent::Pc = pc;
        let _: &u32 = size_bytes;
        let _: &std::sync::Arc<str> = text;
        let _: &wavelens_analysis::Source = source;
    }
    fn traits()
    where
        wavelens_analysis::Row: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::RowId) {
        let wavelens_analysis::RowId { .. } = it;
    }
    fn call_new(a0: usize) -> wavelens_analysis::RowId {
        wavelens_analysis::RowId::new(a0)
    }
    fn call_index(a0: wavelens_analysis::RowId) -> usize {
        wavelens_analysis::RowId::index(a0)
    }
    fn traits()
    where
        wavelens_analysis::RowId: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + PartialEq
            + Eq
            + PartialOrd
            + Ord
            + std::hash::Hash
            + serde::Serialize,
        wavelens_analysis::Listing: std::ops::Index<wavelens_analysis::RowId>,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Symbol) {
        let wavelens_analysis::Symbol { pc, mangled, demangled, has_size, rows, .. } = it;
        let _: &wavelens_agent::Pc = pc;
        let _: &std::sync::Arc<str> = mangled;
        let _: &Option<std::sync::Arc<str>> = demangled;
        let _: &bool = has_size;
        let _: &std::ops::Range<usize> = rows;
    }
    fn call_name<'s>(a0: &'s wavelens_analysis::Symbol) -> &'s std::sync::Arc<str> {
        wavelens_analysis::Symbol::name(a0)
    }
    fn traits()
    where
        wavelens_analysis::Symbol: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Breakdown) {
        let wavelens_analysis::Breakdown { grouping, entries, left_out, left_out_cost, .. } = it;
        let _: &wavelens_analysis::Grouping = grouping;
        let _: &Vec<wavelens_analysis::Entry> = entries;
        let _: &usize = left_out;
        let _: &wavelens_analysis::Cost = left_out_cost;
    }
    fn call_new(
        a0: &wavelens_analysis::KernelProfile,
        a1: &wavelens_analysis::Listing,
        a2: wavelens_analysis::Grouping,
    ) -> wavelens_analysis::Breakdown {
        wavelens_analysis::Breakdown::new(a0, a1, a2)
    }
    fn call_around(
        a0: &wavelens_analysis::KernelProfile,
        a1: &wavelens_analysis::Listing,
        a2: wavelens_analysis::RowId,
        a3: usize,
    ) -> wavelens_analysis::Breakdown {
        wavelens_analysis::Breakdown::around(a0, a1, a2, a3)
    }
    fn call_with_exposed(
        a0: wavelens_analysis::Breakdown,
        a1: &wavelens_analysis::KernelProfile,
        a2: &wavelens_analysis::Listing,
        a3: &[wavelens_analysis::explain::RowFigures],
    ) -> wavelens_analysis::Breakdown {
        wavelens_analysis::Breakdown::with_exposed(a0, a1, a2, a3)
    }
    fn call_top(
        a0: wavelens_analysis::Breakdown,
        a1: wavelens_analysis::SortKey,
        a2: usize,
    ) -> wavelens_analysis::Breakdown {
        wavelens_analysis::Breakdown::top(a0, a1, a2)
    }
    fn traits()
    where
        wavelens_analysis::Breakdown: Send + Sync + Clone + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Cost) {
        let wavelens_analysis::Cost { hits, latency, stall, idle, .. } = it;
        let _: &u64 = hits;
        let _: &u64 = latency;
        let _: &u64 = stall;
        let _: &u64 = idle;
    }
    fn call_mean_latency(a0: &wavelens_analysis::Cost) -> Option<f64> {
        wavelens_analysis::Cost::mean_latency(a0)
    }
    fn call_latency_share(
        a0: &wavelens_analysis::Cost,
        a1: &wavelens_analysis::Cost,
    ) -> Option<f64> {
        wavelens_analysis::Cost::latency_share(a0, a1)
    }
    fn call_of_each<'a>(
        a0: &wavelens_decode::Wave<'a>,
    ) -> impl Iterator<Item = wavelens_analysis::Cost> + use<'a> {
        wavelens_analysis::Cost::of_each(a0)
    }
    fn traits()
    where
        wavelens_analysis::Cost: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + std::ops::AddAssign
            + std::iter::Sum,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::EngineSummary) {
        let wavelens_analysis::EngineSummary { number, counts, wave_starts, .. } = it;
        let _: &u32 = number;
        let _: &wavelens_analysis::RecordCounts = counts;
        let _: &std::collections::BTreeMap<(u8, u8), u64> = wave_starts;
    }
    fn traits()
    where
        wavelens_analysis::EngineSummary:
            Send + Sync + Clone + std::fmt::Debug + Default + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Entry) {
        let wavelens_analysis::Entry { subject, cost, inclusive, exposed, .. } = it;
        let _: &wavelens_analysis::Subject = subject;
        let _: &wavelens_analysis::Cost = cost;
        let _: &wavelens_analysis::Cost = inclusive;
        let _: &Option<u64> = exposed;
    }
    fn traits()
    where
        wavelens_analysis::Entry: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Grouping) {
        match it {
            wavelens_analysis::Grouping::Instruction {} => {}
            wavelens_analysis::Grouping::Line {} => {}
            wavelens_analysis::Grouping::Function {} => {}
            wavelens_analysis::Grouping::Category {} => {}
            wavelens_analysis::Grouping::Kernel {} => {}
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::Grouping: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::KernelProfile) {
        let wavelens_analysis::KernelProfile {
            name,
            symbol,
            entries,
            launch,
            waves,
            cut_off_waves,
            compute_units,
            total,
            unmatched,
            rows,
            categories,
            ..
        } = it;
        let _: &std::sync::Arc<str> = name;
        let _: &Option<wavelens_analysis::Symbol> = symbol;
        let _: &Vec<wavelens_agent::Pc> = entries;
        let _: &Option<wavelens_decode::Dispatch> = launch;
        let _: &Option<u64> = waves;
        let _: &u64 = cut_off_waves;
        let _: &Option<u64> = compute_units;
        let _: &wavelens_analysis::Cost = total;
        let _: &wavelens_analysis::Cost = unmatched;
        let _: &Vec<(wavelens_analysis::RowId, wavelens_analysis::Cost)> = rows;
        let _: &Vec<(wavelens_decode::Category, wavelens_analysis::Cost)> = categories;
    }
    fn call_matched_share(a0: &wavelens_analysis::KernelProfile) -> f64 {
        wavelens_analysis::KernelProfile::matched_share(a0)
    }
    fn call_source_share(
        a0: &wavelens_analysis::KernelProfile,
        a1: &wavelens_analysis::Listing,
    ) -> f64 {
        wavelens_analysis::KernelProfile::source_share(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::KernelProfile: Send + Sync + Clone + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Profile) {
        let wavelens_analysis::Profile {
            origin,
            listing,
            kernels,
            engines,
            has_stall_and_idle,
            health,
            ..
        } = it;
        let _: &wavelens_analysis::Origin = origin;
        let _: &std::sync::Arc<wavelens_analysis::Listing> = listing;
        let _: &Vec<wavelens_analysis::KernelProfile> = kernels;
        let _: &Vec<wavelens_analysis::EngineSummary> = engines;
        let _: &bool = has_stall_and_idle;
        let _: &wavelens_analysis::Health = health;
    }
    fn call_row_costs<'a>(
        a0: &wavelens_analysis::Profile,
        a1: impl IntoIterator<Item = &'a wavelens_analysis::KernelProfile>,
    ) -> Vec<wavelens_analysis::Cost> {
        wavelens_analysis::Profile::row_costs(a0, a1)
    }
    fn traits()
    where
        wavelens_analysis::Profile: Send + Sync + std::fmt::Debug,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::RecordCounts) {
        let wavelens_analysis::RecordCounts {
            waves,
            instructions,
            wave_starts,
            wave_ends,
            counter_samples,
            shader_data,
            real_time,
            other_simd,
            launches,
            events,
            ..
        } = it;
        let _: &u64 = waves;
        let _: &u64 = instructions;
        let _: &u64 = wave_starts;
        let _: &u64 = wave_ends;
        let _: &u64 = counter_samples;
        let _: &u64 = shader_data;
        let _: &u64 = real_time;
        let _: &u64 = other_simd;
        let _: &u64 = launches;
        let _: &u64 = events;
    }
    fn traits()
    where
        wavelens_analysis::RecordCounts: Send
            + Sync
            + Clone
            + Copy
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + serde::Serialize,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::SortKey) {
        match it {
            wavelens_analysis::SortKey::Latency {} => {}
            wavelens_analysis::SortKey::Inclusive {} => {}
            wavelens_analysis::SortKey::Mean {} => {}
            wavelens_analysis::SortKey::Stall {} => {}
            wavelens_analysis::SortKey::Idle {} => {}
            wavelens_analysis::SortKey::Hits {} => {}
            wavelens_analysis::SortKey::Exposed {} => {}
            _ => {}
        }
    }
    fn call_rank(
        a0: wavelens_analysis::SortKey,
        a1: &wavelens_analysis::Cost,
        a2: &wavelens_analysis::Cost,
    ) -> impl Ord + use<> {
        wavelens_analysis::SortKey::rank(a0, a1, a2)
    }
    fn traits()
    where
        wavelens_analysis::SortKey: Send + Sync + Clone + Copy + std::fmt::Debug + PartialEq + Eq,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Subject) {
        match it {
            wavelens_analysis::Subject::Instruction { 0: f0 } => {
                let _: &wavelens_analysis::RowId = f0;
            }
            wavelens_analysis::Subject::Line { 0: f0, 1: f1 } => {
                let _: &std::sync::Arc<str> = f0;
                let _: &u32 = f1;
            }
            wavelens_analysis::Subject::NoLine {} => {}
            wavelens_analysis::Subject::Function { 0: f0 } => {
                let _: &std::sync::Arc<str> = f0;
            }
            wavelens_analysis::Subject::Category { 0: f0 } => {
                let _: &wavelens_decode::Category = f0;
            }
            wavelens_analysis::Subject::Kernel { 0: f0 } => {
                let _: &std::sync::Arc<str> = f0;
            }
            _ => {}
        }
    }
    fn traits()
    where
        wavelens_analysis::Subject:
            Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + PartialOrd + Ord,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Tally) {
        let wavelens_analysis::Tally { .. } = it;
    }
    fn call_add(a0: &mut wavelens_analysis::Tally, a1: &wavelens_decode::Wave<'_>) {
        wavelens_analysis::Tally::add(a0, a1)
    }
    fn call_merge(a0: &mut wavelens_analysis::Tally, a1: &wavelens_analysis::Tally) {
        wavelens_analysis::Tally::merge(a0, a1)
    }
    fn call_by_address(
        a0: &wavelens_analysis::Tally,
    ) -> Vec<(wavelens_agent::Pc, wavelens_analysis::Cost)> {
        wavelens_analysis::Tally::by_address(a0)
    }
    fn call_by_category(
        a0: &wavelens_analysis::Tally,
    ) -> Vec<(wavelens_decode::Category, wavelens_analysis::Cost)> {
        wavelens_analysis::Tally::by_category(a0)
    }
    fn call_unmatched(a0: &wavelens_analysis::Tally) -> wavelens_analysis::Cost {
        wavelens_analysis::Tally::unmatched(a0)
    }
    fn call_total(a0: &wavelens_analysis::Tally) -> wavelens_analysis::Cost {
        wavelens_analysis::Tally::total(a0)
    }
    fn traits()
    where
        wavelens_analysis::Tally: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Progress) {
        let wavelens_analysis::Progress { .. } = it;
    }
    fn call_bytes_read(a0: &wavelens_analysis::Progress) -> u64 {
        wavelens_analysis::Progress::bytes_read(a0)
    }
    fn traits()
    where
        wavelens_analysis::Progress: Send + Sync + Clone + std::fmt::Debug + Default,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Frame) {
        let wavelens_analysis::Frame { file, line, function, .. } = it;
        let _: &std::sync::Arc<str> = file;
        let _: &Option<u32> = line;
        let _: &Option<std::sync::Arc<str>> = function;
    }
    fn traits()
    where
        wavelens_analysis::Frame: Send
            + Sync
            + Clone
            + std::fmt::Debug
            + PartialEq
            + Eq
            + serde::Serialize
            + std::fmt::Display,
        wavelens_analysis::Source: std::iter::FromIterator<wavelens_analysis::Frame>,
    {
    }
};
const _: () = {
    fn shape(it: &wavelens_analysis::Source) {
        let wavelens_analysis::Source { .. } = it;
    }
    fn call_frames<'s>(a0: &'s wavelens_analysis::Source) -> &'s [wavelens_analysis::Frame] {
        wavelens_analysis::Source::frames(a0)
    }
    fn call_line<'s>(a0: &'s wavelens_analysis::Source) -> Option<&'s wavelens_analysis::Frame> {
        wavelens_analysis::Source::line(a0)
    }
    fn traits()
    where
        wavelens_analysis::Source: Send
            + Sync
            + Clone
            + std::fmt::Debug
            + Default
            + PartialEq
            + Eq
            + serde::Serialize
            + std::iter::FromIterator<wavelens_analysis::Frame>
            + std::fmt::Display,
    {
    }
};
use wavelens_analysis::codeobj as _;
use wavelens_analysis::decode as _;
