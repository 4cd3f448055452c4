"""`tandem capture`, on a program whose misses are known."""

import gzip
import shutil
import subprocess

import pytest

needs_valgrind = pytest.mark.skipif(not shutil.which("valgrind"), reason="valgrind is not on PATH")

# Two passes over 256 KiB, a store to each line.
PROGRAM = """
#include <stdio.h>
static volatile char memory[1 << 18];
int main(int argc, char** argv) {
    do {
        for (int n = 0; n < 2 << 18; n += 64) memory[n % sizeof memory] = 1;
    } while (argc > 2);
    puts("done");
    fputs(" L 1,1 is not part of the trace\\n", stderr);
    return argc - 1;
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("capture") / "my program"
    subprocess.run(["gcc", "-O1", "-x", "c", "-", "-o", path], input=PROGRAM.encode(), check=True)
    return path


@needs_valgrind
def test_a_capture_holds_the_programs_misses_and_leaves_it_its_streams(tandem, program, tmp_path):
    done = tandem("capture", "--", program, cwd=tmp_path)
    assert done.stdout == "done\n" and "not part of the trace" in done.stderr
    assert "Warning" not in done.stderr
    fits = tandem.json("trace", "info", tmp_path / "my program.trace.gz")
    assert 4096 < fits["reads"] < 8192 and fits["writes"] < 100 and fits["pages"] > 64
    assert "exists" in tandem("capture", "--", program, cwd=tmp_path, status=2).stderr

    # A smaller cache loses every line before its turn comes again.
    failed = tandem(
        "capture", "--set=cache.size=64KiB", "-o", tmp_path / "t", program, "-x", status=2
    )
    assert "exited with status 1" in failed.stderr
    thrashes = tandem.json("trace", "info", tmp_path / "t")
    assert thrashes["reads"] - fits["reads"] >= 4096 and thrashes["writes"] >= 8192 - 1024


@needs_valgrind
def test_a_limit_ends_a_program_that_would_not_end(tandem, program, family, tmp_path):
    options = ["--set=cache.size=64KiB", "--skip=400000", "--misses=500", "-o", tmp_path / "t.gz"]
    capture = family.start(tandem.path, "capture", *options, "--", program, "for", "ever")
    assert capture.wait() == 0 and family.members() == []
    lines = [
        line.split() for line in gzip.decompress((tmp_path / "t.gz").read_bytes()).splitlines()
    ]
    assert len(lines) == 500
    assert {(int(read) - int(written)) % 2**18 for _, read, written in lines} == {2**16}


@needs_valgrind
def test_a_program_that_only_starts_another_is_pointed_out(tandem, program, tmp_path):
    assert "only env itself was traced" in tandem("capture", "env", program, cwd=tmp_path).stderr
    assert "the program itself" in tandem("capture", "-o", program, program, status=2).stderr


def test_what_is_missing_is_named(tandem, tmp_path):
    no_valgrind = tandem("capture", "--", "/bin/true", cwd=tmp_path, env={"PATH": ""}, status=2)
    assert "valgrind is not on PATH: install" in no_valgrind.stderr
    assert list(tmp_path.iterdir()) == []
