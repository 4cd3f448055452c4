import subprocess
import sys

import pytest


class Soc:
    """`make soc-sim`, and `tandem board` on its port."""

    def __init__(self, tandem, options):
        options = ("--nvm-size", "2MiB", *options)  # every boot wipes it
        command = [sys.executable, "-m", "tandem_fpga.simulation", *map(str, options)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.port = self.process.stdout.readline().split()[-1]
        self._tandem = tandem
        # A busy host may starve the simulation for a while.
        self._board = ("board", "--port", self.port, "--timeout", 30)

    def board(self, *arguments, **options):
        return self._tandem(*self._board, *arguments, **options)

    def console(self, *commands, **options):
        return self.board(*(word for each in commands for word in ("-c", each)), **options)

    def json(self, *arguments, **options):
        return self._tandem.json(*self._board, *arguments, **options)

    def runs(self, *arguments, **options):
        return {run["policy"]: run for run in self.json(*arguments, **options)["runs"]}

    def cut_power(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def power_on(tandem):
    """Starts simulated SoCs, which last as long as the test."""
    started = []

    def start(*options):
        started.append(Soc(tandem, options))
        return started[-1]

    yield start
    for soc in started:
        if soc.process.returncode is None:
            soc.cut_power()


@pytest.fixture
def soc(power_on):
    return power_on()
