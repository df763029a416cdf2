//! Writing a result must cost the user nothing that was there.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::support::*;

#[test]
fn no_output_replaces_an_input() {
    let folder = tempfile::tempdir().unwrap();
    copy(&wavelens_testkit::checkout().join("examples/gemm-naive"), &[""], folder.path());
    write(&folder.path().join("ui_output_agent_1_dispatch_1/code.json"), "{\"code\":null}");
    write(&folder.path().join("generated/1_kernel_trace.csv"), "Dispatch_Id,Kernel_Name\n");
    let inputs = files(folder.path(), "");
    let contents = || inputs.iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
    let (before, trace, object) =
        (contents(), &files(folder.path(), ".att")[0], &files(folder.path(), ".out")[0]);
    let refuses = |words: &[&str], input: &std::path::Path, output: &std::path::Path| {
        let run =
            finish(command().args(words).arg(input).arg("-o").arg(output).current_dir(&folder));
        assert!(
            run.code == 2 && run.err.contains("would replace the input"),
            "{words:?} {output:?}"
        );
    };
    for words in [
        &["stats"][..],
        &["info"],
        &["explain"],
        &["report"],
        &["diff", "."],
        &["export", "--to=perfetto"],
    ] {
        inputs.iter().for_each(|file| refuses(words, folder.path(), file));
    }
    std::os::unix::fs::symlink(&files(folder.path(), "stats_")[0], folder.path().join("link"))
        .unwrap();
    refuses(&["stats"], trace, "link".as_ref());
    refuses(&["tokens"], trace, trace);
    refuses(&["disasm"], object, object);
    assert!(contents() == before);
}

#[test]
fn an_earlier_output_in_the_capture_can_be_written_again() {
    let folder = tempfile::tempdir().unwrap();
    write(&folder.path().join("stats_ui_output_agent_1_dispatch_1.csv"), STATS);
    for options in ["--format csv -o out.csv", "--format json -o out.json"].repeat(2) {
        let run =
            finish(command().args(["stats", "."]).args(options.split(' ')).current_dir(&folder));
        assert_eq!(run.code, 0, "{}", run.err);
    }
}

#[test]
fn an_export_into_a_folder_keeps_the_folder_and_leaves_its_parent_alone() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("out");
    fs::create_dir(&folder).unwrap();
    fs::set_permissions(&folder, PermissionsExt::from_mode(0o2750)).unwrap();
    let state = || {
        let (own, above) = (folder.metadata().unwrap(), parent.path().metadata().unwrap());
        (own.ino(), own.mode(), above.modified().unwrap())
    };
    let (before, example) = (state(), wavelens_testkit::checkout().join("examples/gemm-naive"));
    let run = finish(
        command()
            .arg("export")
            .arg(example)
            .args(["--to", "parquet", "-o", "."])
            .current_dir(&folder),
    );
    assert_eq!((run.code, state()), (0, before), "{}", run.err);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 6);
}
