"""The `leanproof` command."""

import argparse
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.plugin.options import AGENT_OPTIONS, positive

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
    strength = commands.add_parser(
        "strength", help="measure which wrong edits the gate would notice"
    )
    strength.add_argument("name", nargs="?", metavar="NAME", help=_NAME)
    strength.add_argument("--json", action="store_true", help="print it as JSON")
    strength.add_argument("--cases", metavar="N", type=positive, help="inputs for a mutant (10000)")
    _add_agent_commands(commands.add_parser)
    return parser


def _place(text: str) -> tuple[str, int, int | None]:
    if not (found := re.fullmatch(r"(.+?):(\d+)(?::(\d+))?", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not like Proofs.lean:12 or Proofs.lean:12:5")
    return found[1], int(found[2]), int(found[3]) if found[3] else None


def _add_agent_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    brief = add("brief", help="print the task for a function, for you or your coding agent")
    check = add("check", help="say what is still wrong with a function's Lean files")
    for command in (brief, check):
        command.add_argument("name", metavar="NAME", help=_NAME)
        command.add_argument("--json", action="store_true", help="print it as JSON")
    check.add_argument("--cases", metavar="N", type=positive, help="inputs to compare (10000)")
    for flag, metavar, kind, text in (
        ("--goal", "FILE:LINE", _place, "only show the goals before the tactic there"),
        ("--run", "ARGUMENTS", str, "only run code and model on these Python literals"),
        ("--search", "WORDS", str, "only find lemmas and definitions"),
    ):
        check.add_argument(flag, metavar=metavar, type=kind, action="append", default=[], help=text)
    prove = add("prove", help="let the agent prove every `sorry` in a Lean file or Lake project")
    prove.add_argument("file", metavar="FILE", type=Path, help="a .lean file, or a folder of them")
    for name, option in AGENT_OPTIONS.items():
        prove.add_argument(f"--{name}", **option)
    policy = add("policy", help="print what the agent may do, and its limits")
    policy.add_argument("--default", action="store_true", help="without this project's changes")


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
    from pytest_leanproof.cli import briefing, pins, proving, strength
    from pytest_leanproof.cli.workspace import in_workspace

    command = {
        "approve": pins.approve,
        "remove": pins.remove,
        "move": pins.move,
        "strength": strength.strength,
        "brief": briefing.brief,
        "check": briefing.check,
        "prove": proving.prove,
        "policy": proving.policy,
    }[options.command]
    given = ((name, getattr(options, name, None)) for name in ("cases", *AGENT_OPTIONS))
    arguments = [f"--leanproof-{name}={value}" for name, value in given if value is not None]
    return in_workspace(lambda workspace: command(workspace, options), arguments)
