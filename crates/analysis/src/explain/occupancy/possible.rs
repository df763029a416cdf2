//! The occupancy that a kernel's registers and LDS allow.

use serde::Serialize;
use wavelens_decode::Family;

use crate::Resources;

/// Something of which there can be too little for more waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resource {
    /// The wave slots of a SIMD.
    Slots,
    /// Vector registers, accumulation registers included.
    Vgprs,
    /// Scalar registers, on gfx9.
    Sgprs,
    /// LDS.
    Lds,
    /// The barriers of a compute unit, of which each workgroup takes one.
    Barriers,
    /// Workgroups to run.
    Grid,
}

impl Resource {
    /// A few words for people.
    pub fn label(self) -> &'static str {
        ["wave slots", "VGPRs", "SGPRs", "LDS", "barriers", "the grid"][self as usize]
    }
}

/// What one resource alone allows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Limit {
    /// The resource.
    pub resource: Resource,
    /// The waves for each SIMD, in whole workgroups, so not always a whole number.
    pub waves_per_simd: f64,
    /// What the kernel takes: registers, or bytes of LDS.
    pub used: Option<u32>,
    /// The most that it could take with one more workgroup on a compute unit.
    pub next_step: Option<u32>,
}

/// What a kernel's resources allow.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Possible {
    /// The least of the limits.
    pub waves_per_simd: f64,
    /// The same with one more workgroup on a compute unit, if the slots allow that.
    pub next_waves_per_simd: Option<f64>,
    /// The wave slots of a SIMD.
    pub slots: u32,
    /// Whether some resource is unknown, and may allow less.
    pub is_upper_bound: bool,
    /// Each known limit.
    pub limits: Vec<Limit>,
}

impl Possible {
    /// The limits that allow least. Where the slots are among them, the others do not matter.
    pub fn tightest(&self) -> impl Iterator<Item = &Limit> {
        let is_full = self.next_waves_per_simd.is_none();
        let tight = self.limits.iter().filter(|limit| limit.waves_per_simd <= self.waves_per_simd);
        tight.filter(move |limit| (limit.resource == Resource::Slots) == is_full)
    }
}

/// A store of `size` that is handed out in multiples of `granule`.
#[derive(Clone, Copy, Debug)]
struct Pool {
    size: u32,
    granule: u32,
}

impl Pool {
    fn takers(self, each: u32) -> u32 {
        self.size / self.granule / each.div_ceil(self.granule).max(1)
    }

    fn most_for(self, takers: u32) -> u32 {
        self.size / self.granule / takers * self.granule
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    gfxip: u32,
    slots: u32,
    /// From gfx10 on, for wave32.
    vgprs: Option<Pool>,
    lds: Option<Pool>,
    /// Whether a workgroup may be confined to half of a WGP.
    has_cu_mode: bool,
    /// Whether accumulation registers have a file of their own.
    splits_vgprs: bool,
}

/// The most SGPRs of a wave, and the waves that then fit a gfx9 SIMD.
const SGPR_STEPS: [(u32, u32); 4] = [(80, 10), (88, 9), (100, 8), (u32::MAX, 7)];

impl Target {
    /// Without the GPU's name, what all GPUs of its family that can be traced have in common.
    pub(super) fn of(
        gpu: Option<&str>,
        gfxip: Option<u32>,
        family: Option<Family>,
    ) -> Option<Target> {
        let pool = |size, granule| Some(Pool { size, granule });
        let kib = |size: u32, granule| pool(size * 1024, granule);
        let model = gpu.map_or("", |gpu| gpu.trim_start_matches("gfx"));
        let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| model.starts_with(prefix));
        let (gfxip, slots, vgprs, lds) = match (model, gfxip) {
            ("950", _) => (9, 8, pool(512, 8), kib(160, 1280)),
            _ if is(&["90a", "94"]) => (9, 8, pool(512, 8), kib(64, 512)),
            _ if is(&["90"]) => (9, 10, pool(256, 4), kib(64, 512)),
            _ if is(&["101"]) => (10, 20, pool(1024, 8), kib(128, 512)),
            _ if is(&["125"]) || family == Some(Family::Mi400) => {
                (12, 16, pool(1024, 16), kib(320, 2048))
            }
            _ if is(&["1100", "1101", "1151", "120"]) || family == Some(Family::Gfx12) => {
                (11, 16, pool(1536, 24), kib(128, 1024))
            }
            _ if is(&["103", "110", "115"]) => (11, 16, pool(1024, 16), kib(128, 1024)),
            ("", Some(9)) => (9, 8, pool(512, 8), None),
            ("", Some(11)) => (11, 16, None, kib(128, 1024)),
            _ => return None,
        };
        Some(Target {
            gfxip,
            slots,
            vgprs,
            lds,
            has_cu_mode: matches!(gfxip, 10 | 11),
            splits_vgprs: model == "908",
        })
    }

