"""The Perfetto export, of thread traces and of the tracer's JSON."""

import json
from collections import Counter

import duckdb

from perfetto_reader import Timeline
from support import EXAMPLE, export, stats, with_waves


def timeline(path, tmp_path):
    return Timeline(export(path, "perfetto", tmp_path / "out.pftrace"))


def test_slices_add_up_to_the_figures_of_stats(folder, tmp_path):
    trace, document = timeline(folder, tmp_path), stats(folder)
    kernels = [kernel for dispatch in with_waves(document) for kernel in dispatch["kernels"]]
    expected, found = Counter(), Counter()
    for kernel in kernels:
        matched = kernel["rows"] if kernel["by"] == "instruction" else []
        for row in [*matched, kernel["unmatched"]]:
            for name in ("hits", "total_latency_cycles", "total_stall_cycles"):
                expected[row.get("address"), row.get("instruction"), name] += row[name]
    for each in trace.slices:
        if each.category.isupper():
            address = each.arguments.get("address")
            code = address, None if address is None else each.name
            found[(*code, "hits")] += 1
            found[(*code, "total_latency_cycles")] += each.duration
            found[(*code, "total_stall_cycles")] += each.arguments.get("stall_cycles", 0)
    assert +found == +expected

    waves = Counter(wave.name for wave in trace.of("wave") if wave.arguments["instructions"])
    assert waves == sum((Counter({it["name"]: it["waves"]}) for it in kernels), Counter())
    partial = [bool(heading.arguments["partial"]) for heading in trace.of("dispatch")]
    assert partial == [dispatch["partial"] for dispatch in document["dispatches"]]


def test_tracks_are_named_and_the_format_has_a_version(tmp_path):
    trace = timeline(EXAMPLE, tmp_path)
    assert trace.of("about")[0].arguments["format_version"] == 1
    dispatch, engine, simd, slot = trace.path(trace.of("VALU")[0].track)
    assert (dispatch, engine, slot) == ("dispatch 1", "SE 0", "slot 0 instructions")
    assert simd.startswith("CU ")
    assert "gemm.cpp:" in trace.of("VALU")[0].arguments["source"]


def test_counters_are_rocprofv3s_samples(corpus, tmp_path):
    capture = corpus / "gfx950-counters"
    trace = timeline(capture, tmp_path)
    counters = {trace.path(track)[1:]: values for track, values in trace.counters.items()}
    rows = json.loads(next(capture.glob("*/se0_perfcounter.json")).read_text())["data"]
    theirs = [(row[0], row[1]) for row in rows if row[5:] == [0, 0]]
    ours = counters["SE 0", "CU 0 SQ_BUSY_CU_CYCLES"]
    offset = ours[0][0] - theirs[0][0]
    assert ours == [(time + offset, value) for time, value in theirs]

    resident = [waves for _, waves in counters["SE 0", "resident waves"]]
    assert (max(resident), resident[-1]) == (8, 0)


def test_engines_with_offset_clocks_line_up(corpus, tmp_path):
    capture = corpus / "gfx1100-barriers"
    trace = timeline(capture, tmp_path)
    starts = [values[0][0] for values in trace.counters.values()]
    query = "select min(cycle) from read_parquet(?) group by engine"
    table = export(capture, "parquet", tmp_path / "tables") / "occupancy.parquet"
    own_starts = [start for (start,) in duckdb.execute(query, [str(table)]).fetchall()]
    assert trace.of("dispatch")[0].arguments["engines_aligned"]
    assert max(starts) - min(starts) < (max(own_starts) - min(own_starts)) / 5


def hip_trace(calls, markers):
    """A trace in rocprofv3's layout. A record is (operation, id, start, end, other members)."""

    def entries(kind, records):
        return [
            {"kind": kind, "operation": operation, "correlation_id": {"internal": number}}
            | {"start_timestamp": start, "end_timestamp": end, "thread_id": 8, **more}
            for operation, number, start, end, more in records
        ]

    extension = {"format_version": 1, "thread_names": {"8": "main"}, "warnings": ["disk full"]}
    marker_names = ["roctxThreadRangeA", "roctxProcessRangeA", "roctxMarkA"]
    process = {
        "metadata": {
            "pid": 7,
            "init_time": 1,
            "fini_time": 99,
            "command": ["./a.out"],
            "wavelens": extension,
        },
        "strings": {
            "buffer_records": [
                {"kind": "HIP_RUNTIME_API", "operations": ["hipMalloc", "hipFree"]},
                {"kind": "MARKER_CORE_API", "operations": marker_names},
            ],
            "marker_api": [
                {"key": number, "value": text} for text, (_, number, *_) in markers.items()
            ],
        },
        "buffer_records": {
            "hip_api": entries(0, calls),
            "marker_api": entries(1, markers.values()),
        },
    }
    return json.dumps({"rocprofiler-sdk-tool": [process]})


def test_hip_calls_and_ranges_keep_their_times_and_nesting(tmp_path):
    size = {"args": [{"type": "size_t", "name": "size", "value": "64"}]}
    calls = [(0, 5, 12, 15, size), (1, 6, 15, 99, {"unfinished": True})]
    markers = {
        "inner": (0, 2, 10, 20, {}),
        "outer </script>": (0, 1, 10, 50, {}),
        "first": (1, 3, 11, 30, {}),
        "overlapping": (1, 4, 25, 60, {}),
        "mark": (2, 7, 70, 70, {}),
    }
    (tmp_path / "hip.json").write_text(hip_trace(calls, markers))
    trace = timeline(tmp_path / "hip.json", tmp_path)

    slices = {each.name: each for each in trace.of("hip", "roctx")}
    assert {name: (it.begin, it.duration, it.depth) for name, it in slices.items()} == {
        "hipMalloc": (12, 3, 0),
        "hipFree": (15, 84, 0),
        "outer </script>": (10, 40, 0),
        "inner": (10, 10, 1),
        "first": (11, 19, 0),
        "overlapping": (25, 35, 0),
        "mark": (70, 0, 0),
    }
    assert slices["hipMalloc"].arguments == {"correlation_id": 5, "size": "64"}
    assert slices["hipFree"].arguments["unfinished"]
    thread = trace.tracks[slices["inner"].track].thread
    assert (thread.pid, thread.tid, thread.thread_name) == (7, 8, "main")
    assert [warning.name for warning in trace.of("warning")] == ["disk full"]
