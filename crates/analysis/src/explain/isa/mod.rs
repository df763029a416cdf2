//! What the text of an instruction says about it.

mod access;
pub(super) mod matrix;
pub(crate) mod operands;
mod wait;

pub(super) use access::{Access, Order, Queue};
pub use access::{AccessKind, Counter};
pub(super) use wait::Limits;

/// The part that an instruction plays in the analyses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Plain,
    Matrix,
    Access(Access),
    Wait(Limits),
    /// The instruction that blocks, where a barrier has several.
    Barrier,
    Nop,
    Call,
    Return,
    End,
}

impl Role {
    pub(super) fn of(text: &str, gfxip: u32) -> Role {
        match operands::mnemonic(text) {
            "s_barrier" | "s_barrier_wait" => Role::Barrier,
            "s_nop" => Role::Nop,
            "s_swappc_b64" | "s_swap_pc_i64" | "s_call_b64" | "s_call_i64" => Role::Call,
            "s_setpc_b64" | "s_set_pc_i64" => Role::Return,
            name if name.starts_with("s_endpgm") => Role::End,
            name if starts_with_any(name, &["v_mfma", "v_smfma", "v_wmma", "v_swmma"]) => {
                Role::Matrix
            }
            _ => Limits::of(text, gfxip)
                .map(Role::Wait)
                .or_else(|| Access::of(text, gfxip).map(Role::Access))
                .unwrap_or(Role::Plain),
        }
    }
}

fn starts_with_any(text: &str, prefixes: &[&str]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix))
}
