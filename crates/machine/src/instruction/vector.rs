//! Vector arithmetic. The lists hold stems: mnemonics without their prefix and their types.

use super::opcode::{Layout, Opcode, Stem};
use super::{Traits, Unit};
use crate::register::Operand;
use crate::target::{Isa, Target};

/// Those with one result, of their sources alone, that have a 4-byte encoding.
const SHORT: &str = "add add_nc sub sub_nc subrev subrev_nc mul mul_legacy mul_dx9_zero mul_hi \
    mul_lo min max min_num max_num and or xor xnor not lshlrev lshrrev ashrrev mov cndmask ldexp \
    fmaak fmamk madak madmk ceil floor trunc rndne fract frexp_exp frexp_mant bfrev ffbh ffbl clz \
    ctz cls cvt cvt_ubyte* cvt_flr cvt_floor cvt_rpi cvt_nearest cvt_off cvt_norm cvt_pk \
    cvt_pkrtz cvt_pk_rtz sat_pk sat_pk4 prng accvgpr_mov screen_partition_4se readfirstlane \
    permlane64 interp_p1 interp_mov";
/// The same, with no such encoding.
const LONG: &str = "add3 add_lshl add_max add_min lshl_add lshl_or and_or or3 xor3 xad alignbit \
    alignbyte ashr_pk bcnt bfe bfi bfm bitop3 cubeid cubema cubesc cubetc cvt_pknorm cvt_pk_norm \
    cvt_scale* cvt_sr* div_fixup div_fixup_legacy div_fmas dot2 dot4 dot8 fma fma_legacy \
    fma_dx9_zero fma_mix mad mad_legacy mad_mix mad_nc lerp max3 max3_num min3 min3_num med3 \
    med3_num maximum* minimum* maxmin maxmin_num minmax minmax_num mbcnt_hi mbcnt_lo mqsad \
    mqsad_pk msad qsad_pk sad sad_hi mullit pack perm perm_pk16 permlane_* trig_preop readlane \
    accvgpr_read accvgpr_write interp_p1* interp_p2_* pk_add* pk_sub pk_mul pk_mul_lo pk_fma \
    pk_mad pk_max* pk_min* pk_mov pk_ashrrev pk_lshlrev pk_lshrrev bitop2";
/// From gfx10 on, their 16-bit integer forms have only the long encoding.
const WIDENED: &str = "add_nc sub_nc mul_lo min max and or xor lshlrev lshrrev ashrrev cndmask";
const TRANSCENDENTAL: &str = "exp exp_legacy log log_legacy rcp rcp_iflag rsq sqrt sin cos tanh \
    s_exp s_log s_rcp s_rsq s_sqrt";
const CARRIES: &str = "add_co sub_co subrev_co addc_co subb_co subbrev_co add_co_ci sub_co_ci \
    subrev_co_ci mad_co div_scale";
const ACCUMULATE: &str = "mac mac_legacy fmac fmac_legacy fmac_dx9_zero pk_fmac dot2c dot4c dot8c \
    dot2acc interp_p2";
const MERGE: &str = "writelane fma_mixlo fma_mixhi mad_mixlo mad_mixhi cvt_pkaccum permlane16 \
    permlanex16 permlane16_var permlanex16_var";
const SWAP: &str = "swap permlane16_swap permlane32_swap";
const INDEXED: &str = "movreld movrels movrelsd movrelsd_2 swaprel";
const NO_RESULT: &str = "nop clrexcp pipeflush illegal mfma_ld_scale wmma_ld_scale*";
/// With 32 bits and no carry. Traces of gfx950 show one of these in nearly every shared turn.
const SIMPLE: &str = "add sub subrev mul fma fmac fmaak fmamk mov and or xor lshrrev ashrrev \
    cndmask accvgpr_read accvgpr_write accvgpr_mov";
const CONDITIONS: &str = "f lt eq le gt lg ge o u nge nlg ngt nle neq nlt tru t ne class";

