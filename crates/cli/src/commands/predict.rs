//! `wavelens predict`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use rayon::prelude::*;
use wavelens_analysis::machine::Target;
use wavelens_analysis::predict::{self, Like, Options};
use wavelens_analysis::{Capture, Health};
use wavelens_output::Page;
use wavelens_output::predict::{Predicted, write_json, write_text};

use crate::ask::Part;
use crate::exit::{self, Exit};
use crate::input::{KernelFilter, ReadArgs};
use crate::output::{OutputArgs, TextOrJson};
use crate::progress;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Assembly text, a code object, a bundle, a program, or a capture
    input: PathBuf,

    /// Take memory's behaviour from this capture of an earlier build, with the launch and the trip
    /// counts where INPUT lacks them
    #[arg(long, value_name = "CAPTURE")]
    like: Option<PathBuf>,

    /// Waves on each SIMD [default: what the kernel's resources allow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=20))]
    waves_per_simd: Option<u32>,

    /// Cycles from a vector load to the end of the wait for it [default: a cache hit]
    #[arg(long, value_name = "CYCLES", value_parser = clap::value_parser!(u32).range(..=100_000))]
    memory_latency: Option<u32>,

    /// List the instructions of the loop with this number, each with its cycle and its delay
    #[arg(long = "loop", value_name = "N")]
    loop_number: Option<u32>,

    #[command(flatten)]
    filter: KernelFilter,

    #[command(flatten)]
    read: ReadArgs,

    /// The form of the output
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,

    #[command(flatten)]
    output: OutputArgs,
}

/// What to predict.
#[derive(Clone, Copy, Debug)]
pub enum Input<'a> {
    /// A file of code.
    Code(&'a Path),
    /// The kernels of a capture.
    Capture(Part<'a>),
}

pub(crate) fn run(args: &Args) -> anyhow::Result<Exit> {
    let open = |read: &ReadArgs, path: &Path| {
        let (capture, bytes) = read.open(&[path])?;
        progress::show(&capture, &bytes, 1, || capture.profiles());
        exit::ensure_readable(&capture).map(|()| capture)
    };
    let traced =
        (!predict::holds_code(&args.input)).then(|| open(&args.read, &args.input)).transpose()?;
    // The options that pick from a capture are for the input, where that is one.
    let for_like =
        if traced.is_some() { args.read.for_another_capture() } else { args.read.clone() };
    let like = args.like.as_ref().map(|path| open(&for_like, path)).transpose()?;
    let input = traced.as_ref().map_or(Input::Code(&args.input), |it| Input::Capture(it.into()));
    let predicted = args.answer(input, like.as_ref().map(Part::from))?;
    args.output.write(|out, look| match args.format {
        TextOrJson::Json => write_json(out, &predicted),
        TextOrJson::Text => write_text(&mut Page::new(out, look), &predicted),
    })?;
    let judged = traced.iter().chain(&like).map(|it: &Capture| Exit::of(it, it.dispatches()));
    Ok(judged.into_iter().find(|exit| *exit != Exit::Result).unwrap_or(Exit::Result))
}

impl Args {
    pub(crate) fn answer<'a>(
        &self,
        input: Input<'a>,
        like: Option<Part<'_>>,
    ) -> anyhow::Result<Predicted<'a>> {
        let (mut options, mut health) = (Options::default(), Health::default());
        (options.waves_per_simd, options.memory_latency_cycles) =
            (self.waves_per_simd, self.memory_latency);
        options.gpu = self.read.gpu.map(|target| target.name.to_owned());
        if let Some(like) = like {
            health = health_of(like);
            let place = like.dispatches.first().map(|it| it.location()).unwrap_or_default();
            options.like = Some(Like::of(like.dispatches).with_context(|| {
                format!(
                    "{}: --like needs whole waves with their code, from .att files or wave files",
                    place.display()
                )
            })?);
        }
        let mut kernels: Vec<_> = match input {
            Input::Code(path) => {
                let kernels = predict::file(path, &options, self.filter.matcher())?;
                kernels.into_iter().map(|kernel| (None, kernel)).collect()
            }
            Input::Capture(part) => {
                health.merge(health_of(part));
                let selected = self.filter.select(part.dispatches)?;
                let kernels = selected.par_iter().flat_map_iter(|(dispatch, wanted)| {
                    let all = dispatch.profile().kernels.iter().zip(dispatch.predict(&options));
                    let all = all
                        .filter(|(profile, _)| wanted.iter().any(|it| std::ptr::eq(*it, *profile)));
                    all.filter_map(|(_, kernel)| Some((Some(*dispatch), kernel?)))
                });
                let kernels: Vec<_> = kernels.collect();
                let has_none = selected.iter().all(|(_, wanted)| wanted.is_empty());
                ensure!(
                    has_none || !kernels.is_empty(),
                    "the capture has no code for its kernels; add it with --code-object"
                );
                kernels
            }
        };
        for target in kernels.iter().filter_map(|(_, kernel)| Target::named(kernel.gpu)) {
            let (name, slots) = (target.name, *target.wave_slots);
            ensure!(
                self.waves_per_simd <= Some(slots),
                "--waves-per-simd is too high: a SIMD of {name} holds at most {slots} waves"
            );
        }
        if let Some(number) = self.loop_number {
            kernels.retain(|(_, kernel)| kernel.loops.iter().any(|each| each.number == number));
            ensure!(
                !kernels.is_empty(),
                "no kernel has a loop {number}; run predict without --loop to see what there is"
            );
        }
        Ok(Predicted { kernels, health, listed_loop: self.loop_number })
    }
}

fn health_of(part: Part<'_>) -> Health {
    let mut health = part.health.clone();
    part.dispatches.iter().for_each(|dispatch| health.merge(dispatch.profile().health.clone()));
    health
}
