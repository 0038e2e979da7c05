"""Stops a function from acting on generated inputs. It guards against accidents, not attacks."""

import os
import socket
import sys
from collections.abc import Collection
from contextlib import suppress
from typing import Any

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each audit event: the positions of its paths, each with that of its `dir_fd`.
_WRITES: dict[str, tuple[tuple[int, int | None], ...]] = {
    "os.chflags": ((0, None),),
    "os.chmod": ((0, 2),),
    "os.chown": ((0, 3),),
    "os.link": ((0, 2), (1, 3)),
    "os.mkdir": ((0, 2),),
    "os.mkfifo": ((0, None),),
    "os.mknod": ((0, None),),
    "os.remove": ((0, 1),),
    "os.removexattr": ((0, None),),
    "os.rename": ((0, 2), (1, 3)),
    "os.rmdir": ((0, 1),),
    "os.setxattr": ((0, None),),
    "os.symlink": ((1, 2),),
    "os.truncate": ((0, None),),
    "os.utime": ((0, 3),),
    "shutil.rmtree": ((0, 1),),
}
_PROCESSES = {
    *("os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg", "os.posix_spawn", "os.spawn"),
    *("os.startfile", "os.system", "subprocess.Popen", "_posixsubprocess.fork_exec"),
    "_winapi.CreateProcess",
}
_NETWORK = {
    *("socket.bind", "socket.connect", "socket.getaddrinfo", "socket.gethostbyaddr"),
    *("socket.gethostbyname", "socket.getnameinfo", "socket.sendmsg", "socket.sendto"),
}
_UNAUDITED = (("os", "mkfifo"), ("os", "mknod"), ("_posixsubprocess", "fork_exec"))


class Blocked(BaseException):
    """Not an Exception, so that few handlers swallow it. `Sandbox.attempt` is set even then."""


class Sandbox:
    def __init__(self, scratch: str, allowed: Collection[str]) -> None:
        self.scratch, self.allowed = os.path.realpath(scratch) + os.sep, allowed
        # The effect and its description, for the last one that was stopped.
        self.attempt: tuple[str, str] | None = None
        sys.dont_write_bytecode = True
        sys.addaudithook(self._audit)
        for module, name in _UNAUDITED:
            with suppress(ImportError, AttributeError):
                self._announce(__import__(module), name)

    def _announce(self, module: Any, name: str) -> None:
        original = getattr(module, name)

        def announced(*args: Any, **kwargs: Any) -> Any:
            self._audit(f"{module.__name__}.{name}", (*args, *kwargs.values()))
            return original(*args, **kwargs)

        setattr(module, name, announced)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            if arguments[2] & _WRITE_FLAGS and not isinstance(arguments[0], int):
                self._write(arguments[0], None)
        elif event in _WRITES:
            for path, base in _WRITES[event]:
                self._write(arguments[path], None if base is None else arguments[base])
        elif event == "sqlite3.connect":
            name = os.fsdecode(arguments[0])
            if name and not any(mark in name for mark in (":memory:", "mode=memory", "mode=ro")):
                self._write(name.removeprefix("file:"), None)
        elif event in _PROCESSES:
            self._require("process", f"start or signal a process ({event})")
        elif event in _NETWORK:
            self._require("network", f"use the network ({event})")
        # asyncio wakes its loop through a pair of local sockets.
        elif event == "socket.__new__" and arguments[1] != getattr(socket, "AF_UNIX", None):
            self._require("network", "open a socket")

    def _write(self, path: Any, base: int | None) -> None:
        name = f"/proc/self/fd/{path}" if isinstance(path, int) else os.fsdecode(path)
        if base is not None and base >= 0:
            name = os.path.join(f"/proc/self/fd/{base}", name)
        with suppress(ValueError):  # a NUL, which the operation itself will refuse
            name = os.path.realpath(name)
        if name != os.devnull and not (name + os.sep).startswith(self.scratch):
            self._require("write", f"write to {name!r}")

    def _require(self, effect: str, description: str) -> None:
        if effect not in self.allowed:
            self.attempt = effect, description
            raise Blocked(description)
