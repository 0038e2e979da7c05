import LeanProof

namespace harness.tokens.estimate_tokens

abbrev Sig := String → Py.Result Int

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- 0 <= result * BYTES_PER_TOKEN - len(text.encode()) < 4 -/
def Claim.rounds_up (f : Sig) : Prop :=
  ∀ (text : String),
    ∃ result, f text = .ok result ∧ 0 ≤ result * 4 - Py.len (Py.utf8 text) ∧ result * 4 - Py.len (Py.utf8 text) < 4

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- parts_cover_the_whole -/
def Claim.parts_cover_the_whole (f : Sig) : Prop :=
  ∀ (first : String) (second : String),
    ∃ result, f (first ++ second) = .ok result ∧ ∃ result', f first = .ok result' ∧ ∃ result'', f second = .ok result'' ∧ result ≤ result' + result''

end harness.tokens.estimate_tokens
