"""Runs the commands of the README and the manual as they are written, page by page."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from marks import slow_but_for
from tandem.lib import paths

PAGES = {
    str(page.relative_to(paths.ROOT)): page
    for page in [*paths.ROOT.glob("*.md"), *paths.ROOT.glob("docs/*.md")]
}
ELSEWHERE = {"docs/tutorial.md"}  # tests/firmware/test_tutorial.py
SERIAL_PORT = r"/dev/(?:pts/3|ttyUSB0)"

# Slurm's two commands, for a cluster that is this machine.
SBATCH = '#!/bin/sh\nsetsid sh -c "$(cat "$1")" >/dev/null 2>&1 &\necho "Submitted batch job $!"\n'
SCANCEL = '#!/bin/sh\nkill -TERM "-$1" || true\n'


def blocks(page):
    return re.findall(r"(?ms)^```(\w*)\n(.*?)^```", PAGES[page].read_text())


RUNNABLE = sorted(
    page
    for page in PAGES.keys() - ELSEWHERE
    if {"sh", "python"} & {kind for kind, _ in blocks(page)}
)


def test_every_make_target_that_is_named_exists():
    known = re.findall(r"(?m)^([a-z-]+):", (paths.ROOT / "Makefile").read_text())
    text = "\n".join(each.read_text() for each in PAGES.values())
    assert (
        {"run", "bitstream"}
        <= set(re.findall(r"(?m)(?:^|`)make ([a-z-]+)(?=`| +[#A-Z]|$)", text))
        <= set(known)
    )


def test_every_link_leads_somewhere():
    for page in PAGES.values():
        for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                slugs = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                assert anchor in slugs, f"{page.name}: {name}#{anchor}"


def a_checkout(folder, whole):
    if whole:
        subprocess.run(["git", "clone", "--quiet", paths.ROOT, folder], check=True)
    else:
        for name in ("sim/traces", "firmware/examples"):
            shutil.copytree(paths.ROOT / name, folder / name)
    (folder / ".venv").symlink_to(sys.prefix)
    shutil.copy(paths.FIRMWARE / "examples" / "mine.c", folder)
    (folder / "bin").mkdir()
    for name, script in (("sbatch", SBATCH), ("scancel", SCANCEL)):
        (folder / "bin" / name).write_text(script)
        (folder / "bin" / name).chmod(0o755)
    return {"PATH": f"{folder}/bin:{sys.prefix}/bin:{os.environ['PATH']}"}


@pytest.mark.parametrize("page", slow_but_for(["README.md"], RUNNABLE))
def test_a_pages_commands_work(page, family, tmp_path):
    """Those of make are targets already. A board is the simulated SoC."""
    folder = tmp_path / "checkout"
    variables = a_checkout(folder, whole=page == "docs/install.md")
    for kind, text in blocks(page):
        if kind == "toml":
            (folder / re.match(r"# (\S+\.toml)\n", text)[1]).write_text(text)
        if kind not in ("sh", "python"):
            continue
        script = re.sub(r"(?m)^make .*", "", text)
        script = script.replace(
            '"ib0"', '"lo", scheduler_options={"dashboard_address": "127.0.0.1:0"}'
        )
        script = script.replace("jobs=16", "jobs=1")
        if re.search(SERIAL_PORT, script):
            soc = family.start(sys.executable, "-m", "tandem_fpga.simulation")
            script = re.sub(
                SERIAL_PORT, f"{soc.stdout.readline().split()[-1]} --timeout 60", script
            )
        command = ["bash", "-ec", script] if kind == "sh" else [sys.executable, "-c", script]
        running = family.start(*command, cwd=folder, **variables)
        complaints = running.communicate()[1]
        assert running.returncode == 0, f"{text}\n{complaints}"
        family.kill_all()
