"""`leanproof strength`."""

import argparse
import functools
import sys

from pytest_leanproof.cli.progress import progress
from pytest_leanproof.cli.workspace import Workspace
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.gate.strength import list_mutants, try_mutant
from pytest_leanproof.report.strength import shares_text, strength_json, survivors_text


def strength(workspace: Workspace, options: argparse.Namespace) -> int:
    gate, measured = workspace.gate, {}
    chosen = workspace.chosen(options.name)
    if not chosen:
        raise LeanProofError("no function has @proves")
    for number, declaration in enumerate(chosen, 1):
        try:
            with progress(logged=options.json) as say:
                say(f"[{number}/{len(chosen)}] {declaration.name}")
                attempt = functools.partial(try_mutant, gate, declaration)
                results = list(gate.pool.map(attempt, list_mutants(gate, declaration)))
        except LeanProofError as error:
            print(f"{declaration.name}: {error}", file=sys.stderr)
            continue
        measured[declaration.name] = results
        if not options.json:
            print(
                shares_text(declaration.name, results),
                survivors_text(results),
                sep="\n",
                flush=True,
            )
    if options.json:
        print(strength_json(measured))
    elif len(measured) > 1:
        print(shares_text("\nIn all", [each for results in measured.values() for each in results]))
    return int(len(measured) < len(chosen))
