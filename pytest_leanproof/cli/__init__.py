"""The `leanproof` command."""

import argparse
import importlib
import io
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from pytest_leanproof.errors import LeanProofError

_NAME = "a dotted name such as shop.money.clamp, its last parts, or a node ID"


# The module and the function of each command. Only the one that is run is imported.
_STANDALONE = {
    "setup": ("machine", "setup"),
    "library": ("machine", "library"),
    "cache": ("machine", "cache"),
    "doctor": ("doctor", "doctor"),
    "scan": ("scanning", "scan"),
}
_IN_WORKSPACE = {
    **{name: ("pins", name) for name in ("approve", "remove", "move")},
    **{name: ("briefing", name) for name in ("brief", "check")},
    **{name: ("proving", name) for name in ("prove", "policy")},
    "strength": ("strength", "strength"),
    "report": ("reporting", "report"),
    "triage": ("opinions", "triage"),
    "editor": ("editor", "editor"),
}


def positive(text: str) -> int:
    from pytest_leanproof.plugin import options  # it imports pytest, which --help can do without

    return options.positive(text)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("leanproof", description="Lean proofs about Python functions.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    commands.add_parser("setup", help="install Lean and build the library, once a machine")
    _add_overview_commands(commands.add_parser)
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
    _add_machine_commands(commands.add_parser)
    if argv and argv[0] in ("prove", "triage"):
        from pytest_leanproof.plugin.options import AGENT_OPTIONS

        for name, option in AGENT_OPTIONS.items():
            commands.choices[argv[0]].add_argument(f"--{name}", **option)
    return parser


def _add_overview_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    scan = add("scan", help="rank the functions worth proving, without running any code")
    scan.add_argument(
        "path", nargs="?", metavar="PATH", type=Path, default=Path(), help="a folder or file (.)"
    )
    scan.add_argument(
        "--top", metavar="N", type=_count, default=10, help="how many (10); 0 for all"
    )
    form = scan.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print it as JSON")
    form.add_argument(
        "--adapters", action="store_true", help="print a module for your tests folder"
    )
    scan.add_argument(
        "--propose",
        action="store_true",
        help="send these functions and their callers to the agent, which proposes claims",
    )
    for name, metavar in (("agent", "NAME"), ("model", "NAME"), ("dollars", "N")):
        scan.add_argument(
            f"--{name}", metavar=metavar, help=f"with --propose: as pytest's --leanproof-{name}"
        )
    report = add("report", help="write the verdicts as one HTML page, for review")
    report.add_argument("name", nargs="?", metavar="NAME", help=_NAME)
    report.add_argument(
        "-o",
        "--output",
        metavar="PATH",
        type=Path,
        default=Path("leanproof-report.html"),
        help="where to write it (%(default)s)",
    )
    report.add_argument("--cases", metavar="N", type=positive, help="inputs to compare (10000)")
    report.add_argument(
        "--strength", metavar="PATH", type=Path, help="what `leanproof strength --json` printed"
    )


def _add_machine_commands(add: Callable[..., argparse.ArgumentParser]) -> None:
    add("editor", help="make the proofs folder a Lake package, for the Lean editor extension")
    add("library", help="print where the sources of the Lean library are")
    add("doctor", help="explain the set-up of Lean, the cache, the project and the agent")
    cache = add("cache", help="show the cache's size, or clear it")
    cache.add_argument(
        "action",
        nargs="?",
        choices=("show", "clear"),
        default="show",
        help="clear removes results, transcripts and the builds of other releases",
    )
    cache.add_argument("--all", action="store_true", help="clear Lean and this release's build too")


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
    triage = add("triage", help="ask the agent whether real callers reach a failing input")
    triage.add_argument("name", nargs="?", metavar="NAME", help=_NAME)
    triage.add_argument("--json", action="store_true", help="print it as JSON")
    triage.add_argument("--cases", metavar="N", type=positive, help="inputs to compare (10000)")
    policy = add("policy", help="print what the agent may do, and its limits")
    policy.add_argument("--default", action="store_true", help="without this project's changes")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    options = _parser(argv).parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # not every terminal can show every claim
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(options)
    except LeanProofError as error:
        print(f"leanproof: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:  # as after `| head`. Python would flush once more at its exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except KeyboardInterrupt:
        print("\nleanproof: interrupted", file=sys.stderr)
        return 130


def _run(options: argparse.Namespace) -> int:
    module, function = (_STANDALONE | _IN_WORKSPACE)[options.command]
    command: Callable[..., int] = getattr(importlib.import_module(f"{__name__}.{module}"), function)
    if options.command in _STANDALONE:
        return command(options)
    from pytest_leanproof.cli.workspace import in_workspace, pytest_arguments

    return in_workspace(
        lambda workspace: command(workspace, options),
        pytest_arguments(options),
        writes=module == "pins",
    )
