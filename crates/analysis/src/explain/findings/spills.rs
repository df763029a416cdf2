//! A loop keeps values in scratch memory.

use wavelens_machine::Traits;

use super::{Facts, Finding, Words};

const LEAST_SHARE: f64 = 0.02;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let (table, resources) = (facts.table, &facts.kernel.resources);
    let is_in_loop =
        |row| table.instruction(row).has(Traits::SCRATCH) && table.loop_of(row).is_some();
    let costs = facts.at_least(LEAST_SHARE, facts.cost_of_accesses(is_in_loop))?;
    let (cause, advice) = match resources.vgpr_spills {
        Some(0) => (
            " The compiler spilled no VGPR, so this is a private array or the stack.".to_owned(),
            "Index private arrays only with constants, by unrolling, so that they stay in registers.",
        ),
        spills => (
            spills.map(|count| format!(" The compiler spilled {count} VGPRs.")).unwrap_or_default(),
            "Keep fewer values live, or allow more registers with a lower occupancy target \
             (__launch_bounds__, waves_per_eu).",
        ),
    };
    let words = Words {
        rule: "spills",
        title: "Scratch memory in a loop",
        evidence: format!(
            "Accesses to scratch memory in loops, and the waits for them, take {}.{cause}",
            facts.of_wave_time(&costs)
        ),
        advice: advice.into(),
    };
    (resources.scratch_bytes != Some(0)).then(|| {
        facts
            .finding(&costs, words)
            .with(resources.vgpr_spills.map(|count| ("vgpr_spills", count.into())))
    })
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    const RELOAD: &str = "scratch_load_dword v1, off, s32\n s_waitcnt vmcnt(0) | stall 100";

    #[test]
    fn fires_in_a_loop() {
        let found = finding("spills", &gfx9(&format!("loop 8\n {RELOAD}\n end"))).unwrap();
        assert_eq!((found.sites[0].site.address, found.cycles), (0x1000, 8 * 108));
    }

    #[test]
    fn fires_on_spills_through_the_scratch_descriptor() {
        let source = "loop 8\n buffer_store_dword v1, off, s[0:3], 0 offset:4
            buffer_load_dword v1, off, s[0:3], 0 offset:4\n s_waitcnt vmcnt(0) | stall 100\n end";
        assert!(finding("spills", &gfx9(source)).is_some());
        assert_eq!(finding("spills", &gfx9(&source.replace("v1, off,", "v1, v0,"))), None);
    }

    #[test]
    fn spares_a_reload_after_the_loop() {
        assert_eq!(
            finding("spills", &gfx9(&format!("loop 8\n v_add_f32 v1, v1, v1\n end\n {RELOAD}"))),
            None
        );
    }
}
