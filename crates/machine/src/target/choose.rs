//! Which GPU some code is for, from its name, its trace's family or its opcodes.

use std::fmt;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use wavelens_decode::Family;

use super::{Isa, Target};
use crate::text::{mnemonic, words};

/// A GPU to work with.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// Its facts.
    pub target: &'static Target,
    /// Why they may be those of another GPU.
    pub assumption: Option<Assumption>,
}

/// Why a GPU had to be assumed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// It has this name, for which there is no record.
    UnknownName(String),
    /// It has no name, and all of these fit.
    SeveralFit(Vec<&'static Target>),
}

impl Target {
    /// The GPU called `name`. Failing that, the likeliest of `family` that has the instructions
    /// in `texts`, which are only looked at then.
    pub fn choose<'a>(
        name: Option<&str>,
        family: Option<Family>,
        texts: impl IntoIterator<Item = &'a str>,
    ) -> Choice {
        if let Some(target) = name.and_then(Target::named) {
            return Choice { target, assumption: None };
        }
        // Older GPUs cannot be traced, and the rest are other names for these.
        let is_likely = |target: &&Target| {
            target.isa >= Isa::Cdna2 && (target.chip.is_some() || target.name == "gfx1250")
        };
        let mut fit: Vec<_> = Target::all().iter().filter(is_likely).collect();
        // Some traces of gfx1250 state only the major version, which it shares.
        let gfxip = family.map(Family::gfxip).or(name.and_then(major_version));
        narrow(&mut fit, |target| Some(target.family.gfxip()) == gfxip);
        narrow(&mut fit, |target| family == Some(Family::Mi400) && target.isa == Isa::Mi400);
        let (mut seen, mut seems_to_spill) = (FxHashSet::default(), false);
        for text in texts {
            seems_to_spill |= text.starts_with("buffer_store_dword ") && text.contains(", off, ");
            let opcode = seen.insert(mnemonic(text)).then(|| sets_with(mnemonic(text))).flatten();
            for sets in [opcode, sets_with_modifiers(text)].into_iter().flatten() {
                narrow(&mut fit, |target| sets.contains(&target.isa));
            }
        }
        narrow(&mut fit, |target| Some(target.family) == family);
        let mut usual = Family::ALL.iter().map(|family| Target::usual(*family));
        let mut likely = fit.clone();
        narrow(&mut likely, |target| seems_to_spill && *target.spills_through_buffers);
        // The usual GPU of the oldest family that is left.
        let is_likely =
            |usual: &&Target| usual.family == likely[0].family && likely.contains(usual);
        let target = usual.find(is_likely).unwrap_or(likely[0]);
        let assumption = match name {
            Some(name) => Some(Assumption::UnknownName(name.to_owned())),
            None => (fit.len() > 1).then_some(Assumption::SeveralFit(fit)),
        };
        Choice { target, assumption }
    }
}

impl Target {
    /// Whether an instruction is known to have come with a later GPU.
    pub fn lacks(&self, mnemonic: &str) -> bool {
        sets_with(mnemonic).is_some_and(|sets| self.isa < *sets.start())
    }
}

impl Choice {
    /// The same, given that the GPU has at least this many shader engines.
    pub fn with_engines(self, engines: u32) -> Choice {
        let Some(Assumption::SeveralFit(mut fit)) = self.assumption else { return self };
        narrow(&mut fit, |target| target.chip.is_none_or(|chip| *chip.engines >= engines));
        let target = if fit.contains(&self.target) { self.target } else { fit[0] };
        Choice { target, assumption: (fit.len() > 1).then_some(Assumption::SeveralFit(fit)) }
    }
}

impl fmt::Display for Choice {
    /// A sentence on what was assumed, or just the name.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.target.name;
        match &self.assumption {
            None => f.write_str(name),
            Some(Assumption::UnknownName(unknown)) => {
                write!(f, "{unknown} is not a GPU that this version knows, so {name} is assumed.")
            }
            Some(Assumption::SeveralFit(all)) => {
                let others = all.iter().map(|other| other.name).filter(|other| *other != name);
                let others = others.collect::<Vec<_>>().join(", ");
                write!(
                    f,
                    "The GPU is not named, so {name} is assumed; the code also fits {others}."
                )
            }
        }
    }
}

/// A clue that would leave nothing is a false one.
fn narrow(fit: &mut Vec<&'static Target>, fits: impl Fn(&Target) -> bool) {
    if fit.iter().any(|target| fits(target)) {
        fit.retain(|target| fits(target));
    }
}

/// 11 for `gfx1180`. A later version than any known is most like the latest.
fn major_version(name: &str) -> Option<u32> {
    let model = name.strip_prefix("gfx")?.split(':').next()?;
    let major =
        model.split_once('-').map_or(model.get(..model.len().checked_sub(2)?), |all| Some(all.0));
    Some(major?.parse::<u32>().ok()?.clamp(9, 12))
}

