//! One instruction and one loop in depth.

use wavelens_analysis::decode::Pc;
use wavelens_analysis::explain::{
    ChainOrigin, InstructionDetail, KernelExplanation, Options, Related,
};
use wavelens_analysis::machine::Unit;
use wavelens_analysis::{Capture, OpenOptions};
use wavelens_testkit::script::ENTRY;

use crate::explain::{gfx9, saved};

const SOURCE: &str = "
    s_load_dwordx2 s[2:3], s[0:1], 0x0
    s_waitcnt lgkmcnt(0) | stall 2000
    loop 10
    global_load_dword v1, v0, s[2:3]
    global_load_dword v2, v0, s[2:3] offset:256
    global_load_dword v3, v0, s[2:3] offset:512
    s_waitcnt vmcnt(0) | stall 400
    v_mul_f32 v4, v1, v1
    v_add_f32 v5, v5, v4
    s_waitcnt vmcnt(0)
    v_fma_f32 v5, v2, v3, v5
    v_add_u32 v0, 4, v0
    end
    global_store_dword v0, v5, s[2:3]";

fn explain(source: &str, choose: impl FnOnce(&mut Options)) -> KernelExplanation {
    let (folder, mut options) = (saved(&gfx9(source)), Options::default());
    choose(&mut options);
    let capture = Capture::open(&[folder.path()], &OpenOptions::default()).unwrap();
    capture.dispatches()[0].explain(&options).kernels.remove(0)
}

fn line_of(source: &str, line: u64) -> InstructionDetail {
    explain(source, |options| options.instruction = Some(Pc::new(0, ENTRY + 4 * line)))
        .instruction
        .unwrap()
}

/// The line, whether it is around the loop, and the mean cycles.
fn plain(related: &Related) -> (u64, bool, f64) {
    ((related.site.address - ENTRY) / 4, related.is_carried, related.mean_cycles.unwrap())
}

#[test]
fn an_instruction_has_its_producers_its_consumers_and_a_chain() {
    let add = line_of(SOURCE, 7);
    assert_eq!((add.reads.join(" "), add.writes.join(" ")), ("v5 v4 exec".into(), "v5".into()));
    assert_eq!(
        add.producers.iter().map(plain).collect::<Vec<_>>(),
        [(6, false, 4.0), (9, true, 432.0)]
    );
    assert_eq!(add.consumers.iter().map(plain).collect::<Vec<_>>(), [(9, false, 8.0)]);
    assert_eq!(add.reads_from_launch, ["v5"]);
    let chain: Vec<_> = add.chain.iter().map(|site| (site.address - ENTRY) / 4).collect();
    assert_eq!((chain, add.chain_origin), (vec![6, 2], ChainOrigin::Load));
}

#[test]
fn a_load_has_its_wait_its_first_use_and_its_argument() {
    let load = line_of(SOURCE, 3);
    assert_eq!(
        [load.wait, load.first_use].map(|it| plain(&it.unwrap())),
        [(5, false, 412.0), (9, false, 424.0)]
    );
    assert_eq!((load.chain[0].address, load.chain_origin), (ENTRY, ChainOrigin::KernelArgument));
}

#[test]
fn a_wait_has_the_loosest_count_that_the_registers_allow() {
    let loosest = |source: &str, line| line_of(source, line).loosest.remove(0);
    assert_eq!([5, 8, 1].map(|line| loosest(SOURCE, line).loosest_count), [Some(2), None, Some(0)]);
    // Without the second wait, the first has to cover all three loads.
    assert_eq!(loosest(&SOURCE.replace("vmcnt(0)\n", "vmcnt(5)\n"), 5).loosest_count, Some(0));
    let into_lds =
        loosest("global_load_lds_dword v0, s[0:1]\n s_waitcnt vmcnt(0)\n ds_read_b32 v0, v1", 1);
    assert_eq!((into_lds.loosest_count, into_lds.without_registers.len()), (None, 1));
}

#[test]
fn a_loop_has_its_times_its_mix_and_its_live_registers_and_cites_nothing_else() {
    assert!(explain(SOURCE, |_| {}).findings.iter().any(|it| it.rule == "scalar_load_latency"));
    let kernel = explain(SOURCE, |options| options.loop_number = Some(1));
    let detail = kernel.loop_detail.unwrap();
    let cycles: Vec<_> =
        detail.instructions.iter().map(|it| it.mean_issue_cycle.unwrap()).collect();
    assert_eq!(cycles, [0.0, 4.0, 8.0, 12.0, 416.0, 420.0, 424.0, 428.0, 432.0, 436.0]);
    let mix: Vec<_> = detail.mix.iter().map(|it| (it.unit, it.per_iteration)).collect();
    assert_eq!(
        mix,
        [(Unit::Valu, 4.0), (Unit::VectorMemory, 3.0), (Unit::Branch, 1.0), (Unit::Internal, 2.0)]
    );
    assert_eq!([detail.live_vgprs, detail.live_sgprs].map(|it| it.unwrap().count), [5, 2]);
    let sites: Vec<_> = kernel.findings.iter().flat_map(|finding| &finding.sites).collect();
    assert!(!sites.is_empty() && sites.iter().all(|it| it.site.in_loop == Some(1)));
    assert!(kernel.waits.iter().all(|wait| wait.site.in_loop == Some(1)));
}
