"""The Python API."""

import json
import multiprocessing
import shutil
import sys
import threading
from html.parser import HTMLParser

import duckdb
import numpy
import pytest

import wavelens
from support import EXAMPLE, FIGURES, export, run, stats

pytestmark = pytest.mark.filterwarnings("ignore::wavelens.CaptureWarning")


def test_stats_are_those_of_the_command(folder):
    capture = wavelens.open(folder)
    assert capture.stats() == stats(folder)
    for dispatch, expected in zip(capture.dispatches, stats(folder)["dispatches"], strict=True):
        assert dispatch.stats() == expected
        assert (dispatch.number, dispatch.partial) == (expected["dispatch"], expected["partial"])


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "xztar"])
def test_an_archive_gives_the_results_of_its_folder(tmp_path, kind):
    archive = shutil.make_archive(tmp_path / "capture", kind, EXAMPLE)
    [packed], [plain] = (wavelens.open(path).dispatches for path in (archive, EXAMPLE))
    assert packed.stats()["kernels"] == plain.stats()["kernels"]
    assert numpy.array_equal(packed.instructions()["cycle"], plain.instructions()["cycle"])


def test_findings_are_those_of_the_command(folder):
    capture = wavelens.open(folder)
    expected = json.loads(run("explain", folder, "--format", "json").stdout)
    assert capture.explain() == expected
    for dispatch, explained in zip(capture.dispatches, expected["dispatches"], strict=True):
        rules = [
            (it["name"], finding["rule"])
            for it in explained["kernels"]
            for finding in it["findings"]
        ]
        assert [(finding["kernel"], finding["rule"]) for finding in dispatch.findings()] == rules


def test_a_notebook_gets_the_commands_page_in_a_sandbox(tmp_path):
    tuned = EXAMPLE.with_name("gemm-tuned")
    run("report", tuned, "--baseline", EXAMPLE, "-o", tmp_path / "report.html")
    report, tags = wavelens.open(tuned).report(baseline=wavelens.open(EXAMPLE)), []
    parser = HTMLParser()
    parser.handle_starttag = lambda name, attributes: tags.append((name, dict(attributes)))
    parser.feed(report._repr_html_())
    [(name, attributes)] = tags
    assert (name, attributes["sandbox"]) == ("iframe", "allow-scripts")
    assert attributes["srcdoc"] == report.html == (tmp_path / "report.html").read_bytes().decode()


@pytest.mark.parametrize("by", ["instruction", "line", "function", "category", "kernel"])
def test_options_are_those_of_the_command(by):
    ours = wavelens.open(EXAMPLE, timing="0.2", threads=1).stats(by=by, sort="stall", top=3)
    assert ours == stats(EXAMPLE, "--timing=0.2", f"--by={by}", "--sort=stall", "--top=3")


def test_numpy_columns_add_up_to_the_listing_and_to_stats(folder):
    for dispatch in wavelens.open(folder).dispatches:
        expected = dispatch.stats()
        ran, listing = dispatch.instructions().to_numpy(), dispatch.listing()
        if expected["origin"] == "totals":
            assert len(ran["cycle"]) == 0
            continue
        is_matched = ~numpy.ma.getmaskarray(ran["row_id"])
        rows = numpy.ma.compressed(ran["row_id"])
        weights = [is_matched * 1, ran["latency_cycles"], ran["stall_cycles"], ran["idle_cycles"]]
        for name, weight in zip(FIGURES, weights, strict=True):
            assert weight.sum() + (name == "hits") * (~is_matched).sum() == sum(
                kernel["total"][name] for kernel in expected["kernels"]
            )
            assert (numpy.bincount(rows, weight[is_matched], len(listing)) == listing[name]).all()


@pytest.mark.parametrize("name", ["waves", "instructions", "listing", "occupancy", "waits"])
def test_arrow_and_numpy_hold_what_parquet_does(name, tmp_path):
    table = getattr(wavelens.open(EXAMPLE).dispatches[0], name)()
    saved = duckdb.read_parquet(f"{export(EXAMPLE, 'parquet', tmp_path)}/{name}.parquet")
    rows = saved.select(*table.column_names).fetchall()
    table.to_arrow().validate(full=True)
    assert len(table) == len(rows) > 0
    assert duckdb.from_arrow(table).fetchall() == rows
    assert list(zip(*(it.tolist() for it in table.to_numpy().values()), strict=True)) == rows


def test_no_python_object_is_made_for_an_instruction():
    dispatch = wavelens.open(EXAMPLE).dispatches[0]
    dispatch.waves().to_numpy(), dispatch.listing().to_numpy()
    before = sys.getallocatedblocks()
    columns = dispatch.instructions().to_numpy()
    assert sys.getallocatedblocks() - before < 1000 < len(columns["category"]) / 10


def test_other_threads_run_during_decoding():
    dispatch, wanted, ran = wavelens.open(EXAMPLE).dispatches[0], threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(wanted.wait()))
    # Now the other thread gets the GIL only if this one gives it up.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        wanted.set()
        assert any(dispatch.instructions() and ran for _ in range(5000))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def count_waves(path):
    return len(wavelens.open(path).dispatches[0].waves())


def test_a_forked_child_can_decode():
    expected = count_waves(EXAMPLE)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(count_waves, [EXAMPLE]).get(timeout=600) == expected


def test_a_relative_path_outlasts_the_working_directory(monkeypatch, tmp_path):
    monkeypatch.chdir(EXAMPLE.parent)
    dispatch = wavelens.open(EXAMPLE.name).dispatches[0]
    monkeypatch.chdir(tmp_path)
    assert len(dispatch.waves()) == count_waves(EXAMPLE) > 0


def test_mistakes_raise_ordinary_exceptions(tmp_path):
    with pytest.raises(FileNotFoundError, match="absent"):
        wavelens.open(tmp_path / "absent")
    with pytest.raises(ValueError, match=r"found no \.att file"):
        wavelens.open(tmp_path)
    (tmp_path / "1_1_shader_engine_0_1.att").write_bytes(b"abc")
    with pytest.raises(ValueError, match="1_1_shader_engine_0_1"):
        wavelens.open(tmp_path)
    with pytest.raises(ValueError, match="no dispatch 9"):
        wavelens.open(EXAMPLE, dispatches=[9])
    with pytest.raises(ValueError, match="possible values: instruction, line"):
        wavelens.open(EXAMPLE).stats(by="colour")
    with pytest.raises(TypeError):
        wavelens.open(7)


def test_a_cut_trace_warns_and_is_marked_partial(tmp_path):
    trace = next(shutil.copytree(EXAMPLE, tmp_path / "cut").glob("*/*.att"))
    trace.write_bytes(trace.read_bytes()[: trace.stat().st_size // 2])
    with pytest.warns(wavelens.CaptureWarning, match="cut short"):
        dispatch = wavelens.open(tmp_path).dispatches[0]
    assert dispatch.partial and dispatch.instructions().partial
    assert [it.files for it in dispatch.issues if it.kind == "cut_short"] == [(trace,)]
