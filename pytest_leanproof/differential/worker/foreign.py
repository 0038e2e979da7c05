"""A function whose real side is a command that answers one line of JSON with another."""

import functools
import inspect
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pytest_leanproof.differential.outcomes import exception_class
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import Mismatch, OutsideDomain, PyType, Wire
from pytest_leanproof.differential.types.containers import DictType, ListType, TupleType
from pytest_leanproof.differential.types.narrowed import Alias
from pytest_leanproof.differential.types.records import EnumType, RecordType
from pytest_leanproof.differential.types.scalars import BytesType, FloatType
from pytest_leanproof.differential.types.unions import OptionType, SumType
from pytest_leanproof.differential.worker.conditions import names_given
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.foreign import source_texts
from pytest_leanproof.source.text import digest

_BUILD_SECONDS = 600
_LONGEST_LINE = 1 << 26
_NOT_FINITE = {"NaN": math.nan, "Infinity": math.inf, "-Infinity": -math.inf}


class CommandEnded(BaseException):
    """Not an Exception, since it is no outcome that a model could have."""

    def __repr__(self) -> str:
        return f"nothing, but its command ended: {self}"


def as_json(kind: PyType, wire: Wire) -> Any:
    """A value as a program in another language would expect it."""
    if isinstance(kind, Alias):
        return as_json(kind.base, wire)
    if isinstance(kind, FloatType):
        return number if math.isfinite(number := kind.decode(wire)) else json.dumps(number)
    if isinstance(kind, EnumType):
        return kind.names[wire[0]]
    if not isinstance(kind, OptionType | SumType | RecordType | ListType | TupleType):
        return wire
    parts = [as_json(*part) for part in kind.parts(wire)]
    if isinstance(kind, OptionType | SumType):
        return parts[0] if parts else None
    if isinstance(kind, RecordType):
        return dict(zip(kind.fields, parts, strict=True))
    return dict(parts) if _is_object(kind) else parts


def _is_object(kind: PyType) -> bool:
    return isinstance(kind, DictType) and kind.key.shape() == "String"


def from_json(kind: PyType, value: Any) -> Wire:
    """The reverse of `as_json`. Raises Mismatch."""
    if isinstance(kind, Alias):
        return from_json(kind.base, value)
    if isinstance(kind, OptionType):
        return None if value is None else [from_json(kind.item, value)]
    if isinstance(kind, SumType):
        for tag, side in enumerate(kind.sides):
            with suppress(Mismatch):
                return [tag, from_json(side, value)]
    elif isinstance(kind, FloatType):
        return kind.encode(_NOT_FINITE.get(value, value) if isinstance(value, str) else value)
    elif isinstance(kind, EnumType):
        if value in kind.names:
            return [kind.names.index(value)]
    elif isinstance(kind, BytesType):
        if isinstance(value, list) and all(type(e) is int and 0 <= e < 256 for e in value):
            return value
    elif isinstance(kind, RecordType):
        if isinstance(value, dict) and value.keys() <= set(kind.fields):
            return [0, *map(from_json, kind.items, map(value.get, kind.fields))]
    elif isinstance(kind, TupleType):
        if isinstance(value, list) and len(value) == len(kind.items):
            return kind.assemble(None, list(map(from_json, kind.items, value)))
    elif isinstance(kind, ListType):
        if isinstance(value, dict if _is_object(kind) else list):
            items = map(list, value.items()) if isinstance(value, dict) else value
            return [from_json(kind.item, item) for item in items]
    else:
        return kind.encode(value)
    raise Mismatch(value, f"JSON for {kind.python()}")


def _lift_memory_limit() -> None:
    """The worker's own limit is on address space, of which a runtime may reserve gigabytes."""
    import resource

    _, hard = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (hard, hard))


