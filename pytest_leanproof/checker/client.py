"""Loads a function's Lean files into the checker, and runs its model and claims."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pytest_leanproof.checker.loaded import Loaded, Note, Statement
from pytest_leanproof.checker.process import CheckerProcess, Garbled, Limits, Stopped
from pytest_leanproof.checker.toolchain import Toolchain
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.text import digest
from pytest_leanproof.store.cache import ResultCache
from pytest_leanproof.store.files import read_text
from pytest_leanproof.store.folder import Folder, Texts

CASE_SECONDS = 1.0
_CASE_MEGABYTES = 1024
_OWN = {"spec": "Spec", "model": "Model", "proofs": "Proofs"}

Module = tuple[str, ...]
# What Lean says that a text imports, by the text's digest.
Headers = dict[str, Any]


@dataclass(frozen=True)
class NoAnswer:
    """In place of a case's answer. `kind` is "panic", "exhausted", "crashed" or "skipped"."""

    kind: str
    reason: str = ""


@dataclass
class _Source:
    module: Module
    path: str
    text: str
    skip: list[int] = field(default_factory=list)
    probes: Sequence[tuple[int, int]] = ()


class Checker:
    """One process, started when first needed and again after it had to be stopped.

    With a `cache`, proofs that Lean has accepted are not checked again while no file changes.
    """

    def __init__(
        self, toolchain: Toolchain, limits: Limits, cache: ResultCache | None = None
    ) -> None:
        self.toolchain, self.limits, self._cache = toolchain, limits, cache
        self._identity = toolchain.identity()
        self._process: CheckerProcess | None = None
        self._closed = False
        self._reload: dict[str, Any] | None = None
        # The process is loading the model, and nobody has waited for that yet.
        self._is_loading = False
        # The last files, the process that holds them, and what it said of them.
        self._held: tuple[str, CheckerProcess, Any] | None = None

    def start(self) -> CheckerProcess:
        if self._process is None and not self._closed:
            self._process = CheckerProcess(self.toolchain)
        if self._closed or self._process is None:  # another thread may have closed it just now
            self.close()
            raise LeanProofError("the run was interrupted")
        return self._process

    def close(self) -> None:
        self._closed = True
        self._discard()

    def _discard(self) -> None:
        process, self._process, self._is_loading = self._process, None, False
        if process:
            process.close()

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def ask(self, request: dict[str, Any], limits: Limits | None = None) -> Any:
        """A request that has one answer."""
        limits = limits or Limits(60, self.limits.megabytes)
        # A survey relies on the imports of an earlier one, which a new process would not have.
        lines, stop = self._exchange(request, limits, again=request["op"] != "survey")
        if stop:
            raise LeanProofError(f"{stop}\nIf that happens again, run: leanproof setup") from stop
        with self._reading(lines[-1]):
            return json.loads(lines[-1][1:])

    def _exchange(
        self, request: dict[str, Any], limits: Limits, *, again: bool = True
    ) -> tuple[list[bytes], Stopped | None]:
        """The lines of the reply, and what cut it short. Only a second kill blames the request."""
        self._finish_loading()
        process = self.start() if request["op"] == "load" else self._resume()
        lines: list[bytes] = []
        try:
            process.send(request)
            lines.extend(process.replies(limits))
        except Stopped as stop:
            self._discard()
            if stop.killed and again:
                return self._exchange(request, limits, again=False)
            return lines, stop
        except Garbled:
            self._discard()
            raise
        return lines, None

    @contextmanager
    def _reading(self, reply: object) -> Iterator[None]:
        """After a reply of the wrong shape, the next one could belong to any request."""
        try:
            yield
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
            self._discard()
            raise Garbled(reply) from error

    def load(
        self,
        folder: Folder,
        texts: Texts,
        claims: Sequence[str],
        *,
        limits: Limits | None = None,
        probes: Sequence[tuple[str, int, int]] = (),
        partners: Mapping[str, Sequence[str]] | None = None,
    ) -> Loaded:
        """Guard, elaborate, audit and replay. A probe is a file's role, a line and a column."""
        self._reload = None
        sources: list[_Source] = []
        imported: dict[Path, str | None] = {}
        begun = {(*folder.parts, name) for name in _OWN.values()}
        numbers = {}
        headers = self._known_headers(folder)
        for role, name in _OWN.items():
            if (text := getattr(texts, role)) is not None:
                self._add_imports(folder, text, headers, sources, begun, imported)
                places = [(line, column) for file, line, column in probes if file == role]
                sources.append(_Source((*folder.parts, name), folder.file(role), text, [], places))
            numbers[role] = max(len(sources) - 1, 0)

        def request(count: int) -> dict[str, Any]:
            fields = {"namespace": folder.parts, "claims": claims, **numbers}
            fields["partners"] = [
                (c, [n.split(".") for n in names]) for c, names in (partners or {}).items()
            ]
            return {"op": "load", "sources": [vars(each) for each in sources[:count]], **fields}

        overruns: list[Note] = []
        key = digest(repr((request(len(sources)), limits or self.limits, self._identity)))
        entry, held, self._held = f"proofs of {folder.name}", self._held, None
        model, is_new = request(numbers["model"] + 1), False
        if held and held[:2] == (key, self._process):
            reply = held[2]
        elif self._cache and (reply := self._cache.get(entry, key)):
            self._begin_loading(model)
        else:
            reply, is_new = self._elaborate(request(len(sources)), sources, limits, overruns), True
        with self._reading(reply):
            loaded = _loaded(reply, sources, overruns, imported)
        if self._cache and is_new and texts.proofs is not None and not loaded.notes:
            self._cache.put(entry, key, {}, reply)
            used = {each: headers[each] for each in (digest(each.text) for each in sources)}
            self._cache.put(*self._headers_entry(folder), {}, used)
        self._reload = model
        if self._process and not overruns:
            self._held = key, self._process, reply
        return loaded

    def _headers_entry(self, folder: Folder) -> tuple[str, str]:
        return f"imports of {folder.name}", f"{self._identity} {self.limits}"

    def _known_headers(self, folder: Folder) -> Headers:
        """With these, unchanged files are found in the cache before Lean has started up."""
        return (self._cache and self._cache.get(*self._headers_entry(folder))) or {}

    def _add_imports(
        self,
        folder: Folder,
        text: str,
        headers: Headers,
        sources: list[_Source],
        begun: set[Module],
        imported: dict[Path, str | None],
    ) -> None:
        """What cannot be added here, the guard refuses at its `import` line."""
        if (key := digest(text)) not in headers:
            headers[key] = self.ask({"op": "imports", "text": text})
        reply = headers[key]
        with self._reading(reply):
            modules = [tuple(each) for each in reply if each and all(map(str.isidentifier, each))]
        for module in modules:
            if module not in begun:
                begun.add(module)
                path = folder.proofs.joinpath(*module).with_suffix(".lean")
                imported[path] = shared = read_text(path)
                if shared is not None:
                    self._add_imports(folder, shared, headers, sources, begun, imported)
                    sources.append(_Source(module, folder.shown(path), shared))

    def _elaborate(
        self,
        request: dict[str, Any],
        sources: list[_Source],
        limits: Limits | None,
        overruns: list[Note],
    ) -> Any:
        """The reply. A command that has to be stopped is noted, and left out of the next try."""
        while True:
            lines, stop = self._exchange(request, limits or self.limits)
            with self._reading(lines[-1:]):
                last = json.loads(lines[-1][1:]) if lines else None
                if stop is None:
                    return last
                if last is None or last[1] in sources[last[0]].skip:
                    raise LeanProofError(
                        f"Lean could not finish checking the files: {stop}"
                    ) from stop
                source, first_line = sources[last[0]], last[1]
            source.skip.append(first_line)
            overruns.append(Note("unproved", source.path, first_line, f"Lean gave up here: {stop}"))

    def _resume(self) -> CheckerProcess:
        """The process, holding the last model even if it had to be restarted."""
        if self._process is None and self._reload:
            self._load_model(self._reload)
        return self.start()

    def _begin_loading(self, model: dict[str, Any]) -> None:
        """The search can start meanwhile. If this fails, `_resume` tries again and says why."""
        self._finish_loading()
        try:
            self.start().send(model)
            self._is_loading = True
        except (Stopped, Garbled):
            self._discard()

    def _finish_loading(self) -> None:
        if self._is_loading:
            self._is_loading = False
            try:
                list(self.start().replies(self.limits))
            except (Stopped, Garbled):
                self._discard()

    def _load_model(self, request: dict[str, Any]) -> None:
        if stop := self._exchange(request, self.limits)[1]:
            raise LeanProofError(f"Lean could not load the model again: {stop}") from stop

    def run(self, cases: Sequence[Any]) -> list[Any]:
        """The model's outcome for each list of arguments."""
        return self._each({"op": "run"}, cases)

    def evaluate(self, claim: str, cases: Sequence[Any]) -> list[Any]:
        """See `Function.evaluate` in Checker/Run.lean."""
        return self._each({"op": "evaluate", "claim": claim}, cases)

    def confirm(self, claim: str | None, cases: Sequence[Any]) -> list[Any]:
        """The kernel's value for each pair of inputs and expected value; None where it is stuck."""
        return self._each({"op": "confirm", "claim": claim}, cases)

    def _each(self, request: dict[str, Any], cases: Sequence[Any]) -> list[Any]:
        """An answer for each case. Those after one that stops the process are skipped."""
        if not cases:
            return []
        limits = Limits(CASE_SECONDS, min(_CASE_MEGABYTES, self.limits.megabytes))
        lines, stop = self._exchange({**request, "cases": cases}, limits)
        with self._reading(lines[:3]):
            given = [line[1:] for line in lines if line.startswith(b"=")]
            answers = [
                NoAnswer("panic", answer["panic"].strip()) if type(answer) is dict else answer
                for answer in json.loads(b"[" + b",".join(given) + b"]")
            ]
            missing = len(cases) - len(answers)
            if len(answers) != len(given) or missing < 0 or (missing and not stop):
                raise ValueError("not one answer for each case")
            if request["op"] != "confirm" and not all(map(_is_tagged, answers)):
                raise ValueError("neither an outcome nor an evaluation")
        failure = (
            [NoAnswer("exhausted" if stop.exhausted else "crashed", str(stop))] if stop else []
        )
        return (answers + failure + [NoAnswer("skipped")] * len(cases))[: len(cases)]


def _is_tagged(answer: Any) -> bool:
    if type(answer) is list:
        return len(answer) == 2 and type(answer[0]) is int
    return type(answer) is NoAnswer


def _loaded(
    reply: Any, sources: list[_Source], overruns: list[Note], imported: dict[Path, str | None]
) -> Loaded:
    notes = [
        Note(n["status"], sources[n["file"]].path, n["line"], _brief(n["message"]))
        for n in reply["notes"]
    ]
    return Loaded(
        notes=(*overruns, *notes),
        signature=reply["signature"],
        signature_error=reply["signatureError"],
        model_error=reply["modelError"],
        model_meaning=digest(reply["model"]),
        declared=reply["declared"],
        statements={n: Statement.from_reply(each) for n, each in reply["claims"].items()},
        places={n: (sources[file].path, line) for n, (file, line) in reply["lines"].items()},
        literals=tuple(reply["literals"]),
        imported=imported,
    )


def _brief(message: str) -> str:
    """`grind` follows its open goal with pages of its inner state."""
    return message.partition("\n[grind] ")[0]
