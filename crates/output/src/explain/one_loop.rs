//! One loop in depth.

use std::cmp::Reverse;
use std::io;

use wavelens_analysis::explain::{Loop, LoopDetail, Site};

use super::{View, section, words};
use crate::Column::{Figure, Instruction, Text};
use crate::Page;

impl View<'_> {
    pub(super) fn write_loop(
        &self,
        page: &mut Page<'_>,
        each: &Loop,
        in_order: bool,
    ) -> io::Result<()> {
        let kernel = self.kernel;
        let holds = |site: &Site| kernel.is_within(site.in_loop, each.number);
        section(page, &format!("Loop {}", each.number))?;
        self.write_loop_table(
            page,
            kernel.loops.iter().filter(|other| kernel.is_within(Some(other.number), each.number)),
        )?;
        self.write_loop_pipes(page, each)?;
        page.paragraph(&format!("Its time: {}", words::parts(&each.parts)))?;
        if let Some(detail) = &kernel.loop_detail {
            write_mix(page, detail)?;
            if in_order {
                return self.write_in_order(page, detail);
            }
        }
        let findings = kernel.findings.iter();
        self.write_findings(
            page,
            findings.filter(|finding| finding.sites.iter().any(|blame| holds(&blame.site))),
        )?;
        self.write_waits(page, kernel.waits.iter().filter(|wait| holds(&wait.site)))?;
        self.write_barriers(page, kernel.barriers.iter().filter(|barrier| holds(&barrier.site)))?;

        let mut rows: Vec<_> = kernel.rows.iter().filter(|row| holds(&row.site)).collect();
        rows.sort_by_key(|row| Reverse(row.exposed_cycles.unwrap_or(row.cycles)));
        let columns = [
            Figure("share"),
            Figure("exposed"),
            Figure("per iteration"),
            Figure("address"),
            Instruction,
            Text("place"),
        ];
        self.write_table(page, Some("Instructions"), columns, rows.into_iter(), |row| {
            [
                self.share(row.cycles),
                self.known_share(row.exposed_cycles),
                crate::text::mean(words::each(row.cycles, each.iterations)),
                words::address(&row.site),
                row.site.instruction.to_string(),
                self.place(&row.site),
            ]
        })
    }

    fn write_in_order(&self, page: &mut Page<'_>, detail: &LoopDetail) -> io::Result<()> {
        let columns = [
            Figure("mean\ncycle"),
            Figure("takes"),
            Figure("live\nVGPRs"),
            Figure("address"),
            Instruction,
            Text("place"),
        ];
        let all = View { rows: usize::MAX, ..*self };
        all.write_table(
            page,
            Some("Instructions in order"),
            columns,
            detail.instructions.iter(),
            |row| {
                [
                    row.mean_issue_cycle.map(words::whole).unwrap_or_default(),
                    crate::text::mean(row.mean_cycles),
                    row.live_vgprs.to_string(),
                    words::address(&row.site),
                    row.site.instruction.to_string(),
                    self.place(&row.site),
                ]
            },
        )
    }
}

fn write_mix(page: &mut Page<'_>, detail: &LoopDetail) -> io::Result<()> {
    let counts = detail
        .mix
        .iter()
        .map(|it| format!("{} {}", (it.per_iteration * 10.0).round() / 10.0, it.unit.label()));
    page.paragraph(&format!("Each iteration runs: {}", counts.collect::<Vec<_>>().join(", ")))?;
    let peaks = [("VGPRs", &detail.live_vgprs), ("SGPRs", &detail.live_sgprs)]
        .into_iter()
        .filter_map(|(name, peak)| {
            peak.as_ref()
                .map(|peak| format!("{} {name} at {}", peak.count, words::address(&peak.at)))
        });
    page.paragraph(&format!("Live registers peak at {}", peaks.collect::<Vec<_>>().join(", and ")))
}