    pub(super) fn possible(&self, kernel: &Resources, knows_dynamic_lds: bool) -> Possible {
        let halves = if self.has_cu_mode && kernel.wgp_mode == Some(false) { 2 } else { 1 };
        let simds = 4 / halves;
        let items = kernel.workgroup_size.map(|size| size.into_iter().fold(1, u32::saturating_mul));
        let lanes = kernel.wave_size.filter(|lanes| *lanes > 0);
        let group_waves = items.zip(lanes).map(|(items, lanes)| items.div_ceil(lanes).max(1));
        let waves = group_waves.unwrap_or(1);
        let groups_of = |waves_per_simd: u32| waves_per_simd * simds / waves;

        let widening = if self.gfxip > 9 && lanes == Some(64) { 2 } else { 1 };
        let vgpr_pool = self.vgprs.filter(|_| lanes.is_some());
        let vgpr_pool = vgpr_pool
            .map(|all| Pool { size: all.size / widening, granule: all.granule / widening });
        let agprs = kernel.agprs.filter(|_| self.splits_vgprs).unwrap_or(0);
        let vgprs = vgpr_pool.zip(kernel.vgprs.map(|vgprs| vgprs.max(agprs)));
        let sgprs = kernel.sgprs.filter(|_| self.gfxip == 9);
        let lds_pool = self.lds.map(|all| Pool { size: all.size / halves, ..all });
        let lds =
            lds_pool.zip(kernel.lds_bytes).filter(|(_, bytes)| *bytes > 0 && group_waves.is_some());

        let by_sgprs =
            |used| SGPR_STEPS.iter().find(|step| used <= step.0).map_or(0, |step| step.1);
        let barriers = if self.has_cu_mode && halves == 1 { 32 } else { 16 };
        let all_groups = [
            Some((Resource::Slots, groups_of(self.slots), None)),
            vgprs.map(|(pool, used)| (Resource::Vgprs, groups_of(pool.takers(used)), Some(used))),
            sgprs.map(|used| (Resource::Sgprs, groups_of(by_sgprs(used)), Some(used))),
            lds.map(|(pool, used)| (Resource::Lds, pool.takers(used), Some(used))),
            (waves > 1).then_some((Resource::Barriers, barriers, None)),
        ];
        let per_simd = |groups: u32| f64::from(groups) * f64::from(waves) / f64::from(simds);
        let limit = |(resource, groups, used): (Resource, u32, Option<u32>)| {
            let wanted = (groups + 1).saturating_mul(waves).div_ceil(simds);
            let next_step = match resource {
                _ if wanted > self.slots => None,
                Resource::Vgprs => vgpr_pool.map(|pool| pool.most_for(wanted)),
                Resource::Sgprs => {
                    SGPR_STEPS.iter().rfind(|step| step.1 >= wanted).map(|step| step.0)
                }
                Resource::Lds => lds_pool.map(|pool| pool.most_for(groups + 1)),
                _ => None,
            };
            Limit { resource, waves_per_simd: per_simd(groups), used, next_step }
        };
        let groups = all_groups.iter().flatten().map(|limit| limit.1).min().unwrap_or(0);
        let knows_lds = knows_dynamic_lds && (lds.is_some() || kernel.lds_bytes == Some(0));
        Possible {
            waves_per_simd: per_simd(groups),
            next_waves_per_simd: (groups < groups_of(self.slots)).then(|| per_simd(groups + 1)),
            slots: self.slots,
            is_upper_bound: vgprs.is_none() || group_waves.is_none() || !knows_lds,
            limits: all_groups.into_iter().flatten().map(limit).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The waves for each SIMD, and the tightest limit with its next step.
    fn allowed(
        gpu: &str,
        [vgprs, sgprs, lds, items, lanes]: [u32; 5],
    ) -> (f64, Resource, Option<u32>) {
        let resources = Resources {
            vgprs: Some(vgprs),
            sgprs: Some(sgprs),
            lds_bytes: Some(lds),
            workgroup_size: Some([items, 1, 1]),
            wave_size: Some(lanes),
            ..Resources::default()
        };
        let possible = Target::of(Some(gpu), None, None).unwrap().possible(&resources, true);
        let limit = *possible.tightest().next().unwrap();
        assert!(!possible.is_upper_bound);
        (possible.waves_per_simd, limit.resource, limit.next_step)
    }

    #[test]
    fn each_resource_can_be_the_limit() {
        assert_eq!(allowed("gfx942", [64, 32, 0, 256, 64]), (8.0, Resource::Slots, None));
        assert_eq!(allowed("gfx942", [176, 32, 0, 256, 64]), (2.0, Resource::Vgprs, Some(168)));
        assert_eq!(allowed("gfx942", [32, 102, 0, 256, 64]), (7.0, Resource::Sgprs, Some(100)));
        assert_eq!(
            allowed("gfx942", [32, 32, 36_864, 128, 64]),
            (0.5, Resource::Lds, Some(32_768))
        );
        assert_eq!(
            allowed("gfx950", [32, 32, 65_536, 256, 64]),
            (2.0, Resource::Lds, Some(53_760))
        );
        assert_eq!(allowed("gfx1100", [104, 32, 0, 128, 32]), (12.0, Resource::Vgprs, Some(96)));
        assert_eq!(allowed("gfx1100", [104, 32, 0, 256, 64]), (7.0, Resource::Vgprs, Some(96)));
        assert_eq!(allowed("gfx1250", [32, 32, 0, 64, 32]), (8.0, Resource::Barriers, None));
    }
}
