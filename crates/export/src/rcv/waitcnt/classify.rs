//! What AMD's rule makes of an instruction's text.

/// In the order in which `s_wait_idle` lists their operations.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counter {
    /// `vmcnt` or `loadcnt`.
    Load,
    /// `vscnt` or `storecnt`.
    Store,
    /// `lgkmcnt` or `dscnt`.
    Lds,
    /// `kmcnt`.
    Scalar,
    Export,
    Bvh,
    Tensor,
    Async,
}

pub(super) const COUNTERS: usize = Counter::Async as usize + 1;

pub(super) enum Effect {
    None,
    Raise {
        counter: Counter,
        times: usize,
        unordered: bool,
    },
    /// Counts on this counter and on that of the LDS.
    Flat(Counter),
    /// How many operations may be left on each counter, in the order of their entries.
    Wait(Vec<(Counter, usize)>),
    WaitIdle,
}

pub(super) fn effect(text: &str, gfxip: u32) -> Effect {
    let (name, operands) = text.split_once(' ').unwrap_or((text, ""));
    match name {
        "s_wait_idle" if gfxip >= 12 => Effect::WaitIdle,
        _ if name.starts_with("s_wait") => Effect::Wait(limits(name, operands, gfxip)),
        _ => operation(name, text, gfxip),
    }
}

fn operation(name: &str, text: &str, gfxip: u32) -> Effect {
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let raise = |counter| Effect::Raise { counter, times: 1, unordered: false };
    let scalar = if gfxip >= 12 { Counter::Scalar } else { Counter::Lds };
    let is_store = gfxip >= 10 && (text.contains("store") || is(&["global_wb"]));
    let vector = if is_store { Counter::Store } else { Counter::Load };
    match name {
        _ if gfxip >= 12 && name.contains("_bvh") => raise(Counter::Bvh),
        _ if is(&["s_load", "s_store"]) => {
            Effect::Raise { counter: scalar, times: 1, unordered: true }
        }
        _ if is(&["s_sendmsg"]) => {
            let times = if is(&["s_sendmsg_rtn"]) { 2 } else { 1 };
            Effect::Raise { counter: scalar, times, unordered: false }
        }
        _ if is(&["tensor_"]) => raise(Counter::Tensor),
        _ if name.contains("_async_") => raise(Counter::Async),
        _ if is(&["global_", "buffer_", "tbuffer_", "scratch_"]) => raise(vector),
        _ if is(&["flat_"]) => Effect::Flat(vector),
        "export" | "ds_param_load" | "ds_direct_load" => raise(Counter::Export),
        _ if is(&["ds_"]) => raise(Counter::Lds),
        _ => Effect::None,
    }
}

fn limits(name: &str, operands: &str, gfxip: u32) -> Vec<(Counter, usize)> {
    use Counter::{Async, Bvh, Export, Lds, Load, Scalar, Store, Tensor};
    let single = |counter| immediate(operands).map(|left| (counter, left));
    let limits = match name {
        "s_waitcnt" => {
            let named = |counter, opening: &str| {
                let (digits, _) = operands.split_once(opening)?.1.split_once(')')?;
                Some((counter, digits.parse().ok()?))
            };
            let (load, lds) = (named(Load, "vmcnt("), named(Lds, "lgkmcnt("));
            if gfxip == 9 { [lds, load] } else { [load, lds] }
        }
        "s_waitcnt_vscnt" => [Some((Store, 0)), None],
        "s_wait_loadcnt_dscnt" => [Some((Load, 0)), single(Lds)],
        "s_wait_storecnt_dscnt" => [Some((Store, 0)), single(Lds)],
        "s_wait_loadcnt" | "s_waitcnt_vmcnt" => [single(Load), None],
        "s_wait_dscnt" | "s_waitcnt_lgkmcnt" => [single(Lds), None],
        "s_wait_storecnt" => [single(Store), None],
        "s_wait_kmcnt" => [single(Scalar), None],
        "s_wait_expcnt" => [single(Export), None],
        "s_wait_bvhcnt" => [single(Bvh), None],
        "s_wait_tensorcnt" => [single(Tensor), None],
        "s_wait_asynccnt" => [single(Async), None],
        _ => [None, None],
    };
    limits.into_iter().flatten().collect()
}

fn immediate(operands: &str) -> Option<usize> {
    let last = operands.split_whitespace().last()?;
    last.strip_prefix("0x").map_or_else(|| last.parse(), |hex| usize::from_str_radix(hex, 16)).ok()
}
