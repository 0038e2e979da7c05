"""The `leanproof` command."""

import argparse
import sys
from collections.abc import Sequence

from pytest_leanproof.errors import LeanProofError

_NAME = "a dotted name such as shop.money.clamp, its last parts, or a node ID"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("leanproof", description="Lean proofs about Python functions.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("setup", help="install Lean and build the library, once a machine")
    approve = commands.add_parser(
        "approve", help="show new and changed statements, and record those accepted"
    )
    approve.add_argument("name", nargs="?", metavar="NAME", help=_NAME)
    approve.add_argument("-y", "--yes", action="store_true", help="accept all that is shown")
    remove = commands.add_parser(
        "remove", help="give up a pinned function or claims that the source has dropped"
    )
    remove.add_argument("name", metavar="NAME", help=_NAME)
    remove.add_argument("-y", "--yes", action="store_true", help="do not ask")
    move = commands.add_parser("move", help="give a renamed or moved function its old proofs")
    move.add_argument("old", metavar="OLD", help="the name that is pinned")
    move.add_argument("new", metavar="NEW", help="the function's name now")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        return _run(options)
    except LeanProofError as error:
        print(f"leanproof: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nleanproof: interrupted", file=sys.stderr)
        return 130


def _run(options: argparse.Namespace) -> int:
    if options.command == "setup":
        from pytest_leanproof.checker.install import set_up

        toolchain = set_up(lambda line: print(line, flush=True))
        print(f"Lean {toolchain.version} and the checker are ready.")
        return 0
    from pytest_leanproof.cli import pins
    from pytest_leanproof.cli.workspace import in_workspace

    command = {"approve": pins.approve, "remove": pins.remove, "move": pins.move}[options.command]
    return in_workspace(lambda workspace: command(workspace, options))
