//! What to capture, as our own options and as rocprofv3's.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use clap::value_parser;

use super::gpu::Gpu;
use crate::exit::{self, say};

const DEFAULT_CU: u8 = 1;
const DEFAULT_ENGINES: u32 = 0x1;
const DEFAULT_BUFFER_MIB: u64 = 256;
/// ROCm 7.0 refuses more.
const LARGEST_BUFFER_MIB: u64 = 2047;

#[derive(Clone, Debug, clap::Args)]
pub(super) struct Settings {
    /// Trace only the kernels whose name matches [default: all]
    #[arg(long, value_name = "REGEX")]
    kernel: Option<String>,

    /// Pass over so many launches of each compiled kernel, such as warm-ups. An autotuner's trials
    /// are variants that count apart, so it does not pass over those
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: u32,

    /// The compute unit (workgroup processor from gfx10 on) to trace in each shader engine
    #[arg(long, value_name = "N", default_value_t = DEFAULT_CU, value_parser = value_parser!(u8).range(..16))]
    pub cu: u8,

    /// The one SIMD to trace [default: all on gfx9, else 0]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..4))]
    pub simd: Option<u8>,

    /// The shader engines to trace, as a mask
    #[arg(long, value_name = "MASK", default_value_t = DEFAULT_ENGINES, value_parser = engine_mask)]
    pub engines: u32,

    /// The trace buffer in MiB, which those of the engines that exist share
    #[arg(long, value_name = "MIB", default_value_t = DEFAULT_BUFFER_MIB, value_parser = value_parser!(u64).range(4..=1 << 20))]
    pub buffer: u64,

    /// The GPU that the options are for [default: this machine's largest]
    #[arg(long, value_name = "gfxNNN", value_parser = Gpu::parse)]
    gpu: Option<Gpu>,

    /// Trace only these GPUs, by rocprofv3's indexes [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    att_gpu_index: Vec<usize>,

    /// Further options for rocprofv3, such as '--att-activity 8'. They override ours
    #[arg(long, value_name = "OPTIONS", allow_hyphen_values = true)]
    rocprofv3: Vec<String>,

    /// The program to run, and its arguments
    #[arg(last = true, required = true, value_name = "PROGRAM")]
    program: Vec<OsString>,
}

fn engine_mask(text: &str) -> Result<u32, &'static str> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X"));
    let mask = digits.map_or_else(|| text.parse(), |digits| u32::from_str_radix(digits, 16));
    mask.ok()
        .filter(|&mask| mask != 0)
        .ok_or("expected a 32-bit mask other than 0, such as 0x1 or 0xf")
}

impl Settings {
    pub fn for_this_machine(&self) -> Settings {
        let gpu = self.gpu.clone().or_else(|| Gpu::of_this_machine(&self.att_gpu_index));
        if gpu.is_none() {
            say(
                "warning: no AMD GPU was found, so the options are those for gfx9; --gpu names another",
            );
        }
        if self.buffer > LARGEST_BUFFER_MIB {
            say("warning: ROCm 7.0 refuses a buffer of 2048 MiB and more; later versions take it");
        }
        Settings { gpu, ..self.clone() }
    }

    pub fn generation(&self) -> u32 {
        self.gpu.as_ref().map_or(9, |gpu| gpu.generation)
    }

    /// How many engines share the buffer: those of the mask that exist.
    fn traced_engines(&self) -> u32 {
        let existing = self.gpu.as_ref().and_then(|gpu| gpu.engines).unwrap_or(u32::BITS);
        (self.engines & !u32::MAX.unbounded_shl(existing)).count_ones()
    }

    /// gfx11 takes less than 512 MiB for each engine.
    pub fn largest_buffer_mib(&self) -> u64 {
        let for_engines =
            if self.generation() == 11 { 511 * u64::from(self.traced_engines()) } else { u64::MAX };
        for_engines.min(LARGEST_BUFFER_MIB)
    }

