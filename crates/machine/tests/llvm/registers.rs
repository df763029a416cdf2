//! Each instruction's reads and writes, against those of LLVM's machine IR.

use std::collections::BTreeSet;
use std::process::Command;

use wavelens_machine::{Action, Code, Descriptor, Operand, RegisterSet, Target, Unit, Use};
use wavelens_testkit::kernels::{GPUS, assemble, compile, llvm_tool, run};

/// What the machine IR has, and the assembly does not.
const NO_CODE: &[&str] = &[
    "BUNDLE",
    "KILL",
    "IMPLICIT_DEF",
    "WAVE_BARRIER",
    "SCHED_BARRIER",
    "ATOMIC_FENCE",
    "SI_MASKED_UNREACHABLE",
];

#[derive(Default)]
struct Operands {
    opcode: String,
    writes: RegisterSet,
    reads: RegisterSet,
    /// Named as read, but with no value that matters.
    undefined: RegisterSet,
}

/// `$vgpr4_vgpr5`, `$vgpr0_lo16` or `$vcc_lo`.
fn registers(name: &str) -> Vec<Operand> {
    let short = |part: &str| Operand::parse(&part.replace("gpr", ""));
    Operand::parse(&name.replace("flat_scr", "flat_scratch"))
        .map_or_else(|| name.split('_').filter_map(short).collect(), |all| vec![all])
}

fn operands(line: &str) -> Option<Operands> {
    let line = line.strip_prefix("    ")?.split(" :: ").next()?;
    let opcode = line.split(' ').find(|word| word.starts_with(char::is_uppercase))?;
    let (results, sources) = line.split_once(opcode).filter(|_| !NO_CODE.contains(&opcode))?;
    let mut all = Operands { opcode: opcode.to_owned(), ..Operands::default() };
    let results = results.split(',').map(|operand| (operand, true));
    for (operand, is_result) in results.chain(sources.split(',').map(|operand| (operand, false))) {
        let Some((flags, name)) = operand.split_once('$') else { continue };
        let name = name.split([' ', '(']).next()?;
        // Other implicit operands only keep the allocator's books.
        let is_state = ["exec", "vcc", "scc", "m0"].iter().any(|state| name.starts_with(state));
        let set = match () {
            _ if flags.contains("implicit") && !is_state => continue,
            _ if is_result || flags.contains("-def") => &mut all.writes,
            _ if flags.contains("undef") => &mut all.undefined,
            _ => &mut all.reads,
        };
        registers(name).into_iter().for_each(|operand| set.insert(operand));
    }
    Some(all)
}

fn agree(ours: &Descriptor, theirs: &Operands, target: &Target) -> bool {
    let mut writes: RegisterSet = ours.writes.iter().copied().collect();
    let mut reads: RegisterSet = ours.reads.iter().copied().collect();
    // LLVM has the halves of a register as registers of their own, or leaves the other half undefined.
    let mut sure: RegisterSet =
        ours.reads.iter().copied().filter(|read| read.usage != Use::Preserved).collect();
    let (mut their_writes, mut their_reads) = (theirs.writes, theirs.reads);
    // The high halves mean nothing to a wave of 32, and LLVM has some waits and messages read EXEC.
    let mut ignored = if *target.wave_size == 32 { vec!["vcc_hi", "exec_hi"] } else { vec![] };
    ignored.extend(matches!(ours.unit, Unit::Internal | Unit::Message).then_some("exec"));
    for set in [&mut writes, &mut reads, &mut sure, &mut their_writes, &mut their_reads] {
        ignored.iter().for_each(|name| set.remove(Operand::parse(name).unwrap()));
    }
    sure -= &theirs.undefined;
    sure -= &their_reads;
    their_reads -= &reads;
    writes == their_writes && sure.is_empty() && their_reads.is_empty()
}

