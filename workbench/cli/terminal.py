"""Warnings and a progress bar on standard error."""

import argparse
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from algorithms.core import Run
from workbench.state.flags import as_flag


@contextmanager
def watched(options: argparse.Namespace, label: str) -> Iterator[Run]:
    """A run for one stage of a command. On a terminal it gets a bar, once it has taken a moment."""
    if not sys.stderr.isatty():
        yield _run(options, print)
        return
    from tqdm import tqdm

    run = _run(options, tqdm.write)
    layout = "{desc} {percentage:3.0f}%|{bar:30}| {elapsed}, {remaining} left"
    finished = threading.Event()
    with tqdm(total=1.0, leave=False, delay=0.3, miniters=0, smoothing=0, bar_format=layout) as bar:

        def follow() -> None:
            while not finished.wait(0.1):
                bar.set_description_str(", ".join(dict.fromkeys(filter(None, [label, run.stage]))), refresh=False)
                bar.update(min(run.fraction, 0.999) - bar.n)

        follower = threading.Thread(target=follow, daemon=True)
        follower.start()
        try:
            yield run
        finally:
            finished.set()
            follower.join()


def _run(options: argparse.Namespace, write: Callable[..., object]) -> Run:
    return Run(
        seed=getattr(options, "seed", 1),
        jobs=getattr(options, "jobs", None),
        on_warning=lambda warning: write(f"warning: {warning}", file=sys.stderr),
        phrasing=as_flag,
    )
