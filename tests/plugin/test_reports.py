"""Users' text stays text in every report, and a script stays pasteable."""

import ast
import re
import textwrap
from xml.etree import ElementTree

import pytest

from pytest_leanproof.gate.verdict import ClaimReport, Problem, Verdict
from pytest_leanproof.report.annotations import annotation_lines
from pytest_leanproof.report.junit import with_verdicts
from pytest_leanproof.report.markdown import report_markdown
from pytest_leanproof.report.outcome import Place, RunOutcome
from pytest_leanproof.report.terminal import failure_text, summary_lines

SCRIPT = "cache = Cache(1)\nfor key in 'ab':\n    cache.put(key, '```')"
ODD = "<b>@team</b> `x` | 100%\n::error::\x00"


def run_of(*verdicts):
    place = Place("a,b.py::Cache::put", "a,b.py", 7, {"fits": 5})
    return RunOutcome(verdicts, {each.name: place for each in verdicts})


def broken(message):
    problem = Problem("counterexample", message, "Fix it.", "fits", call=SCRIPT)
    return Verdict("m.Cache", "counterexample", (problem,))


@pytest.mark.parametrize("written", [SCRIPT, textwrap.indent(SCRIPT, "    ")])
def test_a_script_stays_at_the_margin(written):
    verdict = broken(f"claim fits\n{written} returned 2")
    for report in (failure_text("title", verdict), report_markdown(run_of(verdict))):
        assert f"  claim fits\n\n{SCRIPT}\n\n  returned 2" in report
    ast.parse(failure_text("title", verdict).split("\n\n")[1])
    assert "\n````text\n" in report_markdown(run_of(verdict))


def test_a_comment_after_a_script_stays_with_it():
    verdict = broken(textwrap.indent(f"{SCRIPT}\n# It returned 2", "  ") + "\nThe model differs")
    assert f"\n{SCRIPT}\n# It returned 2\n\n  The model differs" in failure_text("title", verdict)


def test_annotations_are_at_their_lines_from_the_top_of_the_repository():
    lean = Problem("unproved", ODD, path="proofs/m/Proofs.lean", line=3)
    verdict = Verdict("m.f", "counterexample", (*broken("one").problems, lean))
    first, second = annotation_lines(run_of(verdict), "back end")
    assert first.startswith("::error file=back end/a%2Cb.py,line=5,title=m.f%3A counterexample::")
    assert second.startswith("::error file=back end/proofs/m/Proofs.lean,line=3,")
    assert "100%25%0A" in second


def test_caveats_of_a_passing_function_are_in_every_report():
    notes = ("coverage is unknown for code in C", "the kernel could not reduce the model on 2")
    claim = ClaimReport("fits", "proved", unchecked=(ODD,))
    run = run_of(Verdict("m.put", "verified", claims=(claim,), notes=notes))
    terminal = "\n".join(summary_lines(run.verdicts, verbose=False))
    assert "note: coverage is unknown for code in C (m.put)\n1 note; add -v" in terminal
    markdown = report_markdown(run)
    assert "coverage is unknown" in markdown
    assert "@team" in markdown
    assert "@team" not in re.sub(r"`` .*? ``", "", markdown)
    case = '<testsuite><testcase classname="p.a,b.Cache" name="put"/></testsuite>'
    output = ElementTree.fromstring(with_verdicts(case, run, "p")).findtext(".//system-out")
    assert ODD.replace("\x00", r"\x00") in output
    assert "coverage is unknown" in output


def test_markdown_fits_in_a_comment():
    problem = Problem("drift", "x" * 20_000)
    markdown = report_markdown(
        run_of(*(Verdict(f"m.f{n}", "drift", (problem,)) for n in range(30)))
    )
    assert len(markdown) < 65_536
    assert markdown.startswith("## leanproof: 30 functions failed")
    assert markdown.count("```") % 2 == 0
    assert "too long for this page" in markdown
