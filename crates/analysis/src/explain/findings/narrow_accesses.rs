//! Neighbouring words are accessed one by one, where one wide instruction would do.

use std::collections::BTreeSet;

use super::{Facts, Finding, Words};
use crate::explain::addresses::{self, Run};

const LEAST_SHARE: f64 = 0.03;

/// The rows of the runs.
pub(super) fn rows(runs: &[Run]) -> BTreeSet<usize> {
    runs.iter().flat_map(|run| run.rows.iter().copied()).collect()
}

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let runs = addresses::narrow_runs(facts.table);
    let narrow = rows(&runs);
    let own = narrow.iter().map(|row| (*row, facts.table.slot(*row).own()));
    let costs = facts.at_least(LEAST_SHARE, own)?;
    let cycles =
        |run: &&Run| run.rows.iter().map(|row| facts.table.slot(*row).own().cycles).sum::<u64>();
    let worst = runs.iter().max_by_key(cycles)?;
    let first = facts.table.instruction(worst.rows[0]);
    let (offsets, advice) = if worst.is_adjacent {
        (
            "one base and adjacent offsets",
            "Align the data to 16 bytes and access it as 128-bit vectors.",
        )
    } else {
        (
            "an address of its own for each",
            "Give each lane neighbouring elements, and access them as 128-bit vectors. Where the \
             layout is fixed, exchange them through LDS first.",
        )
    };
    let words = Words {
        rule: "narrow_accesses",
        title: "Narrow accesses",
        evidence: format!(
            "{} accesses of at most 32 bits come in runs, such as {} {} with {offsets}. \
             Issuing them takes {}.",
            narrow.len(),
            worst.rows.len(),
            first.mnemonic,
            facts.of_wave_time(&costs)
        ),
        advice: advice.into(),
    };
    let figures = [("accesses", narrow.len() as f64), ("lane_bytes", first.lane_bytes.into())];
    Some(facts.finding(&costs, words).with(figures))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{explain, families, finding, gfx9};

    fn sites(stride: u32, between: &str) -> Option<usize> {
        let load = |n| {
            format!("global_load_dword v{}, v0, s[0:1] offset:{}\n {between}\n", n + 1, n * stride)
        };
        let source = format!("loop 8\n {} end", (0..4).map(load).collect::<String>());
        finding("narrow_accesses", &gfx9(&source)).map(|found| found.sites.len())
    }

    #[test]
    fn fires_on_four_adjacent_words() {
        assert_eq!(sites(4, "v_add_u32 v9, v9, v0"), Some(4));
    }

    #[test]
    fn spares_strides_and_bases_that_change() {
        assert_eq!(sites(256, ""), None);
        assert_eq!(sites(4, "v_add_u32 v0, v9, v0"), None);
        assert_eq!(sites(4, "global_load_dwordx2 v[0:1], v0, s[0:1]"), None);
        assert_eq!(sites(4, "v_dual_mov_b32 v8, v9 :: v_dual_add_nc_u32 v0, v0, v7"), None);
    }

    /// The rules on 32 two-byte loads, each after `offset` has put its offset in v1.
    fn rules(offset: impl Fn(u32) -> String) -> [Vec<(&'static str, bool)>; 3] {
        let load = |n| {
            format!(
                "{}\n buffer_load_ushort v{}, v1, s[0:3], 0 offen | stall 40\n",
                offset(n),
                n + 2
            )
        };
        families(&(0..32).map(load).collect::<String>()).map(|script| {
            let on_memory = explain(&script).findings.into_iter().filter(|it| !it.sites.is_empty());
            on_memory.map(|it| (it.rule, it.evidence.contains("adjacent"))).collect()
        })
    }

    #[test]
    fn finds_offsets_in_registers_and_is_not_taken_for_a_full_pipe() {
        let adjacent = rules(|n| format!("v_lshl_add_u32 v1, v0, 6, {}", 2 * n));
        assert_eq!(adjacent.concat(), [("narrow_accesses", true); 3]);
        let masked = rules(|n| format!("v_cndmask_b32 v1, -1, v{}, s[4:5]", 100 + n));
        assert_eq!(masked.concat(), [("narrow_accesses", false); 3]);
    }

    #[test]
    fn spares_a_gather_and_one_address_read_again_and_again() {
        let gather = rules(|n| format!("ds_swizzle_b32 v1, v{}", 100 + n));
        assert_eq!(
            [gather.concat(), rules(|_| String::new()).concat()],
            [[("memory_pipe_full", false); 3]; 2]
        );
    }
}
