//! How many waves of a kernel without a trace run at once, and in what workgroups.

use wavelens_machine::{Resource, Target, Unit};

use super::Options;
use super::input::Kernel;
use super::like::Earlier;

pub(super) const USUAL_WORKGROUP_ITEMS: u32 = 256;
/// What compilers allow for when a kernel states no bound.
const UNBOUNDED_WORKGROUP_ITEMS: u32 = 1024;

/// The waves on the modelled SIMDs.
#[derive(Clone, Copy, Debug)]
pub(super) struct Resident {
    pub workgroups: usize,
    pub workgroup_waves: usize,
    pub lanes: u32,
}

impl Resident {
    pub(super) fn waves(&self) -> usize {
        self.workgroups * self.workgroup_waves
    }
}

pub(super) fn of(
    kernel: &Kernel,
    options: &Options,
    earlier: Option<&Earlier>,
    said: &mut Vec<String>,
) -> Resident {
    let (code, mut resources) = (&kernel.linked.code, kernel.declared.resources);
    let (target, simds) = (code.target(), *code.target().timing.simds as usize);
    let as_before = earlier.filter(|it| it.target == target).and_then(|it| it.resources.wave_size);
    let lanes = resources.wave_size.or(as_before).unwrap_or(*target.wave_size);
    said.extend(
        (resources.wave_size.is_none() && *target.has_wgps)
            .then(|| format!("A wave has {lanes} lanes.")),
    );
    let (items, whence) = workgroup_items(kernel, earlier, lanes);
    let workgroup_waves = (items.div_ceil(lanes) as usize * simds).div_ceil(4);

    let [vgprs, agprs] = code.least_vgprs(0..kernel.linked.rows.len());
    resources.vgprs = resources.vgprs.max(Some(vgprs));
    resources.agprs = resources.agprs.max(Some(agprs));
    (resources.workgroup_size, resources.wave_size) = (Some([items, 1, 1]), Some(lanes));
    let possible = target.occupancy(&resources.demand());
    let limits: Vec<_> = possible.tightest().map(|limit| limit.resource.label()).collect();
    let (limits, allowed) = (limits.join(" and "), possible.waves_per_simd);
    if let Some(asked) = options.waves_per_simd {
        let all = asked.clamp(1, *target.wave_slots) as usize * simds;
        let though = (allowed < (all / simds) as f64)
            .then(|| format!(", though its {limits} would allow only {}", waves(allowed)));
        said.push(format!("{}{}.", as_asked(asked, target), though.unwrap_or_default()));
        let (workgroup_waves, items, whence) = match all % workgroup_waves {
            0 => (workgroup_waves, items, whence),
            _ => (simds, 4 * lanes, "since no whole number of the kernel's own would give that"),
        };
        said.push(format!("A workgroup has {items} work-items, {whence}."));
        return Resident { workgroups: all / workgroup_waves, workgroup_waves, lanes };
    }

    let uses_lds = code.instructions().iter().any(|one| one.unit == Unit::Lds);
    let may_lack_lds = uses_lds && resources.lds_bytes.unwrap_or(0) == 0;
    let is_stated = kernel.declared.resources.vgprs.is_some() && !may_lack_lds;
    let (per_simd, why) = match earlier {
        _ if allowed == 0.0 => {
            (0.0, format!("the least that can run, though its {limits} would not allow even that"))
        }
        Some(earlier)
            if earlier.waves_per_simd < allowed && !(is_stated && may_fit_more(earlier)) =>
        {
            (earlier.waves_per_simd, "as in the earlier capture".into())
        }
        _ if may_lack_lds => (
            allowed,
            format!(
                "the most that its {limits} will allow; LDS that is set at launch may allow fewer"
            ),
        ),
        _ => (allowed, format!("the most that its {limits} will allow")),
    };
    let workgroups = ((per_simd * simds as f64) as usize / workgroup_waves).max(1);
    let held = (workgroups * workgroup_waves) as f64 / simds as f64;
    said.push(format!("A SIMD holds {}, {why}.", waves(held.max(1.0))));
    said.push(format!("A workgroup has {items} work-items, {whence}."));
    Resident { workgroups, workgroup_waves, lanes }
}

/// With the words for where that comes from.
fn workgroup_items(kernel: &Kernel, earlier: Option<&Earlier>, lanes: u32) -> (u32, &'static str) {
    let bound =
        kernel.declared.largest_workgroup.filter(|items| *items != UNBOUNDED_WORKGROUP_ITEMS);
    let as_before = |earlier: &Earlier| {
        let traced = earlier.workgroup_waves as u32 * 4 / *earlier.target.timing.simds * lanes;
        earlier.resources.workgroup_items().unwrap_or(traced)
    };
    let sources = [
        (kernel.declared.resources.workgroup_items(), "as the kernel states"),
        (bound, "the most that it was compiled for"),
        (earlier.map(as_before), "as in the earlier capture"),
    ];
    let first = sources.into_iter().find_map(|(items, whence)| Some((items?, whence)));
    let (items, whence) = first.unwrap_or((USUAL_WORKGROUP_ITEMS, "as is usual"));
    (items.clamp(1, UNBOUNDED_WORKGROUP_ITEMS), whence)
}

/// More waves fit only where what held the earlier build back is known of this one.
fn may_fit_more(earlier: &Earlier) -> bool {
    let possible = earlier.target.occupancy(&earlier.resources.demand());
    let is_known = |resource| matches!(resource, Resource::Vgprs | Resource::Lds);
    possible.waves_per_simd <= earlier.waves_per_simd
        && possible.tightest().all(|limit| is_known(limit.resource))
}

/// The start of a sentence.
pub(super) fn as_asked(asked: u32, target: &Target) -> String {
    let held = asked.clamp(1, *target.wave_slots);
    let how = if held == asked { "as asked" } else { "the nearest to what was asked" };
    format!("A SIMD holds {}, {how}", waves(held.into()))
}

pub(super) fn waves(count: f64) -> String {
    format!("{} wave{}", (count * 100.0).round() / 100.0, if count == 1.0 { "" } else { "s" })
}
