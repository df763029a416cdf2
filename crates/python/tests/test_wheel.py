"""What the installed wheel carries."""

import ctypes
import importlib.metadata
import json
import re
import signal
import subprocess
from pathlib import Path

import wavelens
from support import COMMAND, EXAMPLE, run

PACKAGE = Path(wavelens.__file__).parent


def readelf(option, file):
    return subprocess.check_output(["readelf", "--wide", option, file], text=True)


def test_all_three_shared_objects_need_only_glibc_2_28():
    objects = sorted(PACKAGE.rglob("*.so"))
    names = ["_native.abi3.so", "librocprof_trace_decoder.so", "libwavelens_tracer.so"]
    assert [each.name for each in objects] == names
    assert "abi3-manylinux_2_28" in importlib.metadata.distribution("wavelens").read_text("WHEEL")
    for each in objects:
        versions = re.findall(r"Name: GLIBC_(\S+)", readelf("--version-info", each))
        assert max(tuple(map(int, it.split("."))) for it in versions) <= (2, 28), each
        needed = re.findall(r"NEEDED.*\[(.*?)\.so", readelf("--dynamic", each))
        assert all(re.fullmatch(r"lib(c|m|dl|pthread|rt|util)|ld-linux.*", it) for it in needed)


def test_the_command_installs_the_decoder_with_the_vendors_soname(tmp_path):
    assert run("install-decoder", tmp_path).returncode == 0
    library = tmp_path / "lib/librocprof-trace-decoder.so"
    assert "soname: [librocprof-trace-decoder.so.0.2]" in readelf("--dynamic", library)
    describe = ctypes.CDLL(str(library)).rocprof_trace_decoder_get_status_string
    describe.restype = ctypes.c_char_p
    assert b"SUCCESS" in describe(0).upper()


def test_the_command_traces_with_a_library_that_is_never_unloaded(tmp_path):
    assert "NODELETE" in readelf("--dynamic", PACKAGE / "lib/libwavelens_tracer.so")
    trace = tmp_path / "trace.json"
    result = run("trace", "-o", trace, "--", "cat", "/proc/self/maps")
    assert str(PACKAGE.resolve() / "lib/libwavelens_tracer.so") in result.stdout
    assert "rocprofiler-sdk-tool" in json.loads(trace.read_text())
    assert run("export", trace, "--to", "perfetto", "-o", tmp_path / "out").returncode == 0


def test_ctrl_c_ends_the_command_at_once():
    trace = next(EXAMPLE.glob("*/*.att"))

    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    command = [*COMMAND, "tokens", trace]
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=allow_interrupts) as child:
        child.stdout.readline()
        child.send_signal(signal.SIGINT)
        assert child.wait(timeout=600) == -signal.SIGINT
