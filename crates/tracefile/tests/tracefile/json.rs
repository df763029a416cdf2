use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;
use wavelens_tracefile::{Error, read_json, save_json};

use crate::builder::{SAMPLE_LINES, line, sample};

fn saved(copies: usize) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let (buffer, output) = (folder.path().join("a.wlbuf"), folder.path().join("a.json"));
    fs::write(&buffer, sample()).unwrap();
    let saved = save_json(&vec![buffer; copies], &output).unwrap();
    assert_eq!((saved.calls, saved.markers), (copies as u64, 3 * copies as u64));
    (folder, output)
}

fn lines(path: &Path) -> Result<Vec<String>, Error> {
    let mut lines = Vec::new();
    read_json(path, |process, record| {
        assert_eq!((process.pid, process.thread_names[&101].as_str()), (7, "main"));
        lines.push(line(record));
        Ok(())
    })?;
    lines.sort();
    Ok(lines)
}

#[test]
fn every_record_of_every_process_comes_back() {
    for copies in 0..3 {
        let (_folder, path) = saved(copies);
        let expected: Vec<_> = SAMPLE_LINES.iter().flat_map(|line| vec![*line; copies]).collect();
        assert_eq!(lines(&path).unwrap(), expected);
    }
}

#[test]
fn a_trace_that_another_tool_saved_reads_the_same() {
    let (_folder, path) = saved(1);
    let json: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    fs::write(&path, format!("\u{feff}{json:#}").replace('\n', "\r\n")).unwrap();
    assert_eq!(lines(&path).unwrap(), SAMPLE_LINES);
}

#[test]
fn a_bad_trace_is_refused_with_its_name_and_the_cause() {
    let (_folder, path) = saved(1);
    let good = fs::read_to_string(&path).unwrap();
    for (bad, cause) in [
        (good[..100].to_owned(), "EOF"),
        ("{}".to_owned(), "rocprofiler-sdk-tool"),
        (good.replace(r#""kind":21"#, r#""kind":99"#), "kind 99 has no name"),
        (good.replace(r#""format_version":1"#, r#""format_version":2"#), "newer Wavelens"),
    ] {
        fs::write(&path, bad).unwrap();
        let message = lines(&path).unwrap_err().to_string();
        assert!(message.contains("a.json") && message.contains(cause), "{message}");
    }
}

#[test]
fn the_visitors_error_is_passed_on() {
    let (_folder, path) = saved(1);
    let error = read_json(&path, |_, _| Err(io::ErrorKind::StorageFull.into())).unwrap_err();
    assert!(matches!(error, Error::Visitor(cause) if cause.kind() == io::ErrorKind::StorageFull));
}

#[test]
fn a_failed_save_leaves_the_earlier_trace() {
    let (folder, path) = saved(1);
    assert!(save_json(&[folder.path().join("absent.wlbuf")], &path).is_err());
    assert_eq!(lines(&path).unwrap(), SAMPLE_LINES);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}
