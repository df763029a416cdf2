//! A hot wait on `lgkmcnt` retires scalar loads and LDS accesses together.

use super::{Facts, Finding, Words};
use crate::explain::{AccessKind, Counter, Wait};

const LEAST_SHARE: f64 = 0.02;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let mostly_retires = |wait: &Wait, kind| {
        let of_kind = wait
            .operations
            .iter()
            .filter(|each| each.kind == kind && each.counter == Counter::Lgkm);
        2 * of_kind.map(|each| each.retired).sum::<u64>() > wait.hits
    };
    let mixed = facts.charges().filter(|(wait, operation, _)| {
        operation.kind == AccessKind::Scalar
            && facts.is_in_hot_loop(wait.site.row.index())
            && mostly_retires(wait, AccessKind::Scalar)
            && mostly_retires(wait, AccessKind::Lds)
    });
    let by_load = mixed.map(|(_, load, time)| (load.site.row.index(), time));
    let costs = facts.at_least(LEAST_SHARE, by_load)?;
    let words = Words {
        rule: "scalar_load_among_lds",
        title: "Scalar load among LDS accesses",
        evidence: format!(
            "In a hot loop, waits for lgkmcnt(0) retire both scalar loads and LDS accesses, and take \
             {}. Scalar loads finish in any order, so no count but 0 can be waited for.",
            facts.of_wave_time(&costs)
        ),
        advice: "Move the scalar load out of the loop, or away from the LDS accesses.".into(),
    };
    Some(facts.finding(&costs, words))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

    const RULE: &str = "scalar_load_among_lds";
    const REST: &str = "ds_read_b32 v1, v0\n s_waitcnt lgkmcnt(0) | stall 200\n end";

    #[test]
    fn fires_on_a_scalar_load_in_the_loop() {
        let found =
            finding(RULE, &gfx9(&format!("loop 8\n s_load_dword s0, s[2:3], 0x0\n {REST}")));
        assert!(found.unwrap().sites[0].site.instruction.starts_with("s_load"));
    }

    #[test]
    fn spares_one_before_the_loop() {
        assert_eq!(
            finding(RULE, &gfx9(&format!("s_load_dword s0, s[2:3], 0x0\n loop 8\n {REST}"))),
            None
        );
    }
}
