"""Take the README's picture: the top of the report that `make run` writes."""

import tempfile

import browser
from tandem import api
from tandem.lib import paths


def main() -> None:
    """Run the demo, and photograph its report."""
    trace = paths.ROOT / "sim" / "traces" / "sort.trace.gz"
    result = api.run(trace, ["none", "queue", "adaptive", "all-dram"], cycles=3_000_000)
    picture = paths.ROOT / "docs" / "report.png"
    with tempfile.TemporaryDirectory() as folder:
        browser.visit(result.save(folder), f"--screenshot={picture}", "--window-size=1360,1065")
    print(f"Saved {picture}")


if __name__ == "__main__":
    main()
