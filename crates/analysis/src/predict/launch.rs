//! Makes up the waves of a kernel that has no trace.

use wavelens_machine::model::{Launch, LikelyPaths, Way, Workload};
use wavelens_machine::{Action, Code};

use super::input::Kernel;
use super::like::Earlier;
use super::summary::Subject;
use super::{KernelPrediction, Options};
use crate::replay::Replay;

const USUAL_WORKGROUP_ITEMS: u32 = 256;
/// What compilers allow for when a kernel states no bound.
const UNBOUNDED_WORKGROUP_ITEMS: u32 = 1024;
/// Trips of an innermost loop where nothing tells, and the most that are run.
const USUAL_TRIPS: u32 = 32;
const MOST_TRIPS: u32 = 66;
/// Three iterations are the fewest that have one between the first and the last.
const LEAST_TRIPS: u32 = 3;
/// The instructions of all waves together, past which loops make fewer trips.
const STEPS: usize = 400_000;

pub(super) fn predict(kernel: &Kernel, options: &Options) -> KernelPrediction {
    let (code, mut said) = (&kernel.code, kernel.assumptions.clone());
    let earlier = options.like.as_ref().map(|like| like.kernel(&kernel.name));
    let conditions = options.conditions(&kernel.name, code.target(), &mut said);
    let [group_waves, groups] = occupancy(kernel, options, earlier, &mut said);

    let asked = earlier.and_then(|earlier| earlier.trips).map(|trips| trips.round() as u32);
    let in_loops = (0..kernel.rows.len()).filter(|row| code.loop_of(*row).is_some()).count();
    let affordable = (STEPS / (group_waves * groups * in_loops.max(1))) as u32;
    let trips = asked.unwrap_or(USUAL_TRIPS).min(affordable).clamp(LEAST_TRIPS, MOST_TRIPS);
    // The loops around others are run three times, and those around these twice.
    let trips_of = |number: usize| match code.loops()[number].nested.len() {
        1 => trips,
        _ if code.loops_outwards(Some(number)).nth(1).is_some() => 2,
        _ => LEAST_TRIPS,
    };
    let mut likely = LikelyPaths::new(code, 0);
    let most = (16 * STEPS / (group_waves * groups)).max(4 * kernel.rows.len());
    let mut workload_from = |start: usize, within: Option<usize>| {
        let goes_on = |row| within.is_none_or(|number| code.is_in_loop(row, number));
        let paths =
            [false, true].map(|is_late| likely.path(start, trips_of, is_late, goes_on, most));
        let halves =
            (0..group_waves).map(|wave| usize::from(2 * wave >= group_waves && group_waves > 1));
        let launch = Launch {
            paths: paths.into(),
            workgroups: vec![halves.collect(); groups],
            resident_workgroups: groups,
            is_endless: true,
            lanes: kernel.resources.wave_size.unwrap_or(*code.target().wave_size),
        };
        Workload::new(code, &launch)
    };
    let workload = workload_from(0, None);
    // A loop that the likely path passes by is run on its own.
    let (mut reached, mut aside) = (workload.bodies(), Vec::new());
    for (number, each) in code.loops().iter().enumerate() {
        if !reached.contains_key(&number) {
            aside.push(workload_from(each.header, Some(number)));
            reached.extend(aside.iter().rev().take(1).flat_map(Workload::bodies));
        }
    }

    if !code.loops().is_empty() {
        said.push(match asked {
            Some(asked) => format!("The main loop makes {asked} trips, as in the earlier capture."),
            None => format!("Each innermost loop makes {trips} trips."),
        });
    }
    said.extend(branches(kernel, &likely));
    said.extend(calls(code));
    let (rows, lines) = (&kernel.rows[..], &kernel.lines[..]);
    let subject = Subject {
        name: kernel.name.clone(),
        rows,
        first_row: 0,
        lines,
        conditions,
        other_targets: &[],
        said,
    };
    let main = workload.bodies().into_iter().filter(|(number, _)| trips_of(*number) == trips);
    let main = main.max_by_key(|(_, body)| body.rows().count()).map(|(number, _)| number);
    let weight = asked.map(|asked| f64::from(asked) / f64::from(trips));
    subject.predict(&Replay { workload, shortened: main.zip(weight) }, &aside)
}

