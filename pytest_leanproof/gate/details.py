"""What a reviewer sees of a function beside its verdict."""

from typing import Any

from pytest_leanproof.gate.evidence import Evidence


def details_of(evidence: Evidence) -> dict[str, Any]:
    return {"model": evidence.texts.model}