    pub fn rocprofv3_arguments(
        &self,
        folder: &Path,
        library_folder: &Path,
    ) -> Result<Vec<OsString>> {
        let engines = self.traced_engines();
        if engines == 0 {
            return Err(exit::usage("--engines selects no shader engine that this GPU has"));
        }
        if self.generation() == 11 && self.buffer >= 512 * u64::from(engines) {
            return Err(exit::usage(&format!(
                "on gfx11, --buffer must be under 512 MiB for each traced engine, and {engines} of \
                 --engines exist"
            )));
        }
        // gfx9 takes a mask of SIMDs, and later GPUs the number of one.
        let simds = match self.generation() {
            9 => self.simd.map_or(0xf, |simd| 1 << simd),
            _ => self.simd.unwrap_or(0),
        };
        let options = [
            ("--att-library-path", library_folder.into()),
            ("--att-target-cu", self.cu.to_string().into()),
            ("--att-simd-select", format!("{simds:#x}").into()),
            ("--att-shader-engine-mask", format!("{:#x}", self.engines).into()),
            ("--att-buffer-size", (self.buffer << 20).to_string().into()),
            ("--kernel-iteration-range", (u64::from(self.skip) + 1).to_string().into()),
            // Its kernel trace has the grid and the dynamic LDS. CSV has less, and is deprecated.
            ("--output-format", "json".into()),
            ("-d", folder.into()),
        ];
        let mut words = vec!["--att".into(), "--kernel-trace".into()];
        words.extend(
            options.into_iter().flat_map(|(name, value): (&str, OsString)| [name.into(), value]),
        );
        words.extend(
            self.kernel.iter().map(|regex| format!("--kernel-include-regex={regex}").into()),
        );
        words.extend(
            self.gpu_indexes().into_iter().flat_map(|list| ["--att-gpu-index".into(), list.into()]),
        );
        for options in &self.rocprofv3 {
            let more = shlex::split(options).filter(|words| !words.iter().any(|word| word == "--"));
            let more = more.ok_or_else(|| exit::usage("--rocprofv3 has an open quote, or a --"))?;
            words.extend(more.into_iter().map(OsString::from));
        }
        Ok(self.before_program(words))
    }

    fn gpu_indexes(&self) -> Option<String> {
        let indexes: Vec<_> = self.att_gpu_index.iter().map(usize::to_string).collect();
        (!indexes.is_empty()).then(|| indexes.join(","))
    }

    /// The `wavelens record` command with these settings.
    pub fn command_line(&self) -> Vec<OsString> {
        let changed = |differs: bool, value: String| differs.then_some(value);
        let options = [
            ("kernel", self.kernel.clone()),
            ("skip", changed(self.skip != 0, self.skip.to_string())),
            ("cu", changed(self.cu != DEFAULT_CU, self.cu.to_string())),
            ("simd", self.simd.map(|simd| simd.to_string())),
            ("engines", changed(self.engines != DEFAULT_ENGINES, format!("{:#x}", self.engines))),
            ("buffer", changed(self.buffer != DEFAULT_BUFFER_MIB, self.buffer.to_string())),
            ("gpu", self.gpu.as_ref().map(|gpu| gpu.name.clone())),
            ("att-gpu-index", self.gpu_indexes()),
        ];
        let further = self.rocprofv3.iter().map(|options| ("rocprofv3", Some(options.clone())));
        let mut words = vec!["wavelens".into(), "record".into()];
        for (name, value) in
            options.into_iter().chain(further).filter_map(|(name, value)| Some((name, value?)))
        {
            match value.starts_with('-') {
                true => words.push(format!("--{name}={value}").into()),
                false => words.extend([format!("--{name}").into(), value.into()]),
            }
        }
        self.before_program(words)
    }

    /// The rocprofv3 command that lists the program's kernels with their numbers of launches.
    pub fn listing_command_line(&self) -> Vec<OsString> {
        self.before_program(
            ["rocprofv3", "--kernel-trace", "--stats", "--summary"].map(OsString::from).into(),
        )
    }

    fn before_program(&self, words: Vec<OsString>) -> Vec<OsString> {
        [words, vec!["--".into()], self.program.clone()].concat()
    }
}
