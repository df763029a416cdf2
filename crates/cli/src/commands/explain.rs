//! `wavelens explain`.

use std::cmp::Reverse;
use std::path::Path;

use anyhow::{bail, ensure};
use clap::{Args as _, FromArgMatches};
use rayon::prelude::*;
use wavelens_analysis::diff::Selected;
use wavelens_analysis::explain::{EditRequest, KernelExplanation, Options, WaveChoice, WhatIf};
use wavelens_analysis::{Capture, Dispatch, Health, KernelProfile, Progress};
use wavelens_output::explain::{self, Explained, ExplainedDispatch, Focus};
use wavelens_output::text::counted;
use wavelens_output::{Overview, Page};

use crate::exit::{self, Exit};
use crate::input::{Address, CaptureArgs, KernelFilter};
use crate::output::{OutputArgs, TextOrJson};
use crate::progress;

/// By default, the text has at most this many dispatches, and tables of this many rows.
const DISPATCHES_SHOWN: usize = 4;
const ROWS_IN_OVERVIEW: usize = 4;
const ROWS_IN_FOCUS: usize = 12;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    capture: CaptureArgs,

    #[command(flatten)]
    pub(crate) filter: KernelFilter,

    /// Drill down into the loop with this number
    #[arg(long = "loop", value_name = "N", group = "focus")]
    loop_number: Option<u32>,

    /// List that loop in program order, with the mean cycle of each instruction
    #[arg(long, requires = "loop_number")]
    in_order: bool,

    /// Drill down into the instruction at this address: its registers, producers and consumers
    #[arg(long, value_name = "[OBJECT:]ADDRESS", value_parser = Address::parse, group = "focus")]
    instruction: Option<Address>,

    /// Drill down into the wait or barrier at this address
    #[arg(long, value_name = "[OBJECT:]ADDRESS", value_parser = Address::parse, group = "focus")]
    wait: Option<Address>,

    /// Drill down into the wave with this id, counted from 0 in each dispatch
    #[arg(long, value_name = "ID", group = "focus")]
    wave: Option<u64>,

    /// Try an edit on the model: "drop ADDRESS", "loosen ADDRESS vmcnt(N)", "move FIRST[-LAST] before
    /// ADDRESS" or "remove FIRST[-LAST]". Several are tried together
    #[arg(long, value_name = "EDIT")]
    what_if: Vec<EditRequest>,

    /// Count waves that leave at once in the figures too
    #[arg(long)]
    all_waves: bool,

    /// JSON of under 8 kB for each kernel
    #[arg(long)]
    pub(crate) brief: bool,

    /// Rows in each table of the text, or 0 for all; also shows every dispatch [default: a few]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let (capture, read) = args.capture.profile_with_progress()?;
    show(args, &capture, &read)
}

/// Does what `wavelens explain FOLDER` does, and keeps the capture.
pub(super) fn of_folder(folder: &Path) -> anyhow::Result<(Capture, Exit)> {
    let command = Args::augment_args(clap::Command::new("explain")).no_binary_name(true);
    let args = Args::from_arg_matches(&command.try_get_matches_from([folder])?)?;
    let (capture, read) = args.capture.profile_with_progress()?;
    let exit = show(&args, &capture, &read)?;
    Ok((capture, exit))
}

fn show(args: &Args, capture: &Capture, read: &Progress) -> anyhow::Result<Exit> {
    exit::ensure_readable(capture)?;
    let mut selected = args.filter.select(capture.dispatches())?;
    let judged: Vec<_> = selected.iter().map(|(dispatch, _)| *dispatch).collect();
    let overview = Overview::of(
        selected.iter().map(|(dispatch, kernels)| (*dispatch, kernels.iter().copied())),
    );
    let focus = args.focus();
    let is_for_a_screen = args.format == TextOrJson::Text
        && !args.brief
        && args.top.is_none()
        && args.what_if.is_empty()
        && focus == Focus::Kernel;
    let left_out = if is_for_a_screen { keep_costliest(&mut selected) } else { 0 };

    let explained = progress::show(capture, read, 1, || args.answer(&selected, capture.health()))?;
    args.output.write(|out, look| {
        if args.brief {
            return explain::write_brief(out, &explained);
        }
        if args.format == TextOrJson::Json {
            return explain::write_json(out, &explained);
        }
        let mut page = Page::new(out, look);
        if is_for_a_screen {
            overview.write(&mut page)?;
        }
        explain::write_text(&mut page, &explained)?;
        if left_out == 0 {
            return Ok(());
        }
        page.paragraph(&format!(
            "Left out: {}. --dispatch and --kernel pick some, and --top N shows all.",
            counted(left_out as u64, "cheaper dispatch")
        ))
    })?;
    Ok(Exit::of(capture, judged))
}

