//! The output of `wavelens explain`.

mod brief;
mod focus;
mod instruction;
mod json;
mod one_loop;
mod overview;
mod tables;
pub(crate) mod verdict;
pub(crate) mod words;

use std::cmp::Reverse;
use std::io;

use wavelens_analysis::decode::Pc;
use wavelens_analysis::explain::{CaveatKind, KernelExplanation, Options, Wait};
use wavelens_analysis::{Dispatch, Health, IssueKind, KernelProfile};

pub use self::brief::write_brief;
pub use self::json::write_json;
use crate::{Page, info, text};

/// What was selected for output.
#[derive(Debug)]
pub struct Explained<'a> {
    /// The dispatches.
    pub dispatches: Vec<ExplainedDispatch<'a>>,
    /// The health of the capture outside its dispatches.
    pub health: &'a Health,
    /// What to show of each kernel.
    pub focus: Focus,
    /// The rows of each table of the text.
    pub rows: usize,
}

/// A dispatch with its selected kernels.
#[derive(Debug)]
pub struct ExplainedDispatch<'a> {
    /// The dispatch.
    pub dispatch: &'a Dispatch,
    /// The kernels.
    pub kernels: Vec<(&'a KernelProfile, KernelExplanation)>,
}

impl<'a> ExplainedDispatch<'a> {
    /// Explains the `wanted` kernels of `dispatch`, and puts the costliest first.
    pub fn new(
        dispatch: &'a Dispatch,
        wanted: &[&KernelProfile],
        options: &Options,
    ) -> ExplainedDispatch<'a> {
        let all = dispatch.profile().kernels.iter().zip(dispatch.explain(options).kernels);
        let is_wanted = |profile| wanted.iter().any(|wanted| std::ptr::eq(*wanted, profile));
        let mut kernels: Vec<_> = all.filter(|(profile, _)| is_wanted(*profile)).collect();
        kernels.sort_by_key(|(_, kernel)| Reverse(kernel.wave_cycles));
        ExplainedDispatch { dispatch, kernels }
    }
}

/// What to show of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Focus {
    /// Everything, briefly.
    Kernel,
    /// The loop with this number.
    Loop(u32),
    /// The same, with all its instructions in the order of the program.
    LoopInOrder(u32),
    /// The instruction that [`Options::instruction`] names.
    Instruction(Pc),
    /// The wait or barrier at this address, in any code object if its own is 0.
    Wait(Pc),
    /// The wave with this id, whose details must have been kept.
    Wave(u64),
}

impl Focus {
    /// Whether the kernel has what this names.
    pub fn is_in(self, kernel: &KernelExplanation) -> bool {
        match self {
            Focus::Kernel => true,
            Focus::Loop(number) | Focus::LoopInOrder(number) => {
                kernel.numbered_loop(number).is_some()
            }
            Focus::Instruction(_) => kernel.instruction.is_some(),
            Focus::Wait(pc) => wait_at(kernel, pc).is_some() || barrier_at(kernel, pc).is_some(),
            Focus::Wave(id) => kernel.wave_details.iter().any(|wave| wave.name.id == id),
        }
    }
}

fn is_at(site: &wavelens_analysis::explain::Site, pc: Pc) -> bool {
    site.address == pc.address && [0, site.code_object].contains(&pc.code_object)
}

fn wait_at(kernel: &KernelExplanation, pc: Pc) -> Option<&Wait> {
    kernel.waits.iter().find(|wait| is_at(&wait.site, pc))
}

fn barrier_at(kernel: &KernelExplanation, pc: Pc) -> Option<&wavelens_analysis::explain::Barrier> {
    kernel.barriers.iter().find(|barrier| is_at(&barrier.site, pc))
}

/// Writes each kernel, with warnings before the figures that they concern.
pub fn write_text(page: &mut Page<'_>, explained: &Explained<'_>) -> io::Result<()> {
    explained.health.issues().iter().try_for_each(|issue| page.issue(issue))?;
    for ExplainedDispatch { dispatch, kernels } in &explained.dispatches {
        let profile = dispatch.profile();
        page.heading(&info::title(dispatch))?;
        let issues = profile.health.issues().iter();
        let mut worth_saying = issues
            .filter(|issue| !issue.kind.is_note() || issue.kind == IssueKind::ContextSwitches);
        worth_saying.try_for_each(|issue| page.issue(issue))?;
        for (_, kernel) in kernels {
            let mark = if profile.health.is_partial() { "[PARTIAL] " } else { "" };
            page.heading(&format!(
                "{mark}{}",
                text::short_name(&kernel.name, page.width() - mark.len())
            ))?;
            let view = View::new(kernel, explained.rows);
            match explained.focus {
                Focus::Kernel => view.write_overview(page)?,
                focus => view.write_focus(page, focus)?,
            }
            page.line("")?;
        }
    }
    let has_kernels = explained.dispatches.iter().any(|each| !each.kernels.is_empty());
    if has_kernels {
        page.remark(
            "Gains are of elapsed time. Other shares are of wave time: cycles summed over the traced waves. Exposed cycles are those \
             in which the SIMD did no other work. --loop N, --instruction ADDRESS, --wait ADDRESS \
             and --wave ID drill down; --top N shows more rows.",
        )?;
    }
    Ok(())
}

/// One kernel, as it is written.
struct View<'a> {
    kernel: &'a KernelExplanation,
    rows: usize,
    has_useful_lines: bool,
}

impl<'a> View<'a> {
    fn new(kernel: &'a KernelExplanation, rows: usize) -> View<'a> {
        let useless = [CaveatKind::NoSourceLines, CaveatKind::CollapsedSourceLines];
        View { kernel, rows, has_useful_lines: !useless.into_iter().any(|kind| kernel.has(kind)) }
    }

    fn share(&self, cycles: u64) -> String {
        text::percent(self.kernel.share(cycles))
    }

    fn known_share(&self, cycles: Option<u64>) -> String {
        cycles.map(|cycles| self.share(cycles)).unwrap_or_default()
    }

    fn place(&self, site: &wavelens_analysis::explain::Site) -> String {
        words::place(site, self.has_useful_lines)
    }
}

/// A blank line and a heading.
pub(crate) fn section(page: &mut Page<'_>, title: &str) -> io::Result<()> {
    page.line("")?;
    page.heading(title)
}
