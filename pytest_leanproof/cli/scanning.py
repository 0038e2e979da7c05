"""`leanproof scan`."""

import argparse
import gc
import os
import sys
from pathlib import Path

from pytest_leanproof.cli.progress import progress
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.scan import ranking
from pytest_leanproof.scan.showing import adapters_module, scan_json, scan_text


def scan(options: argparse.Namespace) -> int:
    if not options.propose and (options.agent or options.model or options.dollars):
        raise LeanProofError("a scan uses the agent only with --propose")
    gc.disable()  # the syntax trees all stay, and collections would double the time
    with progress(logged=False) as show:
        found = ranking.scan(Path(os.path.abspath(options.path)), options.top or None, show)
    gc.freeze()
    gc.enable()
    for path in sorted(found.sources.unreadable):
        print(f"leanproof: left out {path}, which this Python cannot parse", file=sys.stderr)
    code = 0
    if options.propose:
        from pytest_leanproof.cli.opinions import propose
        from pytest_leanproof.cli.workspace import in_workspace, pytest_arguments

        code = in_workspace(lambda workspace: propose(workspace, found), pytest_arguments(options))
    if not options.adapters:
        print((scan_json if options.json else scan_text)(found))
    elif module := adapters_module(found):
        print(module, end="")
    else:
        raise LeanProofError("no function here translates. To see why, leave out --adapters.")
    return code
