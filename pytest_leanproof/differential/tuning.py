"""Settings of the interpreter that suit a search, for as long as one runs."""

import gc
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

# A search keeps many small lists and makes few cycles, so most collections find nothing.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000
# A thread whose answer has come must not wait long for one that is making inputs.
_SWITCH_SECONDS = 0.0005

_lock = threading.Lock()
_searches = 0
_undo = ExitStack()


@contextmanager
def tuned_interpreter() -> Iterator[None]:
    """The first thread to enter changes the settings, and the last to leave puts them back."""
    global _searches
    with _lock:
        _searches += 1
        if _searches == 1:
            _undo.callback(gc.set_threshold, *gc.get_threshold())
            _undo.callback(sys.setswitchinterval, sys.getswitchinterval())
            gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
            sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        with _lock:
            _searches -= 1
            if _searches == 0:
                _undo.close()