/// Parts of mnemonics, and the instruction sets that have them. The first that fits counts.
const CLUES: &[(&str, RangeInclusive<Isa>)] = &[
    (
        "s_wait_xcnt s_set_vgpr_msb s_wait_asynccnt s_wait_tensorcnt tensor_ cluster_ _pc_i64 \
      v_wmma_scale v_wmma_f32_16x16x32 v_add_nc_u64",
        Isa::Mi400..=Isa::Mi400,
    ),
    ("s_wait_event s_wait_idle", Isa::Rdna1..=Isa::Mi400),
    ("s_wait_ s_barrier_ s_add_co_ v_swmmac", Isa::Rdna4..=Isa::Mi400),
    ("s_load_b s_delay_alu v_dual_ v_wmma global_load_b ds_load_", Isa::Rdna3..=Isa::Mi400),
    ("s_waitcnt_ s_clause _nc_u32 _co_ci_ _saveexec_b32", Isa::Rdna1..=Isa::Mi400),
    ("_xf32", Isa::Cdna3..=Isa::Cdna3),
    (
        "v_mfma_scale v_mfma_f32_16x16x128 v_mfma_f32_32x32x64 v_mfma_f32_16x16x32_f16 \
      v_mfma_f32_16x16x32_bf16 v_mfma_f32_32x32x16_f16 v_mfma_f32_32x32x16_bf16 \
      v_mfma_i32_16x16x64 v_mfma_i32_32x32x32 v_smfmac_f32_16x16x128 v_smfmac_f32_32x32x64 \
      _tr_b _lds_dwordx v_dot2c_f32_bf16 v_permlane32_swap",
        Isa::Cdna4..=Isa::Cdna4,
    ),
    (
        "v_bitop3 v_cvt_pk_bf16_f32 v_cvt_pk_f16_f32 v_cvt_f32_bf16 v_cvt_scalef32 v_permlane16_swap \
      v_prng v_ashr_pk imum3_",
        Isa::Cdna4..=Isa::Mi400,
    ),
    ("f8_ v_smfmac v_lshl_add_u64 v_mov_b64", Isa::Cdna3..=Isa::Mi400),
    ("v_accvgpr", Isa::Cdna1..=Isa::Cdna4),
    ("_dword", Isa::Gcn5..=Isa::Rdna2),
    ("s_waitcnt", Isa::Gcn5..=Isa::Rdna3),
    ("v_add_u32 v_addc_", Isa::Gcn5..=Isa::Cdna4),
];

fn sets_with(mnemonic: &str) -> Option<RangeInclusive<Isa>> {
    let clue = CLUES.iter().find(|clue| clue.0.split(' ').any(|part| mnemonic.contains(part)));
    if !mnemonic.starts_with("v_mfma") {
        return clue.map(|clue| clue.1.clone());
    }
    // From gfx942 on, an underscore parts the shape from the type.
    let is_old = mnemonic.split('_').nth(3).is_some_and(|shape| shape.contains(['f', 'i']));
    Some(match clue {
        Some((_, sets)) if sets.start() == sets.end() => sets.clone(),
        _ if is_old => Isa::Cdna1..=Isa::Cdna2,
        _ => Isa::Cdna3..=Isa::Cdna4,
    })
}

fn sets_with_modifiers(text: &str) -> Option<RangeInclusive<Isa>> {
    let name = Some(mnemonic(text)).filter(|name| name.contains("_dword"))?;
    words(text).find_map(|word| match word {
        "lds" if name.contains("dwordx") => Some(Isa::Cdna4..=Isa::Cdna4),
        "sc0" | "sc1" | "nt" => Some(Isa::Cdna3..=Isa::Cdna4),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opcodes_tell_the_gpu_and_the_rest_is_assumed() {
        let gfx9 = Some(Family::Gfx9);
        for (family, text, name, is_assumed) in [
            (gfx9, "s_endpgm", "gfx942", true),
            (None, "s_endpgm", "gfx942", true),
            (gfx9, "v_mfma_f32_16x16x16_f16 a[0:3], v[0:1], v[2:3], 0", "gfx942", true),
            (gfx9, "v_mfma_f32_16x16x8_xf32 a[0:3], v[0:1], v[2:3], 0", "gfx942", false),
            (gfx9, "v_mfma_f32_16x16x16f16 a[0:3], v[0:1], v[2:3], 0", "gfx90a", false),
            (gfx9, "v_mfma_f32_16x16x32_f16 a[0:3], v[0:3], v[4:7], 0", "gfx950", false),
            (gfx9, "v_bitop3_b32 v0, v1, v2, v3", "gfx950", false),
            (gfx9, "buffer_load_dwordx4 v0, s[0:3], 0 offen lds", "gfx950", false),
            (None, "buffer_store_dword v1, off, s[0:3], 0 offset:4", "gfx90a", true),
            (None, "s_clause 0x1", "gfx1030", true),
            (None, "s_delay_alu instid0(VALU_DEP_1)", "gfx1100", true),
            (None, "s_wait_kmcnt 0x0", "gfx1201", true),
            (Some(Family::Gfx12), "s_wait_xcnt 0x0", "gfx1250", false),
            (Some(Family::Mi400), "s_endpgm", "gfx1250", false),
        ] {
            let choice = Target::choose(None, family, [text]);
            assert_eq!(
                (choice.target.name, choice.assumption.is_some()),
                (name, is_assumed),
                "{text}"
            );
        }
    }

    #[test]
    fn the_number_of_engines_rules_out_smaller_gpus() {
        let choice = |engines| Target::choose(None, Some(Family::Gfx11), []).with_engines(engines);
        assert_eq!([choice(3), choice(6)].map(|it| it.assumption.is_some()), [true, false]);
    }

    #[test]
    fn an_unknown_name_is_said_and_takes_the_facts_of_its_family() {
        let choice = Target::choose(Some("gfx1180"), None, []);
        let said = "gfx1180 is not a GPU that this version knows, so gfx1100 is assumed.";
        assert_eq!(choice.to_string(), said);
        assert_eq!(Target::choose(Some("gfx90a:xnack-"), None, []).to_string(), "gfx90a");
    }
}
