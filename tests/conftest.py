import gzip
import json
import random
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

TANDEM = Path(sys.executable).with_name("tandem")


class Command:
    """The installed `tandem`, run as a user would."""

    path = TANDEM

    def __call__(self, *arguments, status=0, stdin=None, **options):
        command = [TANDEM, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, input=stdin, **options)
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    def limited(self, limit, most, *arguments, **options):
        """Under `ulimit`, which must end it with status 2. The last line that it printed."""
        options["preexec_fn"] = lambda: resource.setrlimit(limit, (most, resource.RLIM_INFINITY))
        return self(*arguments, status=2, **options).stderr.splitlines()[-1]

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def runs(self, *arguments, **options):
        return {run["policy"]: run for run in self.json("run", *arguments, **options)["runs"]}


@pytest.fixture(scope="session", autouse=True)
def results_folder():
    """Runs without --out leave their reports here, and not in the checkout."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TANDEM_RESULTS", folder)
        yield


@pytest.fixture(scope="session")
def tandem():
    return Command()


@pytest.fixture(scope="session")
def skewed(tmp_path_factory):
    """6,000 reads with a gap of 50, and 2,000 writebacks. Of 200 pages, 16 take most of them."""
    rng = random.Random(1)

    def address(n):
        page = n if n < 200 else rng.randrange(200) if rng.random() < 0.1 else 184 + n % 16
        return (1 << 46) + page * 3 * 4096 + rng.randrange(4096)

    lines = [f"50 {address(n)}" + (f" {address(n + 1)}" if n % 3 == 0 else "") for n in range(6000)]
    path = tmp_path_factory.mktemp("traces") / "skewed.trace"
    path.write_text("\n".join(lines) + "\n")
    return path


@pytest.fixture
def image(tmp_path):
    """An NVM image of format version 1. It was made by:

    tandem run stream:window=persistent,size=32KiB,writes=1,requests=3000 --policy none
        --set size.nvm=64KiB --set wear.interval=4 --set wear.region_lines=64 --save-nvm FILE
    """
    packed = Path(__file__).parent / "sim" / "nvm-v1.img.gz"
    path = tmp_path / "nvm.img"
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path
