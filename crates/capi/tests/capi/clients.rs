//! Clients that behave as rocprofv3, tinygrad and the viewer do.

use std::fs;

use wavelens_decode::tokens::{Field, Kind};
use wavelens_decode::write::TraceWriter;
use wavelens_decode::{Decoder, Family, Pc, Record};
use wavelens_testkit::kernels::run;
use wavelens_testkit::listing::Listing;
use wavelens_testkit::simulate::{Simulation, loop_kernel};
use wavelens_testkit::{corpus, random, shared};

use crate::lab::{LIBRARY, Lab, capture, table};

/// The first columns of the rocprofv3 client's row, as the Rust interface gives them.
fn expected_row(trace: &[u8], mut listing: &Listing) -> Vec<u64> {
    let [mut dispatches, mut samples, mut waves, mut instructions, mut unmatched] = [0; 5];
    let result = Decoder::default().decode(trace, &mut listing, &mut |record| match record {
        Record::Dispatch(_) => dispatches += 1,
        Record::Counters(list) => samples += list.len(),
        Record::Wave(wave) => {
            waves += 1;
            instructions += wave.instructions.len();
            unmatched += wave.instructions.iter().filter(|it| !it.pc.is_known()).count();
        }
        _ => {}
    });
    let status = if result.is_ok() { 0 } else { 4 };
    [status, dispatches, samples, waves, instructions, unmatched].map(|it| it as u64).into()
}

#[test]
fn rocprofv3_gets_every_record_of_every_capture() {
    let lab = Lab::new("rocprofv3.cpp");
    for folder in corpus() {
        let (listing, traces) = capture(&folder);
        let rows = table(&run(lab.client().arg(".").arg(lab.listing(&listing)).args(&traces)));
        assert_eq!(rows.len(), traces.len());
        for (row, path) in rows.iter().zip(traces) {
            assert_eq!(row[..6], expected_row(&fs::read(&path).unwrap(), &listing), "{path:?}");
        }
    }
}

#[test]
fn rocprofv3_survives_odd_and_damaged_traces_with_no_memory_error() {
    let lab = Lab::new("rocprofv3.cpp");
    let mut traces = vec![b"not a thread trace".to_vec()];
    for &family in Family::ALL {
        let good = Simulation::new(family, loop_kernel(), 2).trace();
        for seed in 0..12 {
            let mut damaged = good.clone();
            damaged[8..]
                .iter_mut()
                .step_by(23 + 7 * seed)
                .for_each(|byte| *byte ^= 1 << (seed % 8));
            traces.extend([damaged, random::trace(family, seed as u64).bytes]);
        }
        traces.push(good);
    }
    let paths = traces.iter().enumerate().map(|(index, it)| lab.file(&format!("{index}.att"), it));
    let listing = lab.listing(&loop_kernel());
    let rows = table(&run(lab.watched_client().arg(".").arg(listing).args(paths)));
    assert_eq!(rows.len(), traces.len());
    for (row, trace) in rows.iter().zip(traces) {
        assert_eq!(row[..6], expected_row(&trace, &loop_kernel()));
    }
}

#[test]
fn rocprofv3_gets_more_counter_samples_than_a_batch_in_one_call() {
    let (lab, mut writer) = (Lab::new("rocprofv3.cpp"), TraceWriter::new(Family::Gfx9));
    for sample in 0..150_000 {
        writer.at(8 * sample).token(Kind::Perf, &[(Field::Counter0, 1)]);
    }
    let files = [lab.listing(&Listing::default()), lab.file("a.att", writer.finish())];
    assert_eq!(table(&run(lab.client().arg(".").args(files)))[0][2], 150_000);
}

#[test]
fn tinygrad_gets_each_kernels_own_code_at_the_same_raw_addresses() {
    let (lab, start) = (Lab::new("tinygrad.c"), Pc::new(0, 0x7f00_0000_1000));
    let long = format!("global_load_b128 v[0:3], v0, s[0:1] {}", "offset:0 ".repeat(9));
    let kernels = [
        Listing::new(start, ["s_mov_b32 s0, 0", &long, "s_endpgm"]),
        Listing::new(start, ["v_nop", "ds_read_b32 v0, v1", "v_nop", "s_nop 0", "s_endpgm"]),
    ];
    let (mut files, mut expected) = (Vec::new(), Vec::new());
    for (&family, kernel) in Family::ALL.iter().flat_map(|it| kernels.iter().map(move |k| (it, k)))
    {
        let (name, trace) = (files.len(), Simulation::new(family, kernel.clone(), 1).trace());
        expected.push(expected_row(&trace, kernel)[3..].to_vec());
        files.push(lab.file(&format!("{name}.csv"), kernel.to_csv("kernel")));
        files.push(lab.file(&format!("{name}.att"), trace));
    }
    let rows = table(&run(lab.watched_client().arg(LIBRARY).args(files)));
    assert_eq!(rows.iter().map(|row| &row[..3]).collect::<Vec<_>>(), expected);
}

#[test]
fn tinygrad_is_asked_only_about_addresses_of_its_own_captures() {
    let lab = Lab::new("tinygrad.c");
    for name in ["gfx950-gemm", "gfx1100-gemm", "gfx1100-barriers", "gfx1200-gemm", "gfx1201-lds"] {
        let Some(folder) = shared(&format!("corpus/{name}")) else { return };
        let (listing, traces) = capture(&folder);
        let listing = lab.listing(&listing);
        let files = traces.iter().flat_map(|trace| [&listing, trace]);
        let rows = table(&run(lab.client().arg(LIBRARY).args(files)));
        assert!(rows.len() == traces.len() && rows.iter().any(|row| row[1] > 0), "{name}");
    }
}

#[test]
fn eight_parses_share_a_handle_that_is_changed_and_destroyed_under_them() {
    let lab = Lab::new("threads.c");
    run(lab.client().args(lab.simulated(Family::Gfx9)));
    run(lab.watched_client().args(lab.simulated(Family::Gfx12)));
}
