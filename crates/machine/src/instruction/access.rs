//! Which wait counters a memory instruction raises, and in what order it finishes.

use serde::Serialize;

use super::starts_with_any;
use crate::target::{Isa, Target};

/// A wave's count of unfinished operations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Counter {
    /// Vector loads up to gfx11; on gfx9 also stores.
    Vm,
    /// Vector stores on gfx10 and gfx11.
    Vs,
    /// Vector loads from gfx12 on.
    Load,
    /// Vector stores from gfx12 on.
    Store,
    /// Texture samples from gfx12 on.
    Sample,
    /// Ray tracing from gfx12 on.
    Bvh,
    /// Asynchronous copies to and from LDS.
    Async,
    /// Tensor copies to and from LDS.
    Tensor,
    /// LDS, scalar memory and messages up to gfx11.
    Lgkm,
    /// Scalar memory and messages from gfx12 on.
    Km,
    /// LDS from gfx12 on.
    Ds,
    /// Exports.
    Exp,
}

impl Counter {
    /// Every counter, those of vector memory first. `counter as usize` is its place here.
    pub const ALL: [Counter; 12] = {
        use Counter::*;
        [Vm, Vs, Load, Store, Sample, Bvh, Async, Tensor, Lgkm, Km, Ds, Exp]
    };

    /// Its name in assembly, such as `vmcnt`.
    pub fn name(self) -> &'static str {
        [
            "vmcnt",
            "vscnt",
            "loadcnt",
            "storecnt",
            "samplecnt",
            "bvhcnt",
            "asynccnt",
            "tensorcnt",
            "lgkmcnt",
            "kmcnt",
            "dscnt",
            "expcnt",
        ][self as usize]
    }
}

impl From<Counter> for &str {
    fn from(counter: Counter) -> Self {
        counter.name()
    }
}

/// What an operation that raises a counter does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AccessKind {
    /// A vector load, or an atomic that returns a value.
    Load,
    /// A vector store, another atomic, or a cache operation.
    Store,
    /// Scalar memory.
    Scalar,
    /// LDS.
    Lds,
    /// A message or an export.
    Other,
}

impl AccessKind {
    /// Of the operations that may have ended a wait, those of the lowest rank are charged.
    pub fn rank(self) -> AccessKind {
        self.max(AccessKind::Store)
    }

    /// Whether it is vector memory.
    pub fn is_vector(self) -> bool {
        self <= AccessKind::Store
    }
}

/// Operations on one counter finish in order only among those of one of the first two kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// In order with other vector memory.
    Vector,
    /// In order with other LDS accesses.
    Lds,
    /// At any time.
    Any,
}

impl Order {
    /// Every order. `order as usize` is its place here.
    pub const ALL: [Order; 3] = [Order::Vector, Order::Lds, Order::Any];
}

/// A counter, and the order in which an operation leaves it.
pub type Queue = (Counter, Order);

/// How an instruction counts towards waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    /// What it does.
    pub kind: AccessKind,
    /// Its counter.
    pub queue: Queue,
    /// A `flat_` access is also on the counter of LDS.
    pub flat_queue: Option<Queue>,
}

const VECTOR: &[&str] =
    &["global_", "buffer_", "tbuffer_", "scratch_", "image_", "flat_", "cluster_"];
const UNCOUNTED: &[&str] = &["buffer_inv", "buffer_wbinvl1", "buffer_gl0_inv", "buffer_gl1_inv"];
const SAMPLES: &[&str] = &["image_sample", "image_gather", "image_get_lod", "image_msaa_load"];
const PARAMETERS: &[&str] = &["lds_param_", "lds_direct_", "ds_param_load", "ds_direct_load"];
const SCALAR: &[&str] = &[
    "s_load_",
    "s_buffer_",
    "s_store_",
    "s_scratch_",
    "s_atomic_",
    "s_dcache_",
    "s_memtime",
    "s_memrealtime",
];
const MESSAGES: &[&str] =
    &["s_sendmsg", "s_get_barrier_state", "s_barrier_signal_isfirst", "s_barrier_leave"];

impl Access {
    /// Its one or two counters.
    #[inline]
    pub fn queues(&self) -> impl Iterator<Item = Queue> + use<> {
        std::iter::once(self.queue).chain(self.flat_queue)
    }

