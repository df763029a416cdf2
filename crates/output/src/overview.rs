//! What a run of many dispatches shows first: a row for each kernel, with its launches.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use wavelens_analysis::{Cost, Dispatch, KernelProfile};

use crate::Column::{Figure, Label, Name};
use crate::text::{count, counted, percent};
use crate::{Page, Table};

const ROWS: usize = 20;

/// The traced launches of the kernels with one name.
#[derive(Default)]
struct Launches {
    count: u64,
    total: Cost,
    is_partial: bool,
    /// The latency and the id of the costliest.
    costliest: (u64, Option<u64>),
}

/// The kernels of a run, by name.
#[derive(Default)]
pub struct Overview<'a> {
    dispatches: u64,
    kernels: BTreeMap<&'a str, Launches>,
}

impl<'a> Overview<'a> {
    /// Up to this many dispatches are read one by one.
    const FEW: u64 = 6;

    /// Adds up the kernels of each dispatch.
    pub fn of<K: IntoIterator<Item = &'a KernelProfile>>(
        all: impl IntoIterator<Item = (&'a Dispatch, K)>,
    ) -> Self {
        let mut overview = Overview::default();
        for (dispatch, kernels) in all {
            overview.dispatches += 1;
            for kernel in kernels {
                let launches = overview.kernels.entry(&kernel.name).or_default();
                launches.count += 1;
                launches.total += kernel.total;
                launches.is_partial |= dispatch.profile().health.is_partial();
                launches.costliest =
                    launches.costliest.max((kernel.total.latency, dispatch.number()));
            }
        }
        overview
    }

    /// Writes the table, if there are many dispatches.
    pub fn write(&self, page: &mut Page<'_>) -> io::Result<()> {
        if self.dispatches <= Self::FEW || self.kernels.is_empty() {
            return Ok(());
        }
        let kernels = counted(self.kernels.len() as u64, "kernel");
        page.heading(&format!("== {} of {kernels}", counted(self.dispatches, "dispatch")))?;
        let whole: Cost = self.kernels.values().map(|launches| launches.total).sum();
        let mut ranked: Vec<_> = self.kernels.iter().collect();
        ranked.sort_by_key(|(_, launches)| Reverse(launches.total.latency));
        let figures = [
            "latency\nshare",
            "launches",
            "total\nlatency",
            "mean per\nlaunch",
            "costliest\ndispatch",
        ];
        let mut table =
            Table::new(figures.map(Figure).into_iter().chain([Label(""), Name("kernel")]));
        for (name, launches) in ranked.iter().take(ROWS) {
            table.push([
                launches.total.latency_share(&whole).map_or("-".into(), percent),
                count(launches.count),
                count(launches.total.latency),
                count(launches.total.latency / launches.count),
                launches.costliest.1.map_or("?".into(), |number| number.to_string()),
                if launches.is_partial { "[PARTIAL]".into() } else { String::new() },
                (**name).to_owned(),
            ]);
        }
        table.write(page)?;
        if ranked.len() > ROWS {
            let rest = counted((ranked.len() - ROWS) as u64, "cheaper kernel");
            page.remark(&format!(
                "Left out: {rest}. stats --by kernel --top 0 lists every launch."
            ))?;
        }
        page.line("")
    }
}
