"""Adds each verdict to pytest's JUnit file, as output: its schema allows a test no properties."""

import re
from xml.etree import ElementTree

from pytest_leanproof.report.outcome import RunOutcome
from pytest_leanproof.report.terminal import verdict_lines

_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def with_verdicts(junit: str, run: RunOutcome, prefix: str | None) -> str:
    """`prefix` is that of `--junit-prefix`."""
    verdicts = {_case(run.places[each.name].nodeid, prefix): each for each in run.verdicts}
    root = ElementTree.fromstring(junit)
    for case in root.iter("testcase"):
        if verdict := verdicts.get((case.get("classname", ""), case.get("name", ""))):
            for failure in case.iter("failure"):
                failure.set("type", verdict.status)
            output = case.find("system-out")
            output = ElementTree.SubElement(case, "system-out") if output is None else output
            text = "\n".join(filter(None, [output.text, *verdict_lines(verdict)]))
            output.text = _NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text)
    return ElementTree.tostring(root, "utf-8", xml_declaration=True).decode()  # type: ignore[no-any-return]


def _case(nodeid: str, prefix: str | None) -> tuple[str, str]:
    """The class name and the name that pytest gives this item."""
    path, *owners, name = nodeid.split("::")
    module = path.replace("/", ".").removesuffix(".py")
    return ".".join(filter(None, [prefix, module, *owners])), name
