"""Progress on standard error, so that it never mixes with what a command prints."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(*, logged: bool) -> Iterator[Callable[[str], None]]:
    """On a terminal, one line with a spinner. Elsewhere a line for each step, if `logged`."""
    if not sys.stderr.isatty():
        yield lambda text: print(text, file=sys.stderr, flush=True) if logged else None
        return
    from rich.console import Console
    from rich.live import Live
    from rich.spinner import Spinner
    from rich.text import Text

    spinner = Spinner("dots")
    with Live(spinner, console=Console(stderr=True), transient=True, redirect_stdout=False):
        yield lambda text: spinner.update(text=Text(text))
