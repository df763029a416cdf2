//! The lanes of the pipes, with the figures of `explain`.

use wavelens_analysis::explain::Explanation;
use wavelens_analysis::explain::timeline::Kind;
use wavelens_analysis::machine::Target;

use super::data::page_data;

page_data! {
    pub(super) struct Pipe {
        name: &'static str,
        /// The kinds of instruction that it runs.
        kinds: Vec<u8>,
        /// Whether work that meets a busy pipe queues. If not, the two share the cycle.
        queues: bool,
        /// How busy it is while a SIMD has a wave, over the whole dispatch, where `explain` tells.
        share: Option<f64>,
    }
}

pub(super) fn describe(target: &Target, explanation: &Explanation) -> Vec<Pipe> {
    // Kernels can share a SIMD, so their figures do not add up.
    let all = explanation.kernels.first().filter(|_| explanation.kernels.len() == 1);
    let (all, is_traced) = (all.and_then(|only| only.pipes), *target.traces_execution);
    let pipe = |name, kinds: &[Kind], share| Pipe {
        name,
        kinds: kinds.iter().copied().map(Into::into).collect(),
        queues: is_traced || kinds == [Kind::Matrix],
        share,
    };
    let mut pipes = vec![
        pipe("Matrix", &[Kind::Matrix], all.map(|all| all.matrix)),
        pipe("VALU", &[Kind::Valu], all.map(|all| all.valu)),
        pipe("Scalar", &[Kind::Scalar], all.map(|all| all.scalar)),
    ];
    if is_traced {
        pipes.push(pipe(
            "Memory and LDS",
            &[Kind::Memory, Kind::Lds],
            all.and_then(|it| it.memory),
        ));
    } else {
        pipes.push(pipe("Memory issue", &[Kind::Memory], None));
        pipes.push(pipe("LDS issue", &[Kind::Lds], None));
    }
    pipes
}
