//! Scalar memory, vector memory, LDS and exports. The lists hold stems.

use super::opcode::{Layout, Opcode, Stem, type_bits};
use super::{Traits, Unit, starts_with_any};
use crate::register::Operand;
use crate::target::{Isa, Target};

const VECTOR: &[&str] =
    &["global_", "buffer_", "tbuffer_", "flat_", "scratch_", "image_", "cluster_", "tensor_"];
const SCALAR: &[&str] = &[
    "s_load_",
    "s_store_",
    "s_buffer_",
    "s_scratch_",
    "s_atomic_",
    "s_dcache_",
    "s_memtime",
    "s_memrealtime",
    "s_prefetch_",
    "s_atc_probe",
    "s_gl1_inv",
];
const CACHES: &str = "inv invl2 wb wbinv wbl2 wbinvl1* gl0_inv gl1_inv dcache_* prefetch* \
    buffer_prefetch* atc_probe* nop";
const LDS_ATOMICS: &str = "add* sub* rsub* inc* dec* min* max* and* or or_* xor* mskor* cmpst* \
    cond* wrxchg* storexchg* wrap_rtn pk_add* atomic_* gws_*";

pub(super) fn unit_of(name: &str) -> Option<Unit> {
    match name {
        "exp" | "export" => Some(Unit::Message),
        _ if starts_with_any(name, VECTOR) => Some(Unit::VectorMemory),
        _ if starts_with_any(name, &["ds_", "lds_"]) => Some(Unit::Lds),
        _ => starts_with_any(name, SCALAR).then_some(Unit::ScalarMemory),
    }
}

pub(super) fn describe(name: &str, target: &Target, opcode: &mut Opcode) -> Option<()> {
    let (stem, unit) = (Stem::of(name), unit_of(name)?);
    opcode.unit = unit;
    opcode.size_bytes = match unit {
        Unit::VectorMemory if target.isa >= Isa::Rdna4 => 12,
        _ if stem.is("param_load direct_load") => 4,
        _ => 8,
    };
    let is_cache_operation = stem.is(CACHES);
    if unit != Unit::ScalarMemory && !name.starts_with("tensor_") {
        opcode.implicit_reads.push(Operand::EXEC);
    }
    if is_cache_operation {
        opcode.layout = Layout::Address;
        return Some(());
    }
    opcode.traits.set(Traits::FLAT, name.starts_with("flat_"));
    opcode.traits.set(Traits::BUFFER, name.starts_with("buffer_"));
    opcode.traits.set(Traits::SCRATCH, name.contains("scratch_"));
    opcode.lane_bytes = lane_bytes(name, &stem);
    let (traits, layout) = match unit {
        Unit::Message => (Traits::empty(), Layout::Sources),
        Unit::Lds => lds(&stem, opcode)?,
        _ => memory(name, &stem, opcode)?,
    };
    let is_half = stem.has("d16") && !(stem.has("xy") || stem.has("xyzw"));
    opcode.layout = if layout == Layout::Load && is_half { Layout::HalfLoad } else { layout };
    opcode.traits |= traits;
    Some(())
}

fn memory(name: &str, stem: &Stem, opcode: &mut Opcode) -> Option<(Traits, Layout)> {
    let data_is_first =
        starts_with_any(name, &["buffer_", "tbuffer_", "image_", "s_"]) || stem.has("addtid");
    let with_data = if data_is_first { Layout::DataThenAddress } else { Layout::AddressThenData };
    if stem.is("load_lds store_lds") || stem.has("block") || name.starts_with("cluster_") {
        opcode.implicit_reads.push(Operand::M0);
    }
    Some(match () {
        _ if stem.has("lds") && stem.has("load") => {
            (Traits::LOAD | Traits::INTO_LDS, Layout::Address)
        }
        _ if stem.has("lds") && stem.has("store") => (Traits::STORE, Layout::Address),
        _ if stem.is("memtime memrealtime") => (Traits::empty(), Layout::Load),
        _ if stem.has("load") || stem.is("sample* gather4* get_lod get_resinfo bvh*") => {
            (Traits::LOAD, Layout::Load)
        }
        _ if stem.has("store") => (Traits::STORE, with_data),
        _ if stem.has("atomic") => (Traits::ATOMIC, with_data),
        _ => return None,
    })
}

fn lds(stem: &Stem, opcode: &mut Opcode) -> Option<(Traits, Layout)> {
    if stem.has("addtid") || stem.is("append consume gws_* ordered_count param_load direct_load") {
        opcode.implicit_reads.push(Operand::M0);
    }
    opcode.returns = stem.has("rtn") || stem.is("permute bpermute bpermute_fi");
    Some(match () {
        _ if stem.is("read* load* param_load direct_load") => (Traits::LOAD, Layout::Load),
        _ if stem.is("append consume ordered_count") => (Traits::ATOMIC, Layout::Result),
        _ if stem.is("swizzle") => (Traits::CROSS_LANE, Layout::Result),
        _ if stem.is("permute bpermute bpermute_fi") => {
            (Traits::CROSS_LANE, Layout::AddressThenData)
        }
        _ if stem.is("bvh_stack*") => (Traits::ATOMIC, Layout::TwoResults),
        _ if stem.is(LDS_ATOMICS) => (Traits::ATOMIC, Layout::AddressThenData),
        _ if stem.is("write_addtid store_addtid") => (Traits::STORE, Layout::Sources),
        _ if stem.is("write* store*") => (Traits::STORE, Layout::AddressThenData),
        _ => return None,
    })
}

/// 0 where only the registers tell.
fn lane_bytes(name: &str, stem: &Stem) -> u16 {
    let pairs = stem.has("2addr") || stem.is("read2* write2* wrxchg2*") || stem.has("pk");
    let bits = match name.split('_').find_map(type_bits) {
        Some(bits) => bits << u8::from(pairs),
        None if stem.has("atomic") => 32 << u8::from(stem.has("x2")),
        None => 0,
    };
    bits / 8
}
