//! Whatever users keep of a capture, wherever they put it.

use std::fs;

use crate::support::*;

#[test]
fn a_stats_file_reads_the_same_after_a_spreadsheet() {
    let folder = tempfile::tempdir().unwrap();
    let resaved = "\u{feff}My run;;;\r\n\r\nCodeObj;Vaddr;Instruction;Hitcount;Latency;Stall;Idle;Source\r\n\
        2;4104;s_waitcnt lgkmcnt(0);2;1.200;1200,00;0;/inc/wait.h:7 -> /a,b/k.hip:3\r\n\
        2;4096;s_load_dword s0, s[0:1], 0x0;2;8;0;20;/a,b/k.hip:3\r\n\
        2;4108;s_endpgm;2;8;0;4;/a,b/k.hip:9\r\n2;4096;\"; _Z4demov\";0;0;0;0;demo()\r\n\
        2;4112;s_nop 0;0;0;0;0;\r\n;;;;;;;\r\nTotal;;;6;1216;;;";
    let utf16: Vec<_> = resaved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for content in [STATS.as_bytes(), resaved.as_bytes(), &utf16] {
        write(&folder.path().join("renamed.csv"), content);
        assert_eq!(stats(folder.path(), "--format csv").out, STATS);
    }
}

#[test]
fn the_kernel_trace_and_the_agents_read_the_same_after_a_spreadsheet() {
    let folder = tempfile::tempdir().unwrap();
    copy(
        &wavelens_testkit::checkout().join("examples/gemm-naive"),
        &[".att", ".csv"],
        folder.path(),
    );
    let launches = "sep=;\r\ndispatch_id; Kernel_Name; Scratch_Size; Workgroup_Size_X; Workgroup_Size_Y; \
        Workgroup_Size_Z; Grid_Size_X; Grid_Size_Y; Grid_Size_Z\r\n1;\"gemm<a;b>\";16,0;256;1;1;65.536;2;1\r\n";
    write(&folder.path().join("generated/1_kernel_trace.csv"), launches);
    write(
        &folder.path().join("generated/1_agent_info.csv"),
        "Agents\nId\tNAME\n0\tEPYC\n1\tgfx942\n",
    );
    let run = wavelens("info", folder.path(), "");
    for words in ["on gfx942", "16 B scratch", "grid 65536x2x1"] {
        assert!(run.says(words), "{}", run.out);
    }
}

#[test]
fn an_address_that_a_spreadsheet_rounded_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let run = stats(write(&folder.path().join("a.csv"), STATS.replace("4104", "1.39638E+14")), "");
    assert_eq!((run.code, &*run.out), (1, ""));
    assert!(run.err.contains("a.csv: line 4: Vaddr is \"1.39638E+14\""), "{}", run.err);
}

#[test]
fn an_old_stats_file_leaves_stall_and_idle_unknown() {
    let folder = tempfile::tempdir().unwrap();
    let old =
        "CodeObj, Vaddr, Instruction, Hitcount, Latency, Source\n1,8,\"s_endpgm\",3,12,/a,b.py:4\n";
    let json = stats(write(&folder.path().join("att_output.csv"), old), "--format json").json();
    let row = &json["dispatches"][0]["kernels"][0]["rows"][0];
    assert!(row["total_stall_cycles"].is_null());
    assert_eq!(
        (&row["mean_latency_cycles"], &row["source"][0]["file"]),
        (&4.0.into(), &"/a,b.py".into())
    );
}

