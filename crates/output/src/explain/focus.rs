//! One wait, barrier or wave in depth.

use std::io;

use wavelens_analysis::explain::{Barrier, Blame, Site, Wait, WaveDetail};

use super::{Focus, View, barrier_at, section, wait_at, words};
use crate::Column::{Figure, Instruction, Label, Text};
use crate::Page;
use crate::text::{count, counted, percent};

const ITERATIONS_SHOWN: usize = 64;

impl View<'_> {
    pub(super) fn write_focus(&self, page: &mut Page<'_>, focus: Focus) -> io::Result<()> {
        let kernel = self.kernel;
        match focus {
            Focus::Kernel => self.write_overview(page),
            Focus::Loop(number) | Focus::LoopInOrder(number) => {
                let in_order = focus == Focus::LoopInOrder(number);
                kernel
                    .numbered_loop(number)
                    .map_or(Ok(()), |each| self.write_loop(page, each, in_order))
            }
            Focus::Instruction(_) => {
                kernel.instruction.iter().try_for_each(|one| self.write_instruction(page, one))
            }
            Focus::Wait(pc) => {
                wait_at(kernel, pc).map_or(Ok(()), |wait| self.write_wait(page, wait))?;
                barrier_at(kernel, pc).map_or(Ok(()), |barrier| self.write_barrier(page, barrier))
            }
            Focus::Wave(id) => {
                let mut chosen = kernel.wave_details.iter().filter(|wave| wave.name.id == id);
                chosen.try_for_each(|wave| self.write_wave(page, wave))
            }
        }
    }

    pub(super) fn write_title(
        &self,
        page: &mut Page<'_>,
        site: &Site,
        hits: u64,
        cycles: u64,
        exposed: Option<u64>,
    ) -> io::Result<()> {
        section(
            page,
            &format!("{}  {}  {}", words::address(site), site.instruction, self.place(site)),
        )?;
        let exposed = exposed.map(|cycles| format!(", {} exposed", self.share(cycles)));
        page.paragraph(&format!(
            "{} of {} cycles: {} of wave time{}",
            counted(hits, "hit"),
            words::whole(words::each(cycles, hits)),
            self.share(cycles),
            exposed.unwrap_or_default(),
        ))
    }

    fn write_wait(&self, page: &mut Page<'_>, wait: &Wait) -> io::Result<()> {
        self.write_title(page, &wait.site, wait.hits, wait.cycles, wait.exposed_cycles)?;
        let of_wait = |cycles| percent(words::each(cycles, wait.cycles));
        let counters = wait
            .cycles_by_counter
            .iter()
            .map(|(counter, cycles)| format!("{} {}", counter.name(), of_wait(*cycles)));
        let counters = counters.collect::<Vec<_>>().join(", ");
        page.paragraph(&match (counters.is_empty(), wait.is_estimate) {
            (true, _) => "The capture shows nothing that it waited for.".to_owned(),
            (_, false) => format!("Charged to {counters}."),
            (_, true) => format!("Charged to {counters}. That is an estimate: several operations could have ended it, and the slowest kind is charged."),
        })?;
        let columns = [
            Figure("charged"),
            Figure("retired"),
            Figure("mean\ncover"),
            Figure("latency\nat most"),
            Figure("times\nmeasured"),
            Figure("measured\nlatency"),
            Label("counter"),
            Figure("address"),
            Instruction,
            Text("place"),
        ];
        self.write_table(
            page,
            Some("Operations that it proves finished"),
            columns,
            wait.operations.iter(),
            |each| {
                [
                    of_wait(each.charged_cycles),
                    count(each.retired),
                    words::whole(each.mean_cover_cycles),
                    words::whole(each.mean_latency_bound_cycles),
                    count(each.measured),
                    each.mean_measured_latency_cycles.map(words::whole).unwrap_or_default(),
                    each.counter.name().to_owned(),
                    words::address(&each.site),
                    each.site.instruction.to_string(),
                    self.place(&each.site),
                ]
            },
        )
    }

    fn write_barrier(&self, page: &mut Page<'_>, barrier: &Barrier) -> io::Result<()> {
        self.write_title(
            page,
            &barrier.site,
            barrier.arrivals,
            barrier.cycles,
            barrier.exposed_cycles,
        )?;
        let Some((latest, late)) = barrier.latest.zip(barrier.mean_late_cycles) else {
            return page.paragraph("The capture does not show a wave that came last.");
        };
        page.paragraph(&format!(
            "The last wave comes {} cycles after the first, and sets out {:+.0} cycles from it. Times that it was on SIMD 0 to 3: {}. The latest of all was {}, by {} cycles, at cycle {}.",
            words::whole(late),
            barrier.mean_late_start_cycles.unwrap_or_default(),
            barrier.last_by_simd.map(count).join(", "),
            words::wave(&latest.wave),
            count(latest.late_cycles),
            latest.time,
        ))?;
        self.write_blame(
            page,
            "Where the last wave loses against the first, each time",
            &barrier.held_by,
        )
    }

    fn write_blame(&self, page: &mut Page<'_>, title: &str, all: &[Blame]) -> io::Result<()> {
        let columns = [Figure("cycles"), Figure("address"), Instruction, Text("place")];
        self.write_table(
            page,
            Some(title),
            columns,
            all.iter(),
            |Blame { site, cycles, .. }| {
                [
                    count(*cycles),
                    words::address(site),
                    site.instruction.to_string(),
                    self.place(site),
                ]
            },
        )
    }

    fn write_wave(&self, page: &mut Page<'_>, wave: &WaveDetail) -> io::Result<()> {
        section(page, &words::wave(&wave.name))?;
        let usual =
            self.kernel.cycles_per_wave.map(|all| format!(" (all waves: {})", words::spread(&all)));
        page.paragraph(&format!(
            "{} in {} cycles{}, from cycle {} to {}{}",
            counted(wave.instructions, "instruction"),
            count(wave.cycles),
            usual.unwrap_or_default(),
            wave.begin,
            wave.end,
            if wave.is_complete { "" } else { ", where the trace cuts it off" },
        ))?;
        page.paragraph(&format!("Its time: {}", words::parts(&wave.parts)))?;
        for visit in wave.loops.iter().take(self.rows) {
            let lengths = visit
                .boundaries
                .array_windows()
                .map(|[begin, end]| end.abs_diff(*begin).to_string());
            let (trips, shown) = (lengths.len(), ITERATIONS_SHOWN.max(self.rows));
            let lengths = lengths.take(shown).collect::<Vec<_>>().join(" ");
            let more = if trips > shown { " …" } else { "" };
            page.paragraph(&format!(
                "Loop {}, cycles of its {}: {lengths}{more}",
                visit.number,
                counted(trips as u64, "iteration")
            ))?;
        }
        if wave.loops.len() > self.rows {
            page.remark(&format!(
                "Left out: {}.",
                counted((wave.loops.len() - self.rows) as u64, "more visit")
            ))?;
        }
        self.write_blame(page, "Its costliest instructions", &wave.costliest)?;
        let columns = [Figure("from cycle"), Figure("cycles"), Text("region")];
        self.write_table(page, Some("Its regions"), columns, wave.regions.iter(), |span| {
            let cycles = span.end.map_or("unclosed".into(), |end| count(end.abs_diff(span.begin)));
            [
                span.begin.to_string(),
                cycles,
                format!("{}{}", "  ".repeat(span.depth.min(16) as usize), span.name),
            ]
        })
    }
}