class _Command:
    """Started when first asked, and again after a call that did not finish."""

    def __init__(self, arguments: list[str], folder: Path) -> None:
        self.arguments, self.folder = arguments, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - it lasts as long as the worker

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            self._errors.seek(0)
            self._errors.truncate()
            self._process = subprocess.Popen(
                self.arguments,
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._errors,
                preexec_fn=_lift_memory_limit if sys.platform == "linux" else None,
            )
        return self._process

    def stop(self) -> None:
        """After a call that went wrong, since a later one must not get its answer."""
        if process := self._process:
            self._process = None
            process.kill()
            process.wait()

    def ask(self, request: object) -> bytes:
        process, line = self.start(), b""
        assert process.stdin
        assert process.stdout
        try:
            with suppress(BrokenPipeError):
                process.stdin.write(
                    json.dumps(request, ensure_ascii=False).translate(_ONE_LINE).encode() + b"\n"
                )
                process.stdin.flush()
            line = process.stdout.readline(_LONGEST_LINE)
        finally:
            if not line.endswith(b"\n"):
                self.stop()
        if self._process is None:
            self._errors.seek(max(self._errors.seek(0, os.SEEK_END) - 600, 0))
            raise CommandEnded(self._errors.read().decode(errors="replace").strip() or "no message")
        return line


# Some readers of lines split at these too.
_ONE_LINE = {point: f"\\u{point:04x}" for point in (0x85, 0x2028, 0x2029)}


def _built(options: Mapping[str, Any], root: Path, scratch: str) -> list[str]:
    """The command, after its build. `{build}` in either is a folder that lasts for this run."""
    build = names_given("build", options.get("build") or ())
    texts = source_texts(root, names_given("sources", options["sources"]))
    folder = Path(scratch, f"build-{digest(repr((build, texts)))}")
    done = folder.with_suffix(".done")
    if build and not done.exists():
        folder.mkdir(exist_ok=True)
        finished = subprocess.run(
            [each.replace("{build}", str(folder)) for each in build],
            cwd=root,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_BUILD_SECONDS,
            check=False,
        )
        if finished.returncode:
            said = finished.stdout.decode(errors="replace").strip()[-2000:]
            raise LeanProofError(f"its build failed: {' '.join(build)}\n{said}")
        done.touch()
    return [
        each.replace("{build}", str(folder)) for each in names_given("command", options["command"])
    ]


def through_command(
    stub: Callable[..., Any],
    signature: Signature,
    options: Mapping[str, Any],
    root: Path,
    scratch: str,
) -> Callable[..., Any]:
    """What takes the place of the Python function, whose body is never run."""
    try:
        command = _Command(_built(options, root, scratch), root)
        command.start()
    except (OSError, subprocess.TimeoutExpired) as error:
        raise LeanProofError(
            f"its command cannot run: {error}\nInstall the program. command= and build= are lists "
            "of arguments, run with no shell in pytest's root folder."
        ) from error
    python = signature.arguments.as_python()
    defaults = {n: p.default for n, p in inspect.signature(stub).parameters.items()}

    @functools.wraps(stub)
    def call(*args: Any, **kwargs: Any) -> Any:
        given = defaults | python.bind(*args, **kwargs).arguments
        named = {
            each.name: as_json(each.type, each.type.encode(given[each.name]))
            for each in signature.parameters
        }
        line = command.ask({"function": stub.__name__, "arguments": named})
        answer = None
        with suppress(ValueError):
            answer = json.loads(line)
        match answer:
            case {"error": str(name), **rest} if "ok" not in rest and name.isidentifier():
                kind = exception_class(name, stub.__globals__)
                raise kind.__new__(kind)  # its constructor may want arguments
            case {"ok": result}:
                try:
                    return signature.returns.decode(from_json(signature.returns, result))
                except OutsideDomain as error:
                    raise Mismatch(result, f"a {signature.returns.python()}") from error
        command.stop()
        raise Mismatch(line.decode(errors="replace").strip(), '{"ok": ...} or {"error": "Name"}')

    return call
