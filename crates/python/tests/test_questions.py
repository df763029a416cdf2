"""The package answers what the command answers."""

import json
import re
import typing

import pytest

import wavelens
from support import CHECKOUT, EXAMPLE, run

TUNED = EXAMPLE.with_name("gemm-tuned")


def printed(*arguments):
    return json.loads(run(*arguments, "--format", "json").stdout)


def assert_has_type(value, annotation):
    if typing.is_typeddict(annotation):
        members = typing.get_type_hints(annotation)
        assert set(value) == set(members), annotation
        for name, member in members.items():
            assert_has_type(value[name], member)
    elif typing.get_origin(annotation) is list:
        for item in value:
            assert_has_type(item, typing.get_args(annotation)[0])


def test_diff_takes_paths_captures_and_dispatches():
    expected = printed("diff", TUNED, EXAMPLE, "--fail-above", "2")
    capture = wavelens.open(EXAMPLE)
    for after in (EXAMPLE, str(EXAMPLE), capture, capture.dispatches[0]):
        assert wavelens.diff(TUNED, after, fail_above=2) == expected
    assert expected["kernels"][0]["verdict"]["fails_gate"]
    assert_has_type(expected, wavelens.Diff)
    assert wavelens.diff(TUNED, EXAMPLE, basis="wave") == printed(
        "diff", TUNED, EXAMPLE, "--basis=wave"
    )
    with pytest.raises(ValueError, match="no kernel matches"):
        wavelens.diff(TUNED, EXAMPLE, kernel_b="absent")


def test_compare_goes_on_without_a_broken_capture(tmp_path):
    expected = printed("compare", EXAMPLE, TUNED)
    assert wavelens.compare(EXAMPLE, wavelens.open(TUNED)) == expected
    assert_has_type(expected, wavelens.Ranking)
    with pytest.warns(wavelens.CaptureWarning, match="is left out"):
        ranking = wavelens.compare(iter([EXAMPLE, tmp_path, TUNED]))
    assert ranking["variants"] == expected["variants"] and len(ranking["failures"]) == 1


def test_compare_warns_of_a_dispatch_that_was_cut_off(corpus):
    with pytest.warns(wavelens.CaptureWarning, match="cut short"):
        ranking = wavelens.compare(corpus / "gfx942-lossy")
    assert ranking["health"][0]["makes_partial"]


def test_drill_downs_are_those_of_the_command():
    capture = wavelens.open(EXAMPLE)
    wait = capture.explain()["dispatches"][0]["kernels"][0]["waits"][0]["address"]
    places = [("wait", wait), ("wait", f"1:{wait:#x}"), ("instruction", wait)]
    for name, value in [("loop", 1), *places, ("wave", 0)]:
        expected = printed("explain", EXAMPLE, f"--{name}={value}")
        assert capture.explain(**{name: value}) == expected
        assert capture.dispatches[0].explain(**{name: value}) == expected["dispatches"][0]
    assert capture.explain(brief=True) == printed("explain", EXAMPLE, "--brief")
    with pytest.raises(ValueError, match="has a loop 9"):
        capture.explain(loop=9)
    with pytest.raises(ValueError, match="cannot be used with"):
        capture.explain(loop=1, wave=0)


def test_the_gpu_can_be_named():
    assert wavelens.open(EXAMPLE, gpu="gfx942").explain()["dispatches"][0]["gpu"] == "gfx942"
    with pytest.raises(ValueError, match="not a known GPU"):
        wavelens.open(EXAMPLE, gpu="mi300")


def test_what_if_tries_edits():
    expected = printed("explain", EXAMPLE, "--what-if", "remove 0x1890")
    capture = wavelens.open(EXAMPLE)
    assert capture.explain(what_if="remove 0x1890") == expected
    assert capture.explain(what_if=["remove 0x1890"]) == expected
    with pytest.raises(ValueError, match="what-if"):
        capture.explain(what_if="make it fast")


def test_predict_takes_assembly_and_captures(tmp_path):
    assembly = tmp_path / "loop.s"
    assembly.write_text("top:\n v_add_f32 v0, v0, v1\n s_cbranch_scc1 top\n s_endpgm\n")
    expected = printed("predict", assembly, "--gpu=gfx942", "--waves-per-simd=2")
    assert wavelens.predict(assembly, gpu="gfx942", waves_per_simd=2) == expected
    expected = printed("predict", TUNED, "--like", EXAMPLE, "--loop=1")
    for build in (TUNED, wavelens.open(TUNED)):
        assert wavelens.predict(build, like=EXAMPLE, loop=1) == expected
    with pytest.raises(FileNotFoundError):
        wavelens.predict(tmp_path / "absent.s")
    expected = printed("predict", assembly, "--like", EXAMPLE, "--memory-latency=900")
    assert wavelens.predict(assembly, like=EXAMPLE, memory_latency=900) == expected
    with pytest.raises(ValueError, match="at most 8 waves"):
        wavelens.predict(assembly, gpu="gfx942", waves_per_simd=9)
    assembly.write_text("s_nop 0\nv_add_f32 v0\n")
    with pytest.raises(ValueError, match=r"loop\.s:2: .*needs at least 3 operands"):
        wavelens.predict(assembly, gpu="gfx942")


def test_iterations_and_waits_are_those_of_explain():
    dispatch = wavelens.open(EXAMPLE).dispatches[0]
    [wave] = dispatch.explain(wave=3)["kernels"][0]["wave_details"]
    ran, links = dispatch.instructions().to_numpy(), dispatch.waits().to_numpy()
    [visit] = wave["loops"]
    own = (ran["wave_id"] == 3) & (ran["loop"] == visit["loop"]).filled(False)
    iterations = ran["iteration"][own].tolist()
    assert iterations == sorted(iterations) and iterations[-1] == len(visit["boundaries"]) - 2
    for iteration, cycle in zip(iterations, ran["cycle"][own].tolist(), strict=True):
        assert visit["boundaries"][iteration] <= cycle < visit["boundaries"][iteration + 1]

    columns = (links[it][links["wave_id"] == 3] for it in ("wait_step", "step", "is_charged"))
    assert list(zip(*columns, strict=True)) == [
        (wait["instruction"], step, step in wait["charged"])
        for wait in wave["waits"]
        for step in wait["retired"]
    ]


PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]


@pytest.mark.parametrize(
    "page", [it for it in PAGES if "```python" in it.read_text()], ids=lambda page: page.name
)
def test_the_snippets_of_the_docs_run(page, monkeypatch, capsys):
    monkeypatch.chdir(CHECKOUT)
    names = {}
    for snippet in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL):
        exec(compile(snippet, str(page), "exec"), names)
    assert capsys.readouterr().out
