import LeanProof

namespace harness.caching.breakpoints

abbrev Sig := Int → Py.Result (List Int)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- len(result) <= MOST_BREAKPOINTS -/
def Claim.within_the_limit (f : Sig) : Prop :=
  ∀ (blocks : Int), ∃ result, f blocks = .ok result ∧ Py.len result ≤ 4

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- all((0 <= mark < blocks for mark in result)) -/
def Claim.marks_real_blocks (f : Sig) : Prop :=
  ∀ (blocks : Int), ∃ result, f blocks = .ok result ∧ ∀ mark ∈ result, 0 ≤ mark ∧ mark < blocks

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result[-1] == blocks - 1; assuming: blocks >= 1 -/
def Claim.caches_everything (f : Sig) : Prop :=
  ∀ (blocks : Int),
    blocks ≥ 1 →
    ∃ result, f blocks = .ok result ∧ ∃ item, Py.get result (-1) = .ok item ∧ item = blocks - 1

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- finds_the_previous_turn; assuming: 1 <= before <= now < before + MOST_BREAKPOINTS * LOOKBACK -/
def Claim.finds_the_previous_turn (f : Sig) : Prop :=
  ∀ (before : Int) (now : Int),
    1 ≤ before ∧ before ≤ now ∧ now < before + 80 →
    ∃ result, f before = .ok result ∧ ∃ cached, Py.get result (-1) = .ok cached ∧ ∃ result, f now = .ok result ∧ ∃ mark ∈ result, 0 ≤ mark - cached ∧ mark - cached < 20

end harness.caching.breakpoints
