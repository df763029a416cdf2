//! Scalar arithmetic, branches and what the sequencer handles itself. The lists hold stems.

use super::opcode::{Layout, Opcode, Stem};
use super::{Traits, Unit};
use crate::register::Operand;

/// Integer forms of these write SCC beside their result.
const SETS_SCC: &str = "abs absdiff add add_co sub sub_co addc subb add_co_ci sub_co_ci addk \
    addk_co min max and or xor nand nor xnor andn2 orn2 and_not1 or_not1 not wqm quadmask lshl lshr \
    ashr bfe bcnt0 bcnt1 lshl1_add lshl2_add lshl3_add lshl4_add";
const KEEPS_SCC: &str = "mov movk cselect mul mul_hi add_nc sub_nc bfm brev ff0 ff1 flbit clz ctz \
    cls sext bitreplicate pack_* getpc get_pc getreg get_shader_cycles ceil floor trunc rndne cvt \
    cvt_hi cvt_pk_rtz fmaak fmamk min_num max_num minimum maximum";
const READS_SCC: &str = "addc subb add_co_ci sub_co_ci cselect cmov cmovk cbranch_scc*";
const ACCUMULATE: &str = "addk addk_co mulk fmac";
const MERGE: &str = "cmov cmovk bitset0 bitset1";
const COMPARE: &str = "cmp_* cmpk_* bitcmp0 bitcmp1";
const INDEXED: &str = "movreld movrels movrelsd_2 set_gpr_idx_*";
const SETS_MODE: &str =
    "setreg setreg_imm32 denorm_mode round_mode set_vgpr_msb setvskip alloc_vgpr";
const BRANCH: &str =
    "branch cbranch_scc* cbranch_vcc* cbranch_exec* cbranch_cdbg* add_pc setpc set_pc rfe";
const CALL: &str = "call swappc swap_pc";
const INTERNAL: &str = "nop sleep sleep_var monitor_sleep setprio setprio_inc_wg waitcnt \
    waitcnt_depctr waitcnt_vscnt waitcnt_vmcnt waitcnt_lgkmcnt waitcnt_expcnt wait_alu wait_idle \
    wait_event wait_loadcnt wait_storecnt wait_samplecnt wait_bvhcnt wait_expcnt wait_dscnt \
    wait_kmcnt wait_asynccnt wait_tensorcnt wait_xcnt wait_loadcnt_dscnt wait_storecnt_dscnt \
    barrier barrier_wait barrier_init barrier_join barrier_leave barrier_signal \
    barrier_signal_isfirst wakeup wakeup_barrier clause delay_alu code_end version inst_prefetch \
    set_inst_prefetch_distance icache_inv incperflevel decperflevel sethalt setkill trap \
    denorm_mode round_mode set_vgpr_msb";
const MESSAGE: &str = "endpgm endpgm_* sendmsg sendmsghalt ttracedata ttracedata_imm";
const ASKS: &str = "sendmsg_rtn get_barrier_state";
/// Those whose constant is part of the instruction's own word.
const HAS_FIELD: &str = "movk cmovk addk addk_co mulk cmpk_* getreg setreg set_gpr_idx_* call";

pub(super) fn describe(name: &str, opcode: &mut Opcode) -> Option<()> {
    name.strip_prefix("s_")?;
    let stem = Stem::of(name);
    let changes_exec = stem.has("saveexec") || stem.has("wrexec");
    let is_float = name.ends_with("_f32") || name.ends_with("_f16");
    let exec = if name.ends_with("32") { Operand::EXEC.low_half() } else { Operand::EXEC };
    for (operand, is_read) in [
        (Operand::SCC, stem.is(READS_SCC)),
        (Operand::VCC, stem.is("cbranch_vcc*")),
        (exec, changes_exec || stem.is("cbranch_exec*")),
        (Operand::M0, stem.is("movrel* sendmsg sendmsghalt ttracedata set_gpr_idx_on")),
    ] {
        opcode.implicit_reads.extend(is_read.then_some(operand));
    }
    let sets_scc = stem.is(SETS_SCC) && !is_float
        || changes_exec
        || stem.is(COMPARE)
        || stem.is("barrier_signal_isfirst barrier_leave alloc_vgpr");
    for (operand, is_written) in
        [(exec, changes_exec), (Operand::SCC, sets_scc), (Operand::M0, stem.is("set_gpr_idx_*"))]
    {
        opcode.implicit_writes.extend(is_written.then_some(operand));
    }
    opcode.traits.set(Traits::INDEXED, stem.is(INDEXED));
    opcode.traits.set(Traits::SETS_MODE, stem.is(SETS_MODE));
    opcode.traits.set(Traits::COMPARE, stem.is(COMPARE));
    opcode.unit = Unit::Salu;
    (opcode.unit, opcode.layout) = match () {
        _ if stem.is(INTERNAL) => (Unit::Internal, Layout::Sources),
        _ if stem.is(MESSAGE) => (Unit::Message, Layout::Sources),
        _ if stem.is(ASKS) => (Unit::Message, Layout::Result),
        _ if stem.is(BRANCH) => (Unit::Branch, Layout::Sources),
        _ if stem.is(CALL) => (Unit::Branch, Layout::Result),
        _ if stem.is(ACCUMULATE) => (Unit::Salu, Layout::Accumulates),
        _ if stem.is(MERGE) => (Unit::Salu, Layout::Merges),
        _ if stem.is(COMPARE) || stem.is(SETS_MODE) || stem.is("set_gpr_idx_*") => {
            (Unit::Salu, Layout::Sources)
        }
        _ if changes_exec || [SETS_SCC, KEEPS_SCC, INDEXED].iter().any(|list| stem.is(list)) => {
            (Unit::Salu, Layout::Result)
        }
        _ => return None,
    };
    opcode.takes_literal =
        opcode.unit == Unit::Salu && !stem.is(HAS_FIELD) && !stem.is("setreg_imm32");
    opcode.size_bytes = if stem.is("setreg_imm32") { 8 } else { 4 };
    Some(())
}
