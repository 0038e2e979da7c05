"""The facts about one function. Gathering them decides nothing."""

from dataclasses import dataclass, field

from pytest_leanproof.checker.loaded import Loaded, Statement
from pytest_leanproof.differential.findings import Finding
from pytest_leanproof.differential.messages import ClaimInfo, Unreached
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types import Wire
from pytest_leanproof.gate.settings import Settings
from pytest_leanproof.source.claims import Declaration
from pytest_leanproof.store.dependencies import Dependency
from pytest_leanproof.store.folder import Folder, Texts
from pytest_leanproof.store.pin import Pin, PinnedUnit


@dataclass(frozen=True)
class Counterexample:
    """The real code breaks a claim. `inputs` are the claim's own, for its Lean statement."""

    # Each call and what came of it, in words.
    lines: tuple[str, ...]
    call: str
    # The arguments of the calls to the function, where they are known.
    cases: tuple[Wire, ...]
    inputs: Wire = None
    lean_inputs: str = ""
    # What the model does on the first call where it differs from the code.
    modelled: str = ""
    # The inputs of the claim as Python states it, if it does.
    python_inputs: Wire = None


@dataclass
class ClaimEvidence:
    name: str
    text: str
    info: ClaimInfo
    # A digest of the claim's Python side: its arguments, what they reach, and the input domain.
    python: str
    statement: Statement | None = None
    counterexample: Counterexample | None = None
    witness: Wire = None
    witness_text: str | None = None
    met: float | None = None
    # Why the statement could not be evaluated, if it could not.
    obstacle: str | None = None
    # For `bounded=`: how many cases there are, and on how many the model is known to meet it.
    bounded: tuple[int, int] | None = None
    # Only `approve` and `--reprove` ask.
    can_be_broken: bool | None = None
    # For a contract: the other functions whose models, as it imports them, are not pinned.
    unpinned_partners: list[str] = field(default_factory=list)


@dataclass
class Evidence:
    declaration: Declaration
    folder: Folder
    settings: Settings
    texts: Texts = field(default_factory=Texts)
    pin: Pin = field(default_factory=Pin)
    # What stopped the examination, if anything did.
    error: str | None = None
    lean: str | None = None
    loaded: Loaded = field(default_factory=Loaded)
    signature: Signature | None = None
    signature_fits: bool = False
    claims: dict[str, ClaimEvidence] = field(default_factory=dict)
    code: dict[str, PinnedUnit] = field(default_factory=dict)
    dynamic: tuple[str, ...] = ()
    findings: list[Finding] = field(default_factory=list)
    changed_arguments: set[str] = field(default_factory=set)
    cases: int = 0
    too_costly: int = 0
    # No further input could be found; or the search was cut short by a finding.
    exhausted: bool = False
    stopped: bool = False
    boundaries: list[str] = field(default_factory=list)
    unreached: list[Unreached] = field(default_factory=list)
    # Where the kernel has another value than compiled code, and how often it had none.
    kernel_disputes: list[str] = field(default_factory=list)
    kernel_stuck: int = 0
    dependencies: set[Dependency] = field(default_factory=set)

    @property
    def has_model(self) -> bool:
        return self.loaded.runs and self.signature_fits

    def changed_code(self) -> list[str]:
        """The units that differ from the pin."""
        now, pinned = (
            {n: unit.digest for n, unit in units.items()} for units in (self.code, self.pin.code)
        )
        return sorted(
            name for name in now.keys() | pinned.keys() if now.get(name) != pinned.get(name)
        )

    def unaccepted(self) -> list[Unreached]:
        """First-party code that no input reached and that no person has accepted."""
        if not self.changed_code() or self.stopped:
            return []
        return [
            each
            for each in self.unreached
            if each.first_party and each.key not in self.pin.unreached
        ]
