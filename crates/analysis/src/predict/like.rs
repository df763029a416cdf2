//! What a capture of an earlier build tells of the next one.

use std::sync::Arc;

use wavelens_machine::Target;
use wavelens_machine::model::Conditions;

use super::Options;
use crate::explain::{self, KernelExplanation, Modelling};
use crate::{Dispatch, Resources, parallel};

/// The behaviour of memory in a capture, with the launch and the trips of its kernels.
#[derive(Clone, Debug)]
pub struct Like {
    /// Costliest first; never empty.
    kernels: Vec<Earlier>,
}

#[derive(Clone, Debug)]
pub(super) struct Earlier {
    pub name: Arc<str>,
    pub target: &'static Target,
    pub is_partial: bool,
    pub conditions: Conditions,
    pub resources: Resources,
    /// The waves of a workgroup on the modelled SIMDs.
    pub workgroup_waves: usize,
    pub waves_per_simd: f64,
    /// Of its main loop.
    pub trips: Option<f64>,
    pub mean_iteration_cycles: Option<f64>,
    wave_cycles: u64,
}

impl Like {
    /// Fits the model to the kernels of a capture. `None` if it has no whole wave with its code.
    pub fn of(dispatches: &[Dispatch]) -> Option<Like> {
        let options = explain::Options::modelled(Modelling::Fit);
        let of_dispatch = |dispatch: &Dispatch| {
            let (target, is_partial) =
                (dispatch.target().target, dispatch.profile().health.is_partial());
            let kernels = dispatch.explain(&options).kernels;
            kernels
                .iter()
                .filter_map(|kernel| Earlier::of(kernel, target, is_partial))
                .collect::<Vec<_>>()
        };
        let mut kernels: Vec<_> =
            parallel::map(dispatches, of_dispatch).into_iter().flatten().collect();
        kernels.sort_by_key(|kernel| std::cmp::Reverse(kernel.wave_cycles));
        (!kernels.is_empty()).then_some(Like { kernels })
    }

    pub(super) fn gpu(&self) -> &'static str {
        self.kernels[0].target.name
    }

    /// The kernel of this name, or else one that differs only in its template's arguments or its
    /// parameters, or else the costliest.
    pub(super) fn kernel(&self, name: &str) -> &Earlier {
        let all = || self.kernels.iter();
        let is_related = |kernel: &&Earlier| bare_name(&kernel.name) == bare_name(name);
        let same = all().find(|kernel| *kernel.name == *name);
        same.or_else(|| all().find(is_related)).unwrap_or(&self.kernels[0])
    }
}

/// `gemm` of `void gemm<128>(float*)`.
fn bare_name(name: &str) -> &str {
    let name = name.trim_start_matches("void ").trim_start_matches("(anonymous namespace)::");
    name.split(['<', '(']).next().unwrap_or(name)
}

impl Earlier {
    fn of(
        kernel: &KernelExplanation,
        target: &'static Target,
        is_partial: bool,
    ) -> Option<Earlier> {
        let (model, main) = (kernel.model.as_ref()?, kernel.main_loop());
        Some(Earlier {
            name: kernel.name.clone(),
            target,
            is_partial,
            conditions: model.memory,
            resources: kernel.resources,
            workgroup_waves: model.workgroup_waves,
            waves_per_simd: model.waves_per_simd,
            trips: main.and_then(|main| Some(main.trips?.mean)),
            mean_iteration_cycles: main.map(|main| main.mean_iteration_cycles),
            wave_cycles: kernel.wave_cycles,
        })
    }
}

impl Options {
    /// Which of a bundle's GPUs is meant: the one that was named, or that of the earlier capture.
    pub(super) fn gpu_among(
        &self,
        mut all: impl Iterator<Item = impl AsRef<str>>,
    ) -> Option<String> {
        let meant = self.gpu.as_deref().or(self.like.as_ref().map(Like::gpu))?;
        all.any(|gpu| gpu.as_ref() == meant).then(|| meant.into())
    }

    /// How memory behaves for a kernel, with the words for it.
    pub(super) fn conditions(
        &self,
        name: &str,
        target: &Target,
        said: &mut Vec<String>,
    ) -> Conditions {
        let earlier = self.like.as_ref().map(|like| like.kernel(name));
        let mut all = earlier.map_or(Conditions::ideal(target), |earlier| earlier.conditions);
        if let Some(cycles) = self.memory_latency_cycles {
            (all.memory_latency_cycles, all.memory_latency_spread) = (cycles.into(), 0.0);
            all.burst_bytes = None;
        }
        let latency = all.memory_latency_cycles;
        let Some(earlier) = earlier else {
            said.push(match self.memory_latency_cycles {
                Some(_) => format!("A load takes {latency:.0} cycles, as asked, and the LDS has no bank conflicts."),
                None => format!(
                    "Every load hits the first cache ({latency:.0} cycles), and the LDS has no bank \
                     conflicts. --like CAPTURE takes both from a trace."
                ),
            });
            return all;
        };
        let which = if *earlier.name == *name {
            "the earlier capture".into()
        } else {
            format!("{} of the earlier capture", earlier.name)
        };
        let took = earlier
            .mean_iteration_cycles
            .map(|cycles| format!(", whose main loop took {cycles:.0} cycles"));
        let but = self.memory_latency_cycles.map(|_| ", but for the latency that was asked");
        said.push(format!(
            "Memory behaves as in {which}{}{}: {}.",
            took.unwrap_or_default(),
            but.unwrap_or_default(),
            all.describe()
        ));
        if earlier.target != target {
            said.push(format!(
                "That capture is read as of {}, so its memory may not carry over.",
                earlier.target.name
            ));
        }
        said.extend(earlier.is_partial.then(|| "That capture is partial.".to_owned()));
        all
    }
}