pub(super) fn describe(name: &str, target: &Target, opcode: &mut Opcode) -> Option<()> {
    let is_dual = name.starts_with("v_dual_");
    let stem = Stem::of(if is_dual { &name[2..] } else { name });
    let is_compare = stem.is("cmp_* cmpx_*");
    let is_double = name.contains("_f64");
    let is_wide_mad = matches!(name, "v_mad_u64_u32" | "v_mad_i64_i32");
    let is_32_bit = name.ends_with("32") || name.ends_with("u64");
    for (one, has) in [
        (Traits::DUAL, is_dual),
        (Traits::COMPARE, is_compare),
        (Traits::DOUBLE, is_double),
        (Traits::PACKED, stem.is("pk_*")),
        (Traits::TRANSCENDENTAL, stem.is(TRANSCENDENTAL)),
        (Traits::WIDE_MULTIPLY, is_wide_mad || is_32_bit && stem.is("mul_lo mul_hi mad_co mad_nc")),
        (Traits::SIMPLE, name.ends_with("32") && stem.is(SIMPLE)),
        (Traits::INDEXED, stem.is(INDEXED)),
        (Traits::CROSS_LANE, stem.is("permlane* readlane readfirstlane writelane")),
    ] {
        opcode.traits.set(one, has);
    }
    opcode.unit = Unit::Valu;
    opcode.cycles = cycles(opcode.traits, target);
    if takes_two_turns(name, &stem, target) {
        opcode.cycles = opcode.cycles.max(2 * *target.valu_cycles.simple);
    }
    opcode.lane_operations = operations(name, &stem);
    opcode.takes_literal = true;
    let is_wide = opcode.traits.contains(Traits::WIDE_MULTIPLY)
        || target.isa < Isa::Rdna4 && name.ends_with("64") && stem.is("add mul min max l* ashrrev");
    let has_no_short_form = stem.is("div_scale")
        || target.isa >= Isa::Rdna1 && stem.is("add_co sub_co subrev_co")
        || target.isa >= Isa::Rdna1
            && name.ends_with("16")
            && !name.ends_with("f16")
            && stem.is(WIDENED)
        || stem.is("s_* mul_legacy") && (target.isa <= Isa::Cdna4 || stem.is("s_*"))
        || stem.is("cvt_pkrtz") && target.isa <= Isa::Cdna4
        || target.isa <= Isa::Cdna4
            && matches!(name, "v_add_i32" | "v_sub_i32" | "v_add_i16" | "v_sub_i16")
        || matches!(name, "v_add_nc_i32" | "v_sub_nc_i32")
        || matches!(name, "v_lshrrev_b64" | "v_ashrrev_i64")
        || stem.is("ldexp") && !name.ends_with("16")
        || stem.is("cvt_pk") && !name.starts_with("v_cvt_pk_f32") && !name.ends_with("8");
    if opcode.size_bytes == 0
        && (is_dual || has_no_short_form || is_wide || stem.is(LONG) || stem.is(MERGE))
    {
        opcode.size_bytes = 8;
    }

    if !stem.is("readlane writelane") {
        opcode.implicit_reads.push(Operand::EXEC);
    }
    if stem.is("div_fmas") {
        opcode.implicit_reads.push(Operand::VCC);
    }
    if stem.is(INDEXED) || stem.is("interp_*") {
        opcode.implicit_reads.push(Operand::M0);
    }
    if stem.is("cmpx_*") {
        opcode.implicit_writes.push(Operand::EXEC);
    }
    opcode.layout = match () {
        _ if is_compare => {
            let condition = name.split('_').nth(2)?;
            CONDITIONS.split(' ').find(|known| *known == condition).map(|_| Layout::Compares)?
        }
        _ if is_wide_mad || stem.is(CARRIES) => Layout::TwoResults,
        _ if stem.is("interp_p2") && target.isa >= Isa::Rdna3 => Layout::Result,
        _ if stem.is(ACCUMULATE) => Layout::Accumulates,
        _ if stem.is(MERGE) || packs_part(name, &stem) => Layout::Merges,
        _ if stem.is(SWAP) => Layout::Swaps,
        _ if stem.is(NO_RESULT) => Layout::Sources,
        _ if [SHORT, LONG, TRANSCENDENTAL, INDEXED].iter().any(|list| stem.is(list)) => {
            Layout::Result
        }
        _ => return None,
    };
    Some(())
}

/// Conversions to a type so narrow that the result fills only part of its register.
fn packs_part(name: &str, stem: &Stem) -> bool {
    let result = name.split('_').find(|part| super::opcode::type_bits(part).is_some());
    match result {
        Some("fp8" | "bf8" | "fp4") => {
            stem.is("cvt_pk cvt_sr cvt_scalef32_pk cvt_scalef32_sr cvt_scalef32_sr_pk")
        }
        Some("f16" | "bf16") => stem.is("cvt_sr cvt_scalef32"),
        _ => false,
    }
}

fn takes_two_turns(name: &str, stem: &Stem, target: &Target) -> bool {
    stem.is(*target.two_turn_opcodes)
        || match target.isa {
            // Each writes a part of its register, and keeps the rest.
            Isa::Cdna3 | Isa::Cdna4 => name == "v_bitop3_b16" || packs_part(name, stem),
            isa => isa >= Isa::Rdna1 && name.ends_with("64") && stem.is("lshlrev lshrrev ashrrev"),
        }
}

fn cycles(traits: Traits, target: &Target) -> u16 {
    let all = &target.valu_cycles;
    *match (traits.contains(Traits::TRANSCENDENTAL), traits.contains(Traits::DOUBLE)) {
        (true, true) => all.double_transcendental,
        (true, false) => all.transcendental,
        (false, true) => all.double,
        _ if traits.contains(Traits::WIDE_MULTIPLY) => all.wide_multiply,
        _ => all.simple,
    }
}

fn operations(name: &str, stem: &Stem) -> u8 {
    let is_float = ["f16", "f32", "f64"].iter().any(|kind| name.ends_with(kind));
    match () {
        _ if stem.is("dot2*") => 4,
        _ if stem.is("dot4*") => 8,
        _ if stem.is("dot8*") => 16,
        _ if !is_float => 0,
        _ if stem.is("pk_fma*") => 4,
        _ if stem.is("fma* mac* mad* pk_add pk_mul div_fmas") => 2,
        _ => u8::from(stem.is("add sub subrev mul*") || stem.is(TRANSCENDENTAL)),
    }
}
