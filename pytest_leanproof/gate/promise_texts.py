"""The words for a changed promise. They come from the real files, since a pin's could be forged."""

import ast
import copy
import difflib
import re
from contextlib import suppress

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.source.claims import BadClaim, Declaration, DeclaredClaim, read_claim
from pytest_leanproof.source.index import Index
from pytest_leanproof.source.module import Definition, own_scope, parse
from pytest_leanproof.store.baseline import Baseline
from pytest_leanproof.store.files import read_text
from pytest_leanproof.store.folder import Folder
from pytest_leanproof.store.pin import Approval

UNREADABLE_BASE = "cannot be compared: its pin in the base is damaged, or of a newer format"
_IMPORT = re.compile(r"^\s*import\s+(\S+)", re.MULTILINE)
_CONCESSIONS = {
    "known_bug": "it is now a known bug",
    "bounded": "it is now only bounded, and not proved",
    "assuming": "it now has an assumption",
    "raises": "it now allows exceptions",
}


def described(claim: DeclaredClaim) -> str:
    unchecked = claim.arguments.get("unchecked")
    return claim.text() + (f"; unchecked: {ast.unparse(unchecked)}" if unchecked else "")


def difference(claim: DeclaredClaim, before: Approval, now: Approval) -> str:
    found = [
        words
        for option, words in _CONCESSIONS.items()
        if option in claim.arguments and f"{option}: " not in before.claim
    ]
    if now.meaning != before.meaning:
        found.append("its Lean statement means something else")
    if now.python != before.python and not found:
        found.append("its words, its options, what they use, or the input types have changed")
    return "; ".join(found)


def _diff(old: str, new: str, title: str) -> str:
    lines = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm=""))[3:]
    return "\n".join([f"@@ {title}", *lines]) if lines else ""


def python_diff(
    base: Baseline, index: Index, declaration: Declaration, claim: DeclaredClaim, before: Approval
) -> str:
    """Of the claim's decorator and the signature. Only the pin remembers a moved function's."""
    old, qualname = None, ".".join(filter(None, [declaration.qualname, claim.method]))
    with suppress(SyntaxError, ValueError, RecursionError):
        tree = parse(base.source(declaration.path), declaration.path)
        old = _heading(_definition(tree, qualname), claim.name)
    new = _heading(_definition(declaration.module(index).tree, qualname), claim.name)
    if old is None or new is None:
        old, new = before.claim, described(claim)
    return _diff(old, new, "in Python")


def _definition(tree: ast.Module, qualname: str) -> Definition | None:
    found, body = None, tree.body
    for name in qualname.split("."):
        named = [n for n in own_scope(body) if isinstance(n, Definition) and n.name == name]
        if not named:
            return None
        found = named[-1]
        body = found.body
    return found


def _heading(node: Definition | None, claim: str) -> str | None:
    for decorator in node.decorator_list if node else ():
        with suppress(BadClaim):
            if node and read_claim(decorator).name == claim:
                bare = copy.copy(node)
                bare.decorator_list, bare.body = [decorator], [ast.Pass()]
                return ast.unparse(bare).rpartition("\n")[0]
    return None


def lean_diff(base: Baseline, was: str, folder: Folder, spec: str) -> str:
    """Of Spec.lean and the files that it imports."""
    diffs = [_diff(base.spec(was) if was in base.folders else "", spec, folder.file("spec"))]
    pending, seen = _IMPORT.findall(spec), {"LeanProof"}
    while pending:
        module = pending.pop()
        parts = [part.strip("«»") for part in module.split(".")]
        if module not in seen and all(part.isidentifier() for part in parts):
            seen.add(module)
            path = folder.proofs.joinpath(*parts).with_suffix(".lean")
            with suppress(LeanProofError):  # the gate reports a file that cannot be read
                text = read_text(path) or ""
                diffs.append(_diff(base.lean_module(parts), text, folder.shown(path)))
                pending += _IMPORT.findall(text)
    return "\n".join(filter(None, diffs))
