//! The occupancy that a kernel's registers and LDS allow.

use serde::Serialize;

use super::Target;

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
    /// The same once each of the tightest takes its next step, if the slots allow that.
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

/// What a kernel takes. What is not known sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Demand {
    /// Vector registers, with the accumulation registers where both share a file.
    pub vgprs: Option<u32>,
    /// Accumulation registers.
    pub agprs: Option<u32>,
    /// Scalar registers, VCC and the other special ones included.
    pub sgprs: Option<u32>,
    /// LDS for each workgroup.
    pub lds_bytes: Option<u32>,
    /// Whether the registers or the LDS may be more than is stated.
    pub is_lower_bound: bool,
    /// The work-items of a workgroup.
    pub workgroup_items: Option<u32>,
    /// The lanes of a wave.
    pub wave_size: Option<u32>,
    /// Whether a workgroup may spread over both compute units of a WGP.
    pub wgp_mode: Option<bool>,
}

/// A store that is handed out in multiples of a granule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pool {
    /// All of it.
    pub size: u32,
    /// The least that is handed out.
    pub granule: u32,
}

impl Pool {
    /// How many can have `each` at once.
    pub fn takers(self, each: u32) -> u32 {
        self.size / self.granule / each.div_ceil(self.granule).max(1)
    }

    /// The most that each of `takers` can have.
    pub fn most_for(self, takers: u32) -> u32 {
        self.size / self.granule / takers.max(1) * self.granule
    }
}

/// Each wave has these for the trap handler, beyond its own.
const TRAP_SGPRS: u32 = 16;

impl Target {
    /// The vector registers of a SIMD, as waves of `lanes` lanes see them.
    pub fn vgprs_for(&self, lanes: u32) -> Pool {
        let widening = if lanes > *self.wave_size { 2 } else { 1 };
        Pool { size: self.vgprs.size / widening, granule: self.vgprs.granule / widening }
    }

    /// The waves that fit a SIMD, and what limits them.
    pub fn occupancy(&self, kernel: &Demand) -> Possible {
        let halves = if *self.has_wgps && kernel.wgp_mode == Some(false) { 2 } else { 1 };
        let (simds, slots) = (4 / halves, *self.wave_slots);
        let only_size = (!*self.has_wgps).then_some(*self.wave_size);
        let lanes = kernel.wave_size.filter(|lanes| *lanes > 0).or(only_size);
        let group_waves =
            kernel.workgroup_items.zip(lanes).map(|(items, lanes)| items.div_ceil(lanes).max(1));
        // With one wave for each SIMD, a workgroup wastes no room.
        let waves = group_waves.unwrap_or(simds);
        let groups_of = |waves_per_simd: u32| waves_per_simd * simds / waves;

        let vgpr_pool = self.vgprs_for(lanes.unwrap_or(*self.wave_size));
        let agprs = kernel.agprs.filter(|_| *self.splits_vgprs).unwrap_or(0);
        let vgprs = kernel.vgprs.map(|vgprs| vgprs.max(agprs));
        let sgprs = self.sgprs.zip(kernel.sgprs);
        let by_sgprs = |pool: Pool, used: u32| pool.takers(used.saturating_add(TRAP_SGPRS));
        let lds_pool = Pool { size: self.lds.size / halves, ..*self.lds };
        let lds = kernel.lds_bytes.filter(|bytes| *bytes > 0 && group_waves.is_some());

        let barriers = if *self.has_wgps && halves == 1 { 32 } else { 16 };
        let all_groups = [
            Some((Resource::Slots, groups_of(slots), None)),
            vgprs.map(|used| (Resource::Vgprs, groups_of(vgpr_pool.takers(used)), Some(used))),
            sgprs
                .map(|(pool, used)| (Resource::Sgprs, groups_of(by_sgprs(pool, used)), Some(used))),
            lds.map(|used| (Resource::Lds, lds_pool.takers(used), Some(used))),
            group_waves.is_some_and(|waves| waves > 1).then_some((
                Resource::Barriers,
                barriers,
                None,
            )),
        ];
        let per_simd = |groups: u32| f64::from(groups) * f64::from(waves) / f64::from(simds);
        let limit = |(resource, groups, used): (Resource, u32, Option<u32>)| {
            let wanted = (groups + 1).saturating_mul(waves).div_ceil(simds);
            let next_step = match resource {
                _ if wanted > slots => None,
                Resource::Vgprs => Some(vgpr_pool.most_for(wanted)),
                Resource::Sgprs => self.sgprs.map(|pool| pool.most_for(wanted) - TRAP_SGPRS),
                Resource::Lds => Some(lds_pool.most_for(groups + 1)),
                _ => None,
            };
            Limit { resource, waves_per_simd: per_simd(groups), used, next_step }
        };
        let groups = all_groups.iter().flatten().map(|limit| limit.1).min().unwrap_or(0);
        // Registers are freed on every SIMD alike, which can make room for several workgroups.
        let lifted = |(resource, allowed, _): &(Resource, u32, Option<u32>)| match resource {
            _ if *allowed > groups => *allowed,
            Resource::Vgprs | Resource::Sgprs => {
                groups_of((groups + 1).saturating_mul(waves).div_ceil(simds))
            }
            _ => groups + 1,
        };
        let next_groups = all_groups.iter().flatten().map(lifted).min().unwrap_or(0);
        let knows_all = vgprs.is_some() && group_waves.is_some() && kernel.lds_bytes.is_some();
        Possible {
            waves_per_simd: per_simd(groups),
            next_waves_per_simd: (groups < groups_of(slots)).then(|| per_simd(next_groups)),
            slots,
            is_upper_bound: kernel.is_lower_bound || !knows_all,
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
        let demand = Demand {
            vgprs: Some(vgprs),
            sgprs: Some(sgprs),
            lds_bytes: Some(lds),
            workgroup_items: Some(items),
            wave_size: Some(lanes),
            ..Demand::default()
        };
        let possible = Target::named(gpu).unwrap().occupancy(&demand);
        let limit = *possible.tightest().next().unwrap();
        assert!(!possible.is_upper_bound);
        (possible.waves_per_simd, limit.resource, limit.next_step)
    }

    #[test]
    fn each_resource_can_be_the_limit() {
        assert_eq!(allowed("gfx942", [64, 32, 0, 256, 64]), (8.0, Resource::Slots, None));
        assert_eq!(allowed("gfx942", [176, 32, 0, 256, 64]), (2.0, Resource::Vgprs, Some(168)));
        assert_eq!(allowed("gfx942", [32, 102, 0, 256, 64]), (6.0, Resource::Sgprs, Some(96)));
        assert_eq!(allowed("gfx942", [32, 81, 0, 256, 64]), (7.0, Resource::Sgprs, Some(80)));
        assert_eq!(allowed("gfx942", [32, 80, 0, 256, 64]), (8.0, Resource::Slots, None));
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