#[test]
fn reads_and_writes_are_those_of_the_machine_ir() {
    let mut faults = Vec::new();
    for gpu in GPUS {
        let flags = ["-S", "-emit-llvm", "-I."];
        let Some((ir, llc)) =
            compile(gpu, include_str!("operands.cpp"), &flags).zip(llvm_tool("llc"))
        else {
            return;
        };
        let llc = |flags: &[&str]| {
            run(Command::new(&llc).args(["-o", "-", "-enable-ipra=0"]).args(flags).arg(&ir))
        };
        let (assembly, mir) = (llc(&["-asm-verbose=0"]), llc(&["-stop-after=branch-relaxation"]));
        let is_instruction =
            |line: &&str| line.starts_with('\t') && line[1..].starts_with(char::is_lowercase);
        let bodies = mir
            .split("\nbody:")
            .skip(1)
            .flat_map(|body| body.lines().take_while(|line| *line != "..."));
        let theirs: Vec<_> = bodies.filter_map(operands).collect();
        let lines: Vec<_> = assembly.lines().filter(is_instruction).collect();
        assert_eq!(lines.len(), theirs.len(), "{gpu}");

        let (target, mut mnemonics) = (Target::named(gpu).unwrap(), BTreeSet::new());
        for (line, theirs) in lines.iter().zip(&theirs) {
            let ours = Descriptor::parse(line, target);
            // The operands of a call or a return are those of the calling convention.
            let is_call = matches!(ours.action, Action::Call | Action::Return);
            if !ours.is_known() || !is_call && !agree(&ours, theirs, target) {
                let Operands { opcode, writes, reads, .. } = theirs;
                faults.push(format!("{gpu} {line}: {opcode} {writes} <- {reads}"));
            }
            mnemonics.insert(ours.mnemonic);
        }
        println!("{gpu}: {} instructions, {} mnemonics", lines.len(), mnemonics.len());
        assert!(mnemonics.len() > 150, "{gpu}");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// `llvm-objdump` names the real registers in comments. The disassembler's library does not.
#[test]
fn vgpr_banks_are_those_that_the_disassembler_names() {
    let lines = "v_fma_f32 v1, v2, v3, v4
        v_fmamk_f32 v1, v2, 0x1234, v4
        v_add_co_u32 v1, s0, v2, v3
        v_cmp_lt_f32_e32 vcc_lo, v2, v3
        v_cmpx_lt_f32_e32 v2, v3
        v_dual_add_f32 v0, v1, v2 :: v_dual_mul_f32 v3, v4, v7
        v_wmma_f32_16x16x32_f16 v[0:7], v[8:15], v[16:23], v[24:31]
        global_load_b64 v[0:1], v2, s[0:1]
        global_store_b32 v2, v3, s[0:1]
        global_atomic_add_u32 v1, v2, v3, s[0:1] th:TH_ATOMIC_RETURN
        buffer_store_b32 v1, v2, s[0:3], null offen
        ds_store_2addr_b32 v1, v2, v3
        ds_add_rtn_u32 v1, v2, v3";
    let assembly = format!("s_set_vgpr_msb 0x39\n{lines}\ns_set_vgpr_msb 0xe4\n{lines}");
    let Some((object, objdump)) = assemble("gfx1250", &assembly).zip(llvm_tool("llvm-objdump"))
    else {
        return;
    };
    let listing = run(Command::new(objdump).args(["-d", "--mcpu=gfx1250"]).arg(object));
    let theirs = listing.lines().filter(|line| line.starts_with('\t'));
    let target = Target::named("gfx1250").unwrap();
    let (ours, mut commented) = (Code::from_lines(target, assembly.lines()), 0);
    for (ours, text) in ours.instructions().iter().zip(theirs) {
        let theirs = Descriptor::parse(text, target);
        assert_eq!((&ours.reads, &ours.writes), (&theirs.reads, &theirs.writes), "{text}");
        commented += usize::from(text.contains("/*v"));
    }
    assert_eq!(commented, 26);
}
