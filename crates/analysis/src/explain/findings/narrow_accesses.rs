//! Neighbouring words are accessed one by one, where one wide instruction would do.

use std::collections::BTreeSet;

use super::{Facts, Finding, Words};
use crate::explain::addresses::{self, Run};

const LEAST_SHARE: f64 = 0.03;

pub(super) fn find(facts: &Facts<'_>) -> Option<Finding> {
    let runs = addresses::narrow_runs(facts.table);
    let narrow: BTreeSet<_> = runs.iter().flat_map(|run| &run.rows).collect();
    let own = narrow.iter().map(|row| (**row, facts.table.slot(**row).own()));
    let costs = facts.at_least(LEAST_SHARE, own)?;
    let cycles =
        |run: &&Run| run.rows.iter().map(|row| facts.table.slot(*row).own().cycles).sum::<u64>();
    let worst = runs.iter().max_by_key(cycles)?;
    let first = facts.table.instruction(worst.rows[0]);
    let (offsets, advice) = if worst.is_adjacent {
        ("adjacent offsets", "Align the data to 16 bytes and access it as 128-bit vectors.")
    } else {
        (
            "a separate offset each",
            "Give each lane neighbouring elements, and access them as 128-bit vectors. Where the \
             layout is fixed, exchange them through LDS first.",
        )
    };
    let words = Words {
        rule: "narrow_accesses",
        title: "Narrow accesses",
        evidence: format!(
            "{} accesses of at most 32 bits come in runs, such as {} {} with one base and {offsets}. \
             Issuing them takes {}.",
            narrow.len(),
            worst.rows.len(),
            first.mnemonic,
            facts.of_wave_time(&costs)
        ),
        advice: advice.into(),
    };
    Some(facts.finding(&costs, words))
}

#[cfg(test)]
mod tests {
    use crate::explain::lab::{finding, gfx9};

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
    }
}
