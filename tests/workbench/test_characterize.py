"""`tandem characterize`."""

import json

import pytest

from tandem.cli.characterize import characterize
from tandem.run import loaded_latency


def test_more_open_requests_buy_bandwidth_with_latency(monkeypatch, capsys, tmp_path):
    monkeypatch.setattr(loaded_latency, "DEPTHS", (1, 16))
    monkeypatch.setattr(loaded_latency, "PATTERNS", {"random reads": None})
    characterize(["stt-mram"], out=tmp_path)
    idle, loaded = json.loads((tmp_path / "characterize.json").read_text())["points"]
    assert idle["gb_per_s"] * idle["latency_ns"] == pytest.approx(64, rel=0.1)
    assert loaded["gb_per_s"] > 8 * idle["gb_per_s"] and loaded["latency_ns"] > idle["latency_ns"]
    assert "stt-mram, random reads" in capsys.readouterr().out
    assert "random reads" in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_optane_is_within_a_tenth_of_wus_measurements(tandem, tmp_path):
    points = tandem.json("characterize", "optane", "--out", tmp_path)["points"]

    def curve(pattern, key):
        return [each[key] for each in points if each["pattern"] == pattern]

    assert curve("random reads", "latency_ns")[0] == pytest.approx(300, rel=0.1)
    assert max(curve("sequential reads", "gb_per_s")) == pytest.approx(6.6, rel=0.1)
    assert max(curve("sequential writes", "gb_per_s")) == pytest.approx(2.3, rel=0.1)
    for each in points:  # Little's law ties the two axes together
        if "%" not in each["pattern"]:
            size = 256 if "256" in each["pattern"] else 64
            assert each["gb_per_s"] * each["latency_ns"] / size <= each["outstanding"]
    assert "random writes of 256 B" in (tmp_path / "report.html").read_text()