    /// An atomic that `returns` a value counts as a load.
    pub(super) fn of(name: &str, returns: bool, is_gds: bool, target: &Target) -> Option<Access> {
        use AccessKind as Kind;
        let is = |prefixes| starts_with_any(name, prefixes);
        let by_age = |old, new| if target.isa >= Isa::Rdna4 { new } else { old };
        let (lds, scalar) =
            (by_age(Counter::Lgkm, Counter::Ds), by_age(Counter::Lgkm, Counter::Km));
        let direction = if writes_only(name, returns) { Kind::Store } else { Kind::Load };
        let (kind, queue) = match name {
            _ if name.contains("prefetch") || is(UNCOUNTED) => return None,
            _ if name.contains("_async_") => (direction, (Counter::Async, Order::Vector)),
            _ if name.starts_with("tensor_") => (direction, (Counter::Tensor, Order::Vector)),
            _ if is(VECTOR) => {
                (direction, (vector_counter(name, direction, target.isa), Order::Vector))
            }
            "exp" | "export" => (Kind::Other, (Counter::Exp, Order::Vector)),
            _ if is(PARAMETERS) => (Kind::Lds, (Counter::Exp, Order::Lds)),
            _ if name.starts_with("ds_") && is_gds => (Kind::Lds, (lds, Order::Any)),
            _ if name.starts_with("ds_") => (Kind::Lds, (lds, Order::Lds)),
            _ if is(SCALAR) => (Kind::Scalar, (scalar, Order::Any)),
            _ if is(MESSAGES) => (Kind::Other, (scalar, Order::Any)),
            _ => return None,
        };
        if !name.starts_with("flat_") {
            return Some(Access { kind, queue, flat_queue: None });
        }
        let order = if *target.flat_is_unordered { Order::Any } else { Order::Vector };
        Some(Access { kind, queue: (queue.0, order), flat_queue: Some((lds, order)) })
    }
}

fn writes_only(name: &str, returns: bool) -> bool {
    name.contains("store")
        || starts_with_any(name, &["buffer_wbl2", "global_wb", "global_inv"])
        || (name.contains("atomic") && !returns)
}

fn vector_counter(name: &str, direction: AccessKind, isa: Isa) -> Counter {
    match (isa, direction) {
        _ if isa <= Isa::Cdna4 => Counter::Vm,
        (Isa::Rdna1 | Isa::Rdna2 | Isa::Rdna3, AccessKind::Load) => Counter::Vm,
        (Isa::Rdna1 | Isa::Rdna2 | Isa::Rdna3, _) => Counter::Vs,
        _ if starts_with_any(name, SAMPLES) => Counter::Sample,
        _ if name.starts_with("image_bvh") => Counter::Bvh,
        (_, AccessKind::Store) if name != "global_inv" => Counter::Store,
        _ => Counter::Load,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Descriptor;

    #[test]
    fn each_family_has_its_own_counters() {
        for (text, expected) in [
            ("global_load_dword v1, v0, s[0:1]", ["vmcnt", "vmcnt", "loadcnt"]),
            ("buffer_store_dword v1, v0, s[0:3], 0 offen", ["vmcnt", "vscnt", "storecnt"]),
            ("global_atomic_add v1, v0, v2, s[0:1] glc", ["vmcnt", "vmcnt", "loadcnt"]),
            ("global_atomic_add v1, v0, v2 th:TH_ATOMIC_RETURN", ["vmcnt", "vmcnt", "loadcnt"]),
            ("global_atomic_add v0, v2, s[0:1]", ["vmcnt", "vscnt", "storecnt"]),
            ("flat_store_dword v[0:1], v2", ["vmcnt lgkmcnt", "vscnt lgkmcnt", "storecnt dscnt"]),
            ("image_sample v0, v1, s[0:7], s[8:11]", ["vmcnt", "vmcnt", "samplecnt"]),
            ("ds_bpermute_b32 v0, v1, v2", ["lgkmcnt", "lgkmcnt", "dscnt"]),
            ("s_buffer_load_dword s0, s[0:3], 0x0", ["lgkmcnt", "lgkmcnt", "kmcnt"]),
            ("cluster_load_b32 v0, v1, s[0:1]", ["vmcnt", "vmcnt", "loadcnt"]),
            ("buffer_gl0_inv", [""; 3]),
            ("s_buffer_prefetch_data s[0:3], 0x0, null, 0", [""; 3]),
            ("global_load_async_to_lds_b32 v0, v1, s[0:1]", ["asynccnt"; 3]),
        ] {
            let counters = |gpu| {
                let access = Descriptor::parse(text, Target::named(gpu).unwrap()).access;
                let names = access.iter().flat_map(Access::queues).map(|queue| queue.0.name());
                names.collect::<Vec<_>>().join(" ")
            };
            assert_eq!(["gfx942", "gfx1100", "gfx1250"].map(counters), expected, "{text}");
        }
    }
}
