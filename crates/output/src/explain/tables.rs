//! The tables of an explanation, each cut to its costliest rows.

use std::cmp::Reverse;
use std::io;

use wavelens_analysis::explain::{Barrier, Loop, Wait};

use super::{View, section, words};
use crate::Column::{self, Figure, Label, Text};
use crate::text::{self, count, percent};
use crate::{Page, Table};

impl View<'_> {
    /// Writes the first rows of a table, under `title` if it has one, unless there are none.
    pub(super) fn write_table<T, const N: usize>(
        &self,
        page: &mut Page<'_>,
        title: Option<&str>,
        columns: [Column; N],
        mut items: impl Iterator<Item = T>,
        cells: impl Fn(T) -> [String; N],
    ) -> io::Result<()> {
        let shown: Vec<_> = items.by_ref().take(self.rows).map(cells).collect();
        if shown.is_empty() {
            return Ok(());
        }
        let (mut table, all) = (Table::new(columns), shown.len() + items.count());
        let part =
            if all > shown.len() { format!(" ({} of {all})", shown.len()) } else { String::new() };
        shown.into_iter().for_each(|cells| table.push(cells));
        match title {
            Some(title) => section(page, &format!("{title}{part}"))?,
            None if !part.is_empty() => page.remark(&format!("The costliest{part}:"))?,
            None => {}
        }
        table.write(page)
    }

    pub(super) fn write_loop_table<'a>(
        &self,
        page: &mut Page<'_>,
        loops: impl Iterator<Item = &'a Loop>,
    ) -> io::Result<()> {
        let mut loops: Vec<_> = loops.collect();
        loops.sort_by_key(|each| (!each.is_main, Reverse(each.cycles)));
        let columns = [
            Label("loop"),
            Figure("share"),
            Figure("trips"),
            Figure("cycles per iteration"),
            Figure("instructions"),
            Label("addresses"),
            Text("source"),
        ];
        self.write_table(page, None, columns, loops.into_iter(), |each| {
            let inside = each.parent.map(|parent| format!(" in {parent}")).unwrap_or_default();
            let unrolled = if each.unrolled.is_some() { ", unrolled" } else { "" };
            let mean = || words::whole(each.mean_iteration_cycles);
            let line = each.line.as_ref().filter(|_| self.has_useful_lines);
            [
                format!(
                    "{}{inside}{unrolled}{}",
                    each.number,
                    if each.is_main { ", main" } else { "" }
                ),
                self.share(each.cycles),
                each.trips.as_ref().map(words::spread).unwrap_or_default(),
                each.iteration_cycles.as_ref().map_or_else(mean, words::spread),
                count(each.instructions),
                format!("{:#x}-{:#x}", each.addresses[0], each.addresses[1]),
                line.map(text::short_place).unwrap_or_default(),
            ]
        })
    }

    pub(super) fn write_waits<'a>(
        &self,
        page: &mut Page<'_>,
        waits: impl Iterator<Item = &'a Wait>,
    ) -> io::Result<()> {
        let columns = [
            Figure("share"),
            Figure("exposed"),
            Figure("per hit"),
            Figure("address"),
            Text("wait"),
            Label("charged to"),
            Figure("cover"),
            Figure("latency"),
            Text("place"),
        ];
        self.write_table(page, Some("Waits"), columns, waits, |wait| {
            let first = wait.operations.first();
            [
                self.share(wait.cycles),
                self.known_share(wait.exposed_cycles),
                words::whole(words::each(wait.cycles, wait.hits)),
                words::address(&wait.site),
                wait.site.instruction.trim_start_matches("s_waitcnt ").to_owned(),
                words::waited_for(wait),
                first.map(|first| words::whole(first.mean_cover_cycles)).unwrap_or_default(),
                first
                    .map(|first| format!("≤{}", words::whole(first.mean_latency_bound_cycles)))
                    .unwrap_or_default(),
                self.place(&wait.site),
            ]
        })
    }

    pub(super) fn write_barriers<'a>(
        &self,
        page: &mut Page<'_>,
        barriers: impl Iterator<Item = &'a Barrier>,
    ) -> io::Result<()> {
        let columns = [
            Figure("share"),
            Figure("exposed"),
            Figure("per hit"),
            Figure("address"),
            Label("mostly last"),
            Figure("late by"),
            Label("held by"),
            Label("latest"),
            Text("place"),
        ];
        self.write_table(page, Some("Barriers"), columns, barriers, |barrier| {
            [
                self.share(barrier.cycles),
                self.known_share(barrier.exposed_cycles),
                words::whole(words::each(barrier.cycles, barrier.arrivals)),
                words::address(&barrier.site),
                words::last_simd(barrier),
                barrier.mean_late_cycles.map(words::whole).unwrap_or_default(),
                words::held_by(barrier),
                barrier.latest.map(|late| format!("wave {}", late.wave.id)).unwrap_or_default(),
                self.place(&barrier.site),
            ]
        })
    }

    /// Only where the ways differ much in length.
    pub(super) fn write_paths(&self, page: &mut Page<'_>) -> io::Result<()> {
        let groups = &self.kernel.paths.groups;
        let lengths = || groups.iter().map(|group| group.instructions.mean);
        if lengths().fold(0.0, f64::max) < 1.25 * lengths().fold(f64::INFINITY, f64::min) {
            return Ok(());
        }
        let columns = [
            Figure("waves"),
            Figure("instructions"),
            Figure("cycles"),
            Label("longest jump"),
            Label("such as"),
            Label(""),
        ];
        self.write_table(page, Some("Paths"), columns, groups.iter(), |group| {
            [
                count(group.waves),
                words::spread(&group.instructions),
                words::spread(&group.cycles),
                group.longest_jump.as_ref().map(words::named).unwrap_or_default(),
                format!("wave {}", group.example.id),
                if group.works { "" } else { "leave at once" }.to_owned(),
            ]
        })
    }

    pub(super) fn write_regions(&self, page: &mut Page<'_>) -> io::Result<()> {
        let columns = [
            Figure("share"),
            Figure("passages"),
            Figure("unclosed"),
            Figure("cycles each"),
            Text("region"),
        ];
        self.write_table(page, Some("Regions"), columns, self.kernel.regions.iter(), |region| {
            [
                percent(region.share),
                count(region.count),
                if region.unclosed > 0 { count(region.unclosed) } else { String::new() },
                region.cycles_each.as_ref().map(words::spread).unwrap_or_default(),
                region.name.to_string(),
            ]
        })
    }
}
