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
