//! The description of instructions, against the code and the waves of real captures.

use std::path::PathBuf;

use wavelens_analysis::explain::account::{Accounts, Reader};
use wavelens_analysis::explain::{Modelling, Options};
use wavelens_analysis::machine::{Code, Descriptor, Register};
use wavelens_analysis::{Capture, Dispatch, Fold, ListedWave, OpenOptions};

fn each_dispatch(wanted: impl Fn(&PathBuf) -> bool, visit: impl Fn(&Dispatch, &Code) + Sync) {
    let all = wavelens_testkit::corpus().into_iter().chain(wavelens_testkit::shared("tuning"));
    for path in all.filter(wanted) {
        let archives =
            path.join("tiles").read_dir().into_iter().flatten().map(|it| it.unwrap().path());
        let capture = Capture::open(
            &archives.chain([path.clone()]).collect::<Vec<_>>(),
            &OpenOptions::default(),
        );
        capture.unwrap().map(|it| visit(it, &it.listing().code(it.target().target)));
    }
}

#[test]
fn every_instruction_is_known() {
    each_dispatch(
        |_| true,
        |dispatch, code| {
            for (row, one) in dispatch.listing().rows().iter().zip(code.instructions()) {
                assert!(one.is_known(), "{:?}: {}", dispatch.location(), row.text);
            }
        },
    );
}

/// Where inline assembly hides an LDS read from the compiler, that puts `v_bfi_b32 v1, s0, v1, v1`
/// before the author's wait. The GEMMs of HipKittens really do so.
fn is_self_copy(one: &Descriptor) -> bool {
    let mut vectors = one.reads.iter().filter(|read| read.first.is_vector());
    &*one.mnemonic == "v_bfi_b32" && vectors.all(|read| one.writes_register(read.first))
}

struct Check<'a> {
    code: &'a Code,
    reader: Reader<'a>,
    /// The reads of a register that a load had filled.
    reads: u64,
}

impl Fold for Check<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let Some(rows) =
            wave.rows.iter().map(|row| Some((*row)?.index())).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        let mut finished_at = vec![usize::MAX; rows.len()];
        for wait in self.reader.read(wave).waits.iter().rev() {
            wait.retired
                .iter()
                .for_each(|step| finished_at[*step as usize] = wait.instruction as usize);
        }
        let mut loads = vec![None; Register::COUNT];
        for (step, row) in rows.iter().enumerate() {
            let one = &self.code[*row];
            for load in one
                .sources()
                .filter(|_| !is_self_copy(one))
                .flat_map(|read| &loads[read.indexes()])
                .flatten()
            {
                let [reader, loader] = [*row, rows[*load]].map(|row| self.code.pc(row).address);
                assert!(
                    finished_at[*load] < step,
                    "{reader:#x} reads what {loader:#x} is still loading"
                );
                self.reads += 1;
            }
            one.writes
                .iter()
                .filter(|_| !is_self_copy(one))
                .for_each(|write| loads[write.indexes()].fill(one.access.map(|_| step)));
        }
    }
}

/// Compilers never let this happen, so it would be a fault in the registers or in the counters.
#[test]
fn no_instruction_reads_a_register_that_is_in_flight() {
    let reads = std::sync::atomic::AtomicU64::new(0);
    let is_real = |path: &PathBuf| !path.to_string_lossy().contains("generated-");
    each_dispatch(is_real, |dispatch, code| {
        let accounts =
            Accounts::new(dispatch, &dispatch.explain(&Options::modelled(Modelling::None)));
        let engines =
            dispatch.fold(|_| Check { code, reader: accounts.reader(), reads: 0 }, |it| it.reads);
        reads.fetch_add(engines.value.iter().sum(), std::sync::atomic::Ordering::Relaxed);
    });
    let reads = reads.into_inner();
    println!("{reads} reads of loaded registers");
    assert!(reads > 1_000_000 || wavelens_testkit::corpus().is_empty());
}