impl Args {
    pub(crate) fn answer<'a>(
        &self,
        selected: &[Selected<'a>],
        health: &'a Health,
    ) -> anyhow::Result<Explained<'a>> {
        let (mut options, focus) = (Options::default(), self.focus());
        options.waves = WaveChoice::Ids(Vec::from_iter(self.wave));
        options.instruction = self.instruction.map(|address| address.in_object(0));
        (options.loop_number, options.all_waves) = (self.loop_number, self.all_waves);
        options.edits = self.what_if.clone();
        let mut dispatches: Vec<_> = selected
            .par_iter()
            .map(|(dispatch, kernels)| ExplainedDispatch::new(dispatch, kernels, &options))
            .collect();
        if focus != Focus::Kernel && dispatches.iter().any(|each| !each.kernels.is_empty()) {
            dispatches
                .iter_mut()
                .for_each(|each| each.kernels.retain(|(_, kernel)| focus.is_in(kernel)));
            dispatches.retain(|each| !each.kernels.is_empty());
            ensure!(!dispatches.is_empty(), "{}", absence(focus));
        }
        if let Some(edit) = self.what_if.first() {
            keep_edited(&mut dispatches, edit)?;
        }
        Ok(Explained { dispatches, health, focus, rows: self.rows() })
    }

    fn focus(&self) -> Focus {
        let wait = self.wait.map(|address| Focus::Wait(address.in_object(0)));
        self.loop_number
            .map(if self.in_order { Focus::LoopInOrder } else { Focus::Loop })
            .or(self.instruction.map(|address| Focus::Instruction(address.in_object(0))))
            .or(wait)
            .or(self.wave.map(Focus::Wave))
            .unwrap_or(Focus::Kernel)
    }

    fn rows(&self) -> usize {
        match self.top {
            Some(0) => usize::MAX,
            Some(rows) => rows,
            None if self.focus() == Focus::Kernel => ROWS_IN_OVERVIEW,
            None => ROWS_IN_FOCUS,
        }
    }
}

/// Keeps the kernels that the user's edits were tried on. That all refuse them is an error.
fn keep_edited(
    dispatches: &mut Vec<ExplainedDispatch<'_>>,
    first: &EditRequest,
) -> anyhow::Result<()> {
    fn asked(kernel: &KernelExplanation) -> Option<&WhatIf> {
        kernel.what_if.iter().find(|each| each.name == "edit")
    }
    dispatches
        .iter_mut()
        .for_each(|each| each.kernels.retain(|(_, kernel)| asked(kernel).is_some()));
    dispatches.retain(|each| !each.kernels.is_empty());
    let tried =
        || dispatches.iter().flat_map(|each| &each.kernels).filter_map(|(_, kernel)| asked(kernel));
    match tried().next() {
        None => bail!(
            "cannot try \"{first}\": no kernel with whole traced waves ran an instruction at that address"
        ),
        Some(WhatIf { change, refusal: Some(why), .. })
            if tried().all(|each| each.refusal.is_some()) =>
        {
            bail!("the edit \"{change}\" is refused: {why}")
        }
        Some(_) => Ok(()),
    }
}

/// Gives the number of dispatches that it dropped.
fn keep_costliest(selected: &mut Vec<(&Dispatch, Vec<&KernelProfile>)>) -> usize {
    let left_out = selected.len().saturating_sub(DISPATCHES_SHOWN);
    selected.sort_by_key(|(_, kernels)| {
        Reverse(kernels.iter().map(|kernel| kernel.total.latency).max())
    });
    selected.truncate(DISPATCHES_SHOWN);
    left_out
}

fn absence(focus: Focus) -> String {
    let what = match focus {
        Focus::Loop(number) | Focus::LoopInOrder(number) => format!("has a loop {number}"),
        Focus::Instruction(pc) => format!("has an instruction at {:#x}", pc.address),
        Focus::Wait(pc) => format!("ran a wait or a barrier at {:#x}", pc.address),
        Focus::Wave(id) => format!("has a wave {id} with instructions"),
        _ => "matches".to_owned(),
    };
    format!("no traced kernel {what}; run explain without that option to see what there is")
}
