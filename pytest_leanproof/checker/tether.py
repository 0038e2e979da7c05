"""Runs a command, and ends it with all that it has started once standard input closes.

That happens when the caller dies, however it dies. Lake would go on compiling for minutes.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path


def tethered(*command: str | Path) -> list[str | Path]:
    """The command line. Give it a pipe for its input, and hold that open."""
    return [sys.executable, "-I", "-S", __file__, *command]


def _run(command: list[str]) -> int:
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)

    def end(*_: object) -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True)
        else:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)

    threading.Thread(target=lambda: end(os.read(0, 1)), daemon=True).start()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGTERM), end)
    status = process.wait()
    end()  # if only the command was killed, its children are still at work
    return int(status != 0)


if __name__ == "__main__":
    sys.exit(_run(sys.argv[1:]))
