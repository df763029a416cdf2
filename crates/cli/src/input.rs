//! The arguments with which every command names a capture and picks from it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use regex_lite::Regex;
use wavelens_analysis::decode::{Pc, Timing};
use wavelens_analysis::diff::Selected;
use wavelens_analysis::machine::Target;
use wavelens_analysis::{Capture, Dispatch, ExtraCode, KernelProfile, OpenOptions, Progress};
use wavelens_output::text::short_name;

use crate::{exit, interrupt, progress};

#[derive(Debug, clap::Args)]
pub(crate) struct CaptureArgs {
    /// Folders that rocprofv3 wrote (searched at any depth), archives of them, .att files, or stats
    /// CSV files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    pub(crate) options: ReadArgs,
}

/// How to read a capture, for commands that name their paths in their own way.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct ReadArgs {
    /// Only the dispatches with these ids
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    dispatch: Vec<u64>,

    /// A code object besides the capture's own, and where it was loaded if the trace does not say
    #[arg(long, value_name = "FILE[@ADDRESS]", value_parser = extra_code)]
    code_object: Vec<ExtraCode>,

    /// Hardware counters of the same kernels: counter_collection.csv or pmc_perf.csv [default: any
    /// in the capture]
    #[arg(long, value_name = "FILE")]
    counters: Vec<PathBuf>,

    /// The GPU, such as gfx950, where the input does not name it [default: from the code]
    #[arg(long, value_name = "NAME", value_parser = gpu)]
    pub(crate) gpu: Option<&'static Target>,

    /// Decode .att files with the timing conventions of this version of AMD's decoder
    #[arg(long, value_name = "0.1|0.2", default_value_t)]
    timing: Timing,
}

impl CaptureArgs {
    /// Opens the capture and computes its profiles.
    pub(crate) fn profile(&self) -> Result<Capture> {
        Ok(self.profile_with_progress()?.0)
    }

    /// The same, with the count of bytes read, for a command that makes more passes.
    pub(crate) fn profile_with_progress(&self) -> Result<(Capture, Progress)> {
        let (capture, progress) = self.options.open(&self.paths)?;
        progress::show(&capture, &progress, 1, || capture.profiles());
        Ok((capture, progress))
    }
}

impl ReadArgs {
    /// Without what names the parts of one capture.
    pub(crate) fn for_another_capture(&self) -> ReadArgs {
        ReadArgs { dispatch: Vec::new(), code_object: Vec::new(), counters: Vec::new(), ..*self }
    }

    /// The same with other dispatches, if there are any.
    pub(crate) fn or_dispatches(&self, ids: &[u64]) -> ReadArgs {
        let dispatch = if ids.is_empty() { &self.dispatch } else { ids };
        ReadArgs { dispatch: dispatch.to_vec(), ..self.clone() }
    }

    /// Finds the selected dispatches, without reading their waves.
    pub(crate) fn open(&self, paths: &[impl AsRef<Path>]) -> Result<(Capture, Progress)> {
        let mut options = OpenOptions::default();
        (options.timing, options.code_objects) = (self.timing, self.code_object.clone());
        (options.dispatches, options.counters) = (self.dispatch.clone(), self.counters.clone());
        options.gpu = self.gpu;
        interrupt::discard_outputs_on_signal()?;
        let capture = Capture::open(paths, &options)?;
        if let Some(chosen) = self.gpu {
            let fits = |dispatch: &Dispatch| dispatch.gpu().and_then(Target::named) == Some(chosen);
            if let Some(first) = capture.dispatches().first()
                && !capture.dispatches().iter().any(fits)
            {
                let family = || format!("a gfx{} GPU", first.gfxip().unwrap_or_default());
                let actual = first.gpu().map_or_else(family, str::to_owned);
                anyhow::bail!("--gpu names {}, but the capture is of {actual}", chosen.name);
            }
        }
        if self.timing != Timing::default()
            && capture.dispatches().iter().any(|dispatch| dispatch.timing().is_none())
        {
            exit::say(
                "warning: --timing applies only to .att files; JSON and CSV keep their writer's timing",
            );
        }
        Ok((capture, options.progress))
    }
}

