use wavelens_tracefile::format::PAGE_BYTES;
use wavelens_tracefile::{Error, Process, Recording};

use crate::builder::{SAMPLE_LINES, line, sample};

fn read(bytes: Vec<u8>) -> Result<(Process, Vec<String>), Error> {
    let mut lines = Vec::new();
    let process = Recording::from_bytes(bytes)?.records(|record| {
        assert!(record.start_ns <= record.end_ns && record.ancestor < Some(record.correlation_id));
        lines.push(line(record));
        Ok(())
    })?;
    lines.sort();
    Ok((process, lines))
}

#[test]
fn threads_are_merged_in_time_and_paired_across_chunks() {
    let (process, lines) = read(sample()).unwrap();
    assert_eq!(lines, SAMPLE_LINES);
    assert_eq!((process.pid, process.start_ns, process.end_ns), (7, 900, 5000));
    assert_eq!(process.thread_names[&101], "main");
    assert_eq!(process.warnings, [""; 0]);
}

#[test]
fn the_bytes_of_format_1() {
    let bytes = sample();
    assert_eq!(bytes[..16], *b"WLTRACE\0\x01\0\0\0\0\0\0\0");
    assert_eq!(bytes[PAGE_BYTES..][..16], *b"WLCHUNK\0\0\x10\0\0\0\0\0\0");
    // Thread 2's second event: tag, code, payload size and gap.
    assert_eq!(bytes[3 * PAGE_BYTES + 64..][..8], [12, 1, 0, 8, 0, 1, 0, 0]);
}

#[test]
fn other_files_and_versions_are_refused() {
    let message = |bytes| read(bytes).unwrap_err().to_string();
    assert!(message(b"{}".to_vec()).contains("not a buffer file"));
    let mut newer = sample();
    newer[8] = 2;
    assert!(message(newer).contains("buffer format 2"));
}

#[test]
fn a_damaged_chunk_costs_only_its_own_events() {
    let mut bytes = sample();
    bytes[3 * PAGE_BYTES] ^= 1;
    let (process, lines) = read(bytes).unwrap();
    assert!(process.warnings[0].contains("damaged"));
    assert_eq!(lines.len(), 3);
}

#[test]
fn any_damage_ends_in_sound_records_or_an_error() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut warned = 0;
    for _ in 0..5000 {
        let mut bytes = sample();
        for _ in 0..random.usize(1..6) {
            let at = random.usize(..5) * PAGE_BYTES + random.usize(..30) * 8;
            match random.bool() {
                true => bytes[at + random.usize(..8)] = random.u8(..),
                false => bytes[at..at + 8].fill(0xff),
            }
        }
        bytes.truncate(random.usize(..bytes.len() * 3));
        warned += read(bytes).map_or(0, |(process, _)| process.warnings.len().min(1));
    }
    assert!(warned > 1000, "{warned}");
}
