//! The description of instructions, against the code and the waves of real captures.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use wavelens_analysis::explain::account::{Accounts, Reader};
use wavelens_analysis::explain::{Modelling, Options};
use wavelens_analysis::machine::{Code, Register};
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

struct Check<'a> {
    code: &'a Code,
    reader: Reader<'a>,
    /// The reads of a register that a load had filled.
    reads: u64,
    /// The loads whose register was read before a wait had proved them finished.
    unfinished: BTreeSet<usize>,
}

impl Fold for Check<'_> {
    fn wave(&mut self, wave: &ListedWave<'_>) {
        let rows: Option<Vec<_>> = wave.rows.iter().map(|row| Some((*row)?.index())).collect();
        let Some(rows) = rows else { return };
        let mut finished_at = vec![usize::MAX; rows.len()];
        for wait in self.reader.read(wave).waits.iter().rev() {
            wait.retired
                .iter()
                .for_each(|step| finished_at[*step as usize] = wait.instruction as usize);
        }
        let mut loads = vec![None; Register::COUNT];
        for (step, row) in rows.iter().enumerate() {
            let one = &self.code[*row];
            for load in one.sources().flat_map(|read| &loads[read.indexes()]).flatten() {
                self.unfinished.extend((finished_at[*load] > step).then(|| rows[*load]));
                self.reads += 1;
            }
            one.writes
                .iter()
                .for_each(|write| loads[write.indexes()].fill(one.access.map(|_| step)));
        }
    }
}

/// Compilers never let this happen, so it would be a fault in the registers or in the counters.
/// But the GEMMs in `tiles` read LDS by inline assembly, and their listings have no wait for that.
#[test]
fn no_instruction_reads_a_register_that_is_in_flight() {
    let all_reads = AtomicU64::new(0);
    let is_real = |path: &PathBuf| !path.to_string_lossy().contains("generated-");
    each_dispatch(is_real, |dispatch, code| {
        let accounts =
            Accounts::new(dispatch, &dispatch.explain(&Options::modelled(Modelling::None)));
        let start = |_: &_| Check {
            code,
            reader: accounts.reader(),
            reads: 0,
            unfinished: BTreeSet::new(),
        };
        for (reads, unfinished) in dispatch.fold(start, |it| (it.reads, it.unfinished)).value {
            let place = dispatch.location();
            let omits_waits = place.to_string_lossy().contains("/tiles/") && reads > 0;
            let names: BTreeSet<_> = unfinished.iter().map(|row| &*code[*row].mnemonic).collect();
            assert_eq!(
                names,
                BTreeSet::from_iter(omits_waits.then_some("ds_read_b64")),
                "{place:?}"
            );
            all_reads.fetch_add(reads, Ordering::Relaxed);
        }
    });
    let reads = all_reads.into_inner();
    println!("{reads} reads of loaded registers");
    assert!(reads > 1_000_000 || wavelens_testkit::corpus().is_empty());
}
