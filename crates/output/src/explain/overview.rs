//! One kernel on a screen or two.

use std::io;

use wavelens_analysis::explain::{Finding, Loop, MatrixTiming};

use super::{View, section, verdict, words};
use crate::Page;
use crate::text::{self, count, counted, percent};

const SITES_SHOWN: usize = 2;
const INSTRUCTION_COLUMNS: usize = 48;

impl View<'_> {
    pub(super) fn write_overview(&self, page: &mut Page<'_>) -> io::Result<()> {
        let kernel = self.kernel;
        verdict::write(page, kernel)?;
        page.paragraph(&self.summary())?;
        for caveat in &kernel.caveats {
            page.remark(&format!("note: {}", caveat.message))?;
        }
        if !self.has_useful_lines {
            self.write_loops(page)?;
        }
        self.write_findings(page, kernel.findings.iter())?;
        if self.has_useful_lines {
            self.write_loops(page)?;
        }
        let exposed =
            if kernel.exposed_cycles.is_some() { " (and how much of it is exposed)" } else { "" };
        section(page, &format!("Wave time{exposed}"))?;
        page.paragraph(&words::parts(&kernel.parts))?;
        words::exit(kernel).iter().try_for_each(|line| page.paragraph(line))?;
        if let Some(pipes) = &kernel.pipes {
            page.paragraph(&format!("Pipes: {}", words::pipes(pipes)))?;
        }
        self.write_paths(page)?;
        self.write_waits(page, kernel.waits.iter())?;
        self.write_barriers(page, kernel.barriers.iter())?;
        self.write_regions(page)?;
        self.write_occupancy(page)
    }

    fn summary(&self) -> String {
        let kernel = self.kernel;
        let mean = || words::whole(words::each(kernel.wave_cycles, kernel.waves));
        let life = kernel.cycles_per_wave.as_ref().map_or_else(mean, words::spread);
        let slowest =
            kernel.fastest_and_slowest_wave.filter(|[fastest, slowest]| fastest != slowest);
        let slowest = slowest.map(|[_, slowest]| format!("; the slowest is wave {}", slowest.id));
        let exposed = words::headline(kernel).map(|headline| format!(". {headline}"));
        format!(
            "{} of {life} cycles{}{}",
            counted(kernel.waves, "wave"),
            slowest.unwrap_or_default(),
            exposed.unwrap_or_default()
        )
    }

    pub(super) fn write_findings<'a>(
        &self,
        page: &mut Page<'_>,
        findings: impl Iterator<Item = &'a Finding>,
    ) -> io::Result<()> {
        section(page, "Findings")?;
        let findings: Vec<_> = findings.collect();
        if findings.is_empty() {
            return page.paragraph(self.without_findings());
        }
        (1..).zip(findings).try_for_each(|(rank, finding)| self.write_finding(page, rank, finding))
    }

    fn without_findings(&self) -> &'static str {
        match &self.kernel.bound {
            Some(bound) if bound.is_at_floor => "None: the kernel is at its floor.",
            _ if self.kernel.what_if.is_empty() => "None that this capture can show.",
            _ => {
                "No edit that the model tried gains 2%. The what-if gains show where larger changes would pay."
            }
        }
    }

    fn write_finding(&self, page: &mut Page<'_>, rank: u32, finding: &Finding) -> io::Result<()> {
        let gain = verdict::gain(&finding.predicted_gain_share);
        page.heading(&format!("{rank}. {}: {gain}", finding.title))?;
        page.indented(&finding.evidence)?;
        for blame in finding.sites.iter().take(SITES_SHOWN) {
            let site = &blame.site;
            let instruction = text::short_instruction(&site.instruction, INSTRUCTION_COLUMNS);
            let (share, address) = (self.share(blame.cycles), words::address(site));
            page.line(&format!("   {share:>6} at {address}  {instruction}  {}", self.place(site)))?;
        }
        let given = finding.edit.as_ref().and_then(|edit| edit.must_hold);
        let given =
            given.map(|given| format!(" It must hold that {given}, which a trace cannot show."));
        page.indented(&format!("Try: {}{}", finding.advice, given.unwrap_or_default()))?;
        words::suspicion(finding).map_or(Ok(()), |line| page.indented(&line))
    }

    fn write_loops(&self, page: &mut Page<'_>) -> io::Result<()> {
        let kernel = self.kernel;
        if kernel.rows.is_empty() {
            return Ok(());
        }
        section(page, "Loops")?;
        self.write_loop_table(page, kernel.loops.iter())?;
        let Some(main) = kernel.main_loop() else {
            let none = "There is no main loop: none takes a tenth of the time.";
            return page.line(if kernel.loops.is_empty() { "No loop repeats." } else { none });
        };
        if let Some(phases) = kernel.phases {
            let other = (phases.other_cycles > 0)
                .then(|| format!(", elsewhere {}", self.share(phases.other_cycles)));
            page.paragraph(&format!(
                "Prologue {}, main loop {}, epilogue {}{}",
                self.share(phases.prologue_cycles),
                self.share(phases.main_loop_cycles),
                self.share(phases.epilogue_cycles),
                other.unwrap_or_default(),
            ))?;
        }
        self.write_loop_pipes(page, main)
    }

    pub(super) fn write_loop_pipes(&self, page: &mut Page<'_>, each: &Loop) -> io::Result<()> {
        let Some(pipes) = &each.pipes else { return Ok(()) };
        let name =
            if each.is_main { "the main loop".into() } else { format!("loop {}", each.number) };
        if each.matrix_instructions > 0 {
            let method = match self.kernel.matrix_timing {
                Some(MatrixTiming::Table) => ", by the cycle table",
                Some(MatrixTiming::LeastGap) => ", estimated from the least gap between them",
                _ => "",
            };
            let instructions = counted(each.matrix_instructions, "matrix instruction");
            page.heading(&format!(
                "Matrix efficiency of {name}: {} ({instructions}{method})",
                percent(pipes.matrix)
            ))?;
        }
        page.paragraph(&format!("Pipes in {name}: {}", words::pipes(pipes)))
    }

    fn write_occupancy(&self, page: &mut Page<'_>) -> io::Result<()> {
        let (kernel, resources) = (self.kernel, text::resources(&self.kernel.resources));
        let least = kernel
            .occupancy
            .least_vgprs
            .map(|vgprs| format!("at least {vgprs} VGPRs, by its code"));
        let scratch = kernel.scratch_accesses;
        let spills = match (scratch, kernel.resources.vgpr_spills) {
            (1.., _) => Some(format!("{} accesses to scratch memory", count(scratch))),
            (0, Some(0)) => Some("no VGPR spills".to_owned()),
            _ => (!kernel.rows.is_empty()).then(|| "no access to scratch memory".to_owned()),
        };
        let used: Vec<_> = least
            .into_iter()
            .chain(Some(resources).filter(|all| !all.is_empty()))
            .chain(spills)
            .collect();
        let lines = [
            words::occupancy(&kernel.occupancy),
            Some(used.join("; ")).filter(|all| !all.is_empty()),
        ];
        if lines.iter().any(Option::is_some) {
            section(page, "Occupancy")?;
        }
        lines.iter().flatten().try_for_each(|line| page.paragraph(line))
    }
}
