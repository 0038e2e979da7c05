"""What a reviewer sees of a function beside its verdict. What is on disk is not repeated here."""

from typing import Any

from pytest_leanproof.gate.evidence import Evidence


def details_of(evidence: Evidence) -> dict[str, Any]:
    statements = {n: claim.statement for n, claim in evidence.claims.items() if claim.statement}
    standings = (s for each in statements.values() for s in (each.proof, each.bug, each.witness))
    return {
        "code": list(evidence.code),
        "statements": {name: each.text for name, each in statements.items()},
        "theorems": sum(each == "proved" for each in standings),
        # A search that was cut short says nothing of the code that it did not get to.
        "searched": bool(evidence.cases and not evidence.stopped and evidence.error is None),
        "unreached": [
            {
                "path": evidence.folder.shown(each.path),
                "line": each.line,
                "source": each.source,
                "what": each.what,
                "accepted": each.key in evidence.pin.unreached,
            }
            for each in evidence.unreached
            if not evidence.stopped
        ],
    }
