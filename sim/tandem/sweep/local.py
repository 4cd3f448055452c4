"""Runs a sweep's points on this machine's cores."""

import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed

from tandem.sweep import worker
from tandem.sweep.grid import Point


def run(points: Sequence[Point], cores: int) -> Generator[tuple[Point, worker.Answer], None, None]:
    """Each point as it finishes. Closing the generator ends the others."""
    stop, each = threading.Event(), max(cores // len(points), 1)
    pool = ThreadPoolExecutor(cores)
    try:
        futures = {pool.submit(worker.run, point, each, stop.is_set): point for point in points}
        for future in as_completed(futures):
            yield futures.pop(future), future.result()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