#[test]
fn renamed_and_moved_parts_find_each_other() {
    let Some(original) = capture("gfx942-loads") else { return };
    let saved = fs::read_to_string(&files(&original, ".csv")[0]).unwrap();
    let trace = fs::read(&files(&original, ".att")[0]).unwrap();
    let code = fs::read(&files(&original, "code.json")[0]).unwrap();
    for (trace_name, listing_name) in [
        ("my run é/trace.att", "my run é/totals.csv"),
        ("se0.att", "code.json"),
        ("host/1_7_shader_engine_0_6.att", "best yet/code.json"),
        ("raw/a_b_7_shader_engine_0_6.att", "tables/stats_ui_output_agent_7_dispatch_6.csv"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        write(&folder.path().join(trace_name), &trace);
        write(
            &folder.path().join(listing_name),
            if listing_name.ends_with("csv") { saved.as_bytes() } else { &code },
        );
        let run = stats(folder.path(), "--format csv");
        assert!(run.out == saved && !run.err.contains("saved totals"), "{trace_name}: {}", run.err);
    }
}

#[test]
fn one_trace_file_finds_the_listing_above_it() {
    let Some(folder) = capture("gfx950-triton") else { return };
    let run = stats(&files(&folder, "engine_2_20.att")[0], "");
    assert!(
        run.says("8 waves on 1 compute unit") && run.says("100% matched to code"),
        "{}",
        run.out
    );
}

#[test]
fn runs_with_the_same_numbers_keep_their_own_listings() {
    let tree = tempfile::tempdir().unwrap();
    for (name, place) in [("gfx1100-lds", "a"), ("gfx1100-gemm", "a/deeper/b")] {
        let Some(folder) = capture(name) else { return };
        copy(&folder, &[".att", ".csv"], &tree.path().join(place));
    }
    let json =
        finish(command().args(["stats", "--format", "json", ".", "a/deeper"]).current_dir(&tree))
            .json();
    let kernels =
        json["dispatches"].as_array().unwrap().iter().map(|dispatch| &dispatch["kernels"][0]);
    let seen: Vec<_> = kernels
        .map(|kernel| (kernel["name"].as_str().unwrap(), kernel["matched_share"] == 1.0))
        .collect();
    assert_eq!(seen, [("custom_lds_sync", true), ("r_2_8_16_4_4_16_4", true)]);
}

#[test]
fn json_stands_in_for_an_engine_whose_trace_is_gone() {
    let Some(original) = capture("gfx950-triton") else { return };
    let folder = tempfile::tempdir().unwrap();
    copy(&original, &["engine_0_20.att", ".json"], folder.path());
    assert!(stats(folder.path(), "--format csv").out == stats(&original, "--format csv").out);
}

#[test]
fn totals_stand_in_for_wave_files_that_have_lost_their_code() {
    let Some(original) = capture("gfx942-loads") else { return };
    let folder = tempfile::tempdir().unwrap();
    copy(&original, &["_wv", ".csv"], folder.path());
    let run = stats(folder.path(), "--by function");
    assert!(
        run.says("nanobench_global_load") && run.says("without their code.json"),
        "{}",
        run.out
    );
    assert!(run.says("does not name inlined functions"));
}

#[test]
fn a_cell_may_hold_a_line_break_and_a_cut_file_is_called_cut() {
    let folder = tempfile::tempdir().unwrap();
    let run = |content: &str| stats(write(&folder.path().join("a.csv"), content), "--format json");
    let json = run(&STATS.replace("/inc/wait.h", "/in\nc/wait.h")).json();
    assert_eq!(
        json["dispatches"][0]["kernels"][0]["rows"][0]["source"][0]["file"],
        "/in\nc/wait.h"
    );
    for (end, code) in
        [("s_waitc", 1), (",1200,12", 1), ("/inc/wa", 1), ("7 -> /a,b/k.hip:3\"\n", 4)]
    {
        let cut = run(&STATS[..STATS.find(end).unwrap() + end.len()]);
        assert!(
            cut.code == code && cut.err.contains("cut off") && !cut.err.contains("round"),
            "{}",
            cut.err
        );
    }
}

#[test]
fn a_barrier_that_a_later_decoder_counted_twice_counts_once() {
    let (naive, folder) =
        (wavelens_testkit::checkout().join("examples/gemm-naive"), tempfile::tempdir().unwrap());
    wavelens("export", &naive, &format!("--timing 0.2 --to rcv -o {}", folder.path().display()));
    let barriers = |path: &std::path::Path, options| {
        let json = stats(path, &format!("--by mnemonic --format json {options}")).json();
        let mut rows = json["dispatches"][0]["kernels"][0]["rows"].as_array().unwrap().iter();
        assert_eq!(json["partial"], false);
        rows.find(|row| row["mnemonic"] == "s_barrier").unwrap()["hits"].as_u64().unwrap()
    };
    let (once, table) = (barriers(&naive, ""), &files(folder.path(), "stats_")[0]);
    assert_eq!([barriers(table, ""), barriers(folder.path(), "")], [once; 2]);
    assert_eq!(barriers(table, "--timing 0.2"), 2 * once);
    copy(&naive, &[".att"], folder.path());
    assert_eq!(barriers(folder.path(), ""), once);
}

#[test]
fn links_to_folders_and_files_are_followed_once() {
    use std::os::unix::fs::symlink;
    let Some(original) = capture("gfx950-triton") else { return };
    let whole = stats(&original, "--format csv").out;
    let [by_folder, by_file] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    for entry in fs::read_dir(&original).unwrap().map(Result::unwrap) {
        symlink(entry.path(), by_folder.path().join(entry.file_name())).unwrap();
    }
    symlink("bg-126-035d", by_folder.path().join("latest")).unwrap();
    symlink("..", by_folder.path().join("up")).unwrap();
    for file in files(&original, ".json") {
        symlink(&file, by_file.path().join(file.file_name().unwrap())).unwrap();
    }
    for folder in [by_folder, by_file] {
        let run = stats(folder.path(), "--format csv");
        assert!(run.code == 0 && run.out == whole && !run.err.contains("totals"), "{}", run.err);
    }
}

#[test]
fn what_is_no_thread_trace_is_named() {
    let samples = r#"{"pc_sampling":true,"thread_trace":false,"wave_filenames":null}"#;
    for (name, content, words) in [
        ("ui_output_agent_1_dispatch_1/filenames.json", samples, "PC sampling"),
        ("7_pc_sampling_host_trap.csv", "Sample_Timestamp", "PC sampling"),
        ("k_v0_ui/code.json", "{}", "rocprofv2"),
        ("host/7_results.db", "SQLite format 3", "rocpd database"),
        ("kernel.hsaco", "\x7fELF", "wavelens disasm"),
        ("pmc_perf.csv", "Kernel_Name", "--counters"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        for path in [write(&folder.path().join(name), content), folder.path().to_owned()] {
            let run = stats(path, "");
            assert!(
                run.code == 1 && run.err.contains(words) && run.err.contains(".att"),
                "{}",
                run.err
            );
            assert!(!run.err.contains("--kernel-include-regex"));
        }
    }
}

#[test]
fn many_dispatches_begin_with_a_row_for_each_kernel() {
    let folder = tempfile::tempdir().unwrap();
    for number in 1..=9 {
        let content =
            if number % 3 == 0 { STATS.replace("demo()", "other()") } else { STATS.into() };
        write(
            &folder.path().join(format!("stats_ui_output_agent_1_dispatch_{number}.csv")),
            content,
        );
    }
    for command in ["stats", "info"] {
        let run = wavelens(command, folder.path(), "");
        assert!(run.out.starts_with("== 9 dispatches of 2 kernels"), "{}", run.out);
        assert!(
            run.says("6 7,296 1,216 8 demo()") && run.says("3 3,648 1,216 9 other()"),
            "{}",
            run.out
        );
    }
}
