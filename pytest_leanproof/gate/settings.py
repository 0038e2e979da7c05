"""What a run may be told."""

from dataclasses import dataclass

DEFAULT_CASES = 10_000


@dataclass(frozen=True)
class Settings:
    cases: int = DEFAULT_CASES
    seed: int = 0
    # For the search on one function.
    seconds: float = 60
    proof_seconds: float = 300
    proof_megabytes: int = 4096

    @property
    def fewest_cases(self) -> int:
        return max(1, min(self.cases, DEFAULT_CASES) // 20)
