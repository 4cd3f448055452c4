"""The whole core: data under stalls and swaps, which also covers `commit` and `fabric`."""

import pytest

from builds import BASE, BUILDS, on
from harness import run_on_core
from marks import slow_but_for


@on(*BUILDS)
def test_data(build, tmp_path):
    run_on_core("top.data_cases", BUILDS[build], tmp_path)


@pytest.mark.slow
def test_full_queues(tmp_path):
    deep = {"Outstanding": 64, "ScheduleWindow": 64, "NvmBanks": 64, "MediaPending": 32}
    deep |= {"NumPorts": 2, "DataWidth": 32, "PageBytes": 2048, "CacheEntries": 256}
    run_on_core("top.depth_cases", BASE | deep, tmp_path)


ABSENT = ["HasSwap", "HasWear Spares", "HasQos", "HasSwap HasWear Spares HasQos"]
ABSENT += ["HasMirrors HasLending"]


@pytest.mark.slow
@pytest.mark.parametrize("absent", slow_but_for(ABSENT[-1:], ABSENT, pytest.mark.variant))
def test_a_build_without_features(absent, tmp_path):
    parameters = BASE | {"NumPorts": 2, "DataWidth": 64, "HasSwap": 1, "HasWear": 1, "HasQos": 1}
    for cases in ("top.feature_cases", "mover.empty_cases"):
        run_on_core(cases, parameters | dict.fromkeys(absent.split(), 0), tmp_path)


@pytest.mark.variant
def test_a_build_that_always_formats(tmp_path):
    features = {"HasSwap": 1, "HasWear": 1, "HasQos": 1, "AutoFormat": 2}
    run_on_core("top.feature_cases", BASE | {"NumPorts": 2, "DataWidth": 64} | features, tmp_path)


@pytest.mark.slow
def test_a_build_for_new_devices(tmp_path):
    features = {"HasSwap": 0, "HasWear": 1, "HasQos": 0, "NewNvm": 1}
    run_on_core("top.feature_cases", BASE | {"NumPorts": 1, "DataWidth": 64} | features, tmp_path)