#[derive(Debug, clap::Args)]
pub(crate) struct KernelFilter {
    /// Only the kernels whose name, mangled or not, contains this text or regular expression
    #[arg(long, value_name = "PATTERN")]
    kernel: Option<String>,
}

impl KernelFilter {
    pub(crate) fn new(pattern: &str) -> KernelFilter {
        KernelFilter { kernel: Some(pattern.to_owned()) }
    }

    /// A test of names. C++ names are full of punctuation, so the pattern also counts as text.
    pub(crate) fn matcher(&self) -> impl Fn(&str) -> bool {
        let pattern = self.kernel.as_deref().unwrap_or_default();
        let regex = Regex::new(pattern).ok();
        move |name| {
            name.contains(pattern) || regex.as_ref().is_some_and(|regex| regex.is_match(name))
        }
    }

    /// The dispatches with their matching kernels. One with no kernel stays only if its waves may
    /// have been lost, or if nothing is filtered.
    pub(crate) fn select<'a>(&self, dispatches: &'a [Dispatch]) -> Result<Vec<Selected<'a>>> {
        let matches = self.matcher();
        let wanted = |kernel: &&KernelProfile| {
            matches(&kernel.name)
                || kernel.symbol.as_ref().is_some_and(|symbol| matches(&symbol.mangled))
        };
        let with_kernels = |dispatch: &'a Dispatch| {
            (dispatch, dispatch.profile().kernels.iter().filter(wanted).collect())
        };
        let mut selected: Vec<(_, Vec<_>)> = dispatches.iter().map(with_kernels).collect();
        let all = || dispatches.iter().flat_map(|dispatch| &dispatch.profile().kernels);
        if self.kernel.is_some() && all().next().is_some() {
            if selected.iter().all(|(_, kernels)| kernels.is_empty()) {
                return Err(self.no_match(all().map(|kernel| &*kernel.name)));
            }
            selected.retain(|(dispatch, kernels)| {
                let profile = dispatch.profile();
                !kernels.is_empty() || (profile.kernels.is_empty() && profile.health.lacks_a_file())
            });
        }
        Ok(selected)
    }

    pub(crate) fn no_match(&self, names: impl Iterator<Item = impl AsRef<str>>) -> anyhow::Error {
        let mut names: Vec<_> = names.map(|name| short_name(name.as_ref(), 60)).collect();
        names.sort();
        names.dedup();
        let pattern = self.kernel.as_deref().unwrap_or_default();
        anyhow::anyhow!("no kernel matches {pattern:?}; there are {}", some_of(names.into_iter()))
    }
}

fn some_of(mut items: impl ExactSizeIterator<Item = String>) -> String {
    let shown = items.by_ref().take(12).collect::<Vec<_>>().join(", ");
    match items.len() {
        0 if shown.is_empty() => "none".to_owned(),
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// An instruction's address, with or without its code object.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Address {
    code_object: Option<u64>,
    address: u64,
}

impl Address {
    pub(crate) fn parse(text: &str) -> Result<Address, String> {
        let (object, address) =
            text.split_once(':').map_or((None, text), |(object, address)| (Some(object), address));
        Ok(Address { code_object: object.map(number).transpose()?, address: number(address)? })
    }

    /// What it means in the code object `default_object`, unless it names its own.
    pub(crate) fn in_object(self, default_object: u64) -> Pc {
        Pc::new(self.code_object.unwrap_or(default_object), self.address)
    }
}

pub(crate) fn gpu(name: &str) -> Result<&'static Target, String> {
    Target::named(name).ok_or_else(|| {
        let known: Vec<_> = Target::all().iter().map(|target| target.name).collect();
        format!("the known GPUs are {}", known.join(", "))
    })
}

fn extra_code(text: &str) -> Result<ExtraCode, String> {
    let (path, load_address) = match text.rsplit_once('@').filter(|_| !Path::new(text).exists()) {
        Some((path, address)) => (path, Some(number(address)?)),
        None => (text, None),
    };
    Ok(ExtraCode::new(path, load_address))
}

/// Decimal as in the stats file, or hexadecimal as in tables.
fn number(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let parsed = lower
        .strip_prefix("0x")
        .map_or_else(|| lower.parse(), |digits| u64::from_str_radix(digits, 16));
    parsed
        .map_err(|_| format!("{text:?} is neither a decimal number nor a hexadecimal one with 0x"))
}