/// The waves of a workgroup on the modelled SIMDs, and the workgroups that run at once.
fn occupancy(
    kernel: &Kernel,
    options: &Options,
    earlier: Option<&Earlier>,
    said: &mut Vec<String>,
) -> [usize; 2] {
    let (code, mut resources) = (&kernel.code, kernel.resources);
    let (target, simds) = (code.target(), *code.target().timing.simds as usize);
    let lanes = resources.wave_size.unwrap_or(*target.wave_size);
    let required = resources.workgroup_items();
    let bound = kernel.largest_workgroup.filter(|items| *items != UNBOUNDED_WORKGROUP_ITEMS);
    let as_before = earlier.map(|earlier| (earlier.workgroup_waves * 4 / simds) as u32 * lanes);
    let items = required.or(bound).or(as_before).unwrap_or(USUAL_WORKGROUP_ITEMS).clamp(1, 2048);
    let group_waves = (items.div_ceil(lanes) as usize * simds).div_ceil(4);
    let workgroup = format!("in workgroups of {items} work-items");
    if let Some(asked) = options.waves_per_simd {
        let all = asked.clamp(1, *target.wave_slots) as usize * simds;
        let group_waves = if all % group_waves == 0 { group_waves } else { simds };
        said.push(format!("A SIMD holds {}, as asked.", waves((all / simds) as f64)));
        return [group_waves, all / group_waves];
    }

    let lacks_lds = resources.lds_bytes.is_none() || resources.lds_is_least;
    let [vgprs, agprs] = code.least_vgprs(0..kernel.rows.len());
    if resources.vgprs.is_none() {
        (resources.vgprs, resources.agprs) = (Some(vgprs), Some(agprs));
    }
    resources.workgroup_size = Some([items, 1, 1]);
    let possible = target.occupancy(&resources.demand());
    let limits: Vec<_> = possible.tightest().map(|limit| limit.resource.label()).collect();
    let mut why = format!("the most that {} allow", limits.join(" and "));
    let mut per_simd = possible.waves_per_simd;
    let uses_lds = code.instructions().iter().any(|one| one.unit == wavelens_machine::Unit::Lds);
    let may_lack_lds = lacks_lds && uses_lds && resources.lds_bytes.unwrap_or(0) == 0;
    match earlier {
        // More waves fit only where registers were what held the earlier build back.
        Some(earlier) if earlier.waves_per_simd < per_simd && !was_short_of_registers(earlier) => {
            (per_simd, why) = (earlier.waves_per_simd, "as in the earlier capture".into());
        }
        _ if may_lack_lds => why += "; LDS that is set at launch may allow fewer",
        _ => {}
    }
    let groups = ((per_simd * simds as f64) as usize / group_waves).max(1);
    let held = (groups * group_waves) as f64 / simds as f64;
    said.push(format!("A SIMD holds {}, {workgroup}: {why}.", waves(held.max(1.0))));
    [group_waves, groups]
}

fn was_short_of_registers(earlier: &Earlier) -> bool {
    let possible = earlier.target.occupancy(&earlier.resources.demand());
    let is_registers =
        |limit: &wavelens_machine::Limit| limit.resource == wavelens_machine::Resource::Vgprs;
    !possible.is_upper_bound
        && possible.waves_per_simd <= earlier.waves_per_simd
        && possible.tightest().all(is_registers)
}

pub(super) fn waves(count: f64) -> String {
    format!("{} wave{}", (count * 100.0).round() / 100.0, if count == 1.0 { "" } else { "s" })
}

fn branches(kernel: &Kernel, likely: &LikelyPaths<'_>) -> Vec<String> {
    let place = |row: usize| match kernel.lines.get(row) {
        Some(line) => format!("line {line}"),
        None => format!("{:#x}", kernel.rows[row].pc.address),
    };
    let ways = [
        (Way::Taken, "Taken, since more work lies that way"),
        (Way::NotTaken, "Not taken, since no more work lies that way"),
        (Way::HalfPassBarrier, "Half of the waves skip a barrier, so that the halves take turns"),
    ];
    let sentence = |(way, words): (Way, &str)| {
        let places: Vec<_> =
            likely.choices().filter(|it| it.way == way).map(|it| place(it.row)).collect();
        let noun = if places.len() == 1 { "branch" } else { "branches" };
        (!places.is_empty()).then(|| format!("{words}: the {noun} at {}.", places.join(", ")))
    };
    ways.into_iter().filter_map(sentence).collect()
}

fn calls(code: &Code) -> Option<String> {
    let calls = code.instructions().iter().filter(|one| one.action == Action::Call).count();
    (calls > 0).then(|| format!("The functions that it calls, in {calls} places, take no time."))
}
