"""What all of a user's TOML files have in common."""

import pytest

from tandem.config.tomlfile import TomlFile
from tandem.lib.errors import TandemError

NESTINGS = {
    "dotted key": lambda n: "a." * n + "b = 1",
    "quoted key": lambda n: '"a.\\"" . \'b\' . ' * (n // 2) + "c = 1",
    "table": lambda n: "[" + "a." * n + "b]",
    "array": lambda n: "a = " + "[" * n + "]" * n,
    "inline table": lambda n: "a = " + "{a=" * n + "1" + "}" * n,
    "dotted inline tables": lambda n: "a = " + "{a.a.a.a.a=" * (n // 5) + "1" + "}" * (n // 5),
}


def load(folder, text, encoding="utf-8"):
    (folder / "f.toml").write_bytes(text.encode(encoding))
    return TomlFile(folder / "f.toml", "a file", 1).values


@pytest.mark.parametrize("nesting", NESTINGS)
def test_deep_nesting_is_refused(tmp_path, nesting):
    assert load(tmp_path, f"version = 1\n{NESTINGS[nesting](20)}")
    for depth in (40, 1500):
        with pytest.raises(TandemError, match=r"f.toml(:2)?: .* nested at most 32 deep"):
            load(tmp_path, f"version = 1\n{NESTINGS[nesting](depth)}")


def test_many_dots_are_no_nesting(tmp_path):
    text = f"version = 1 # {'.' * 80}\nshares = {[0.5] * 80}"
    assert load(tmp_path, text) == {"shares": [0.5] * 80}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_gives_the_encoding(tmp_path, encoding):
    assert load(tmp_path, '\ufeffversion = 1\r\nname = "µs"\r\n', encoding) == {"name": "µs"}
