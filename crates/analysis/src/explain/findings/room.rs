//! What a kernel's resources leave room for. All advice on buffers and occupancy comes from here,
//! so that no finding asks for what another would take away.

use wavelens_machine::{Traits, Unit};

use super::Facts;
use crate::explain::{Limit, Resource};

/// To give up more of a resource than this is to write another kernel.
const LARGEST_CUT: f64 = 1.0 / 3.0;

impl Facts<'_> {
    /// The limits that keep more waves out, if each is near enough to its next step.
    pub(super) fn limits_within_reach(&self) -> Option<Vec<&Limit>> {
        let occupancy = &self.kernel.occupancy;
        let possible =
            occupancy.possible.as_ref().filter(|all| all.next_waves_per_simd.is_some())?;
        // In a single round, no wave was kept out.
        occupancy.achieved.filter(|achieved| !achieved.is_single_round)?;
        let limits: Vec<_> =
            possible.tightest().filter(|it| occupancy.limited_by.contains(&it.resource)).collect();
        let is_near = |limit: &&Limit| match limit.used.zip(limit.next_step) {
            Some((used, next)) => f64::from(next) >= (1.0 - LARGEST_CUT) * f64::from(used),
            None => limit.resource == Resource::Barriers,
        };
        (!limits.is_empty() && limits.iter().all(is_near)).then_some(limits)
    }

    /// Where the loads of one more iteration of a loop would have to go, if there is no room for
    /// them there, or only room that more waves need.
    pub(super) fn lacks_room_for_a_buffer(&self, number: u32) -> Option<Resource> {
        let (kernel, target) = (self.kernel, self.target());
        let (possible, each) = (kernel.occupancy.possible.as_ref()?, kernel.numbered_loop(number)?);
        let [mut in_registers, mut in_lds] = [0.0; 2];
        for (row, _, slot) in
            self.accesses().filter(|(row, ..)| self.table.loop_of(*row) == Some(number))
        {
            let one = self.table.instruction(row);
            let sum = if one.has(Traits::INTO_LDS) { &mut in_lds } else { &mut in_registers };
            if one.unit == Unit::VectorMemory && one.has(Traits::LOAD) {
                *sum +=
                    f64::from(one.lane_bytes) * crate::explain::ratio(slot.hits, each.iterations);
            }
        }
        let lanes = kernel.resources.wave_size.unwrap_or(*target.wave_size);
        let waves = kernel
            .occupancy
            .achieved
            .map_or(possible.waves_per_simd, |it| it.peak_waves_per_simd.into());
        let items =
            kernel.resources.workgroup_size.map(|size| size.map(f64::from).iter().product::<f64>());
        let groups = items.map(|items| (4.0 * waves * f64::from(lanes) / items).ceil() as u32);
        let most_lds =
            groups.map(|groups| target.lds.most_for(groups).min(*target.workgroup_lds_bytes));
        let most_vgprs = target.vgprs_for(lanes).most_for(waves.ceil() as u32);
        let vgprs = kernel.resources.vgprs.or(kernel.occupancy.least_vgprs);
        let needs = [
            (
                Resource::Lds,
                kernel.resources.lds_bytes.zip(most_lds),
                in_lds * items.unwrap_or(1.0),
            ),
            (Resource::Vgprs, vgprs.zip(Some(most_vgprs)), in_registers / 4.0),
        ];
        let contested = self.limits_within_reach().unwrap_or_default();
        let is_short = |(resource, known, more): &(Resource, Option<(u32, u32)>, f64)| {
            let overflows =
                known.is_some_and(|(used, most)| f64::from(used) + more > f64::from(most));
            *more > 0.0 && (overflows || contested.iter().any(|limit| limit.resource == *resource))
        };
        needs.into_iter().find(is_short).map(|(resource, ..)| resource)
    }

    /// How to give the loads of a loop, or of straight code, more time.
    pub(super) fn advice_to_load_earlier(&self, in_loop: Option<u32>) -> String {
        let advice = match in_loop.map(|number| self.lacks_room_for_a_buffer(number)) {
            None => "Issue the loads earlier and put independent work before the wait.".to_owned(),
            Some(None) => {
                "Issue the loads an iteration earlier than now (one more buffer).".to_owned()
            }
            Some(Some(resource)) => format!(
                "Issue the loads as soon as their buffer is free. One more buffer does not fit the {} \
                 {}.",
                resource.label(),
                if self.limits_within_reach().is_some() {
                    "beside more waves"
                } else {
                    "at this occupancy"
                }
            ),
        };
        let is_held_by_grid = self.kernel.occupancy.limited_by == [Resource::Grid];
        match is_held_by_grid || self.limits_within_reach().is_some() {
            true => format!("{advice} Or run more waves on each SIMD."),
            false => advice,
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{explain, gfx9};

    /// The advice on a loop that waits for 16 bytes for each lane, by two waves in each of two rounds.
    fn advice(load: &str, vgprs: u32, lds_bytes: u32) -> String {
        let waves =
            (0..4).map(|wave| ([0, 0, wave as u8 % 2], 100 + wave / 2 * 4000 + wave % 2 * 4));
        let script = gfx9(&format!(
            "loop 8\n {load}\n s_waitcnt vmcnt(0) | stall 400\n v_bitop3_b32 v0, v4, v0, v0\n end"
        ));
        let findings =
            explain(&script.launch(256, vgprs).lds_blocks(lds_bytes / 1280).waves(waves)).findings;
        findings.into_iter().map(|finding| finding.advice).collect()
    }

    #[test]
    fn advice_fits_the_resources_and_agrees_with_itself() {
        let (into_lds, plain) =
            ("global_load_lds_dwordx4 v0, s[0:1]", "global_load_dwordx4 v[4:7], v0, s[0:1]");
        let full = advice(into_lds, 64, 81_920);
        assert!(
            full.contains("does not fit the LDS") && !full.contains("(one more buffer)"),
            "{full}"
        );
        let near = advice(plain, 176, 0);
        assert!(
            near.contains("at most 168 VGPRs") && !near.contains("(one more buffer)"),
            "{near}"
        );
        let roomy = advice(into_lds, 256, 1280);
        assert!(roomy.contains("(one more buffer)") && !roomy.contains("at most"), "{roomy}");
    }
}
