import LeanProof

namespace harness.tokens.reply_allowance

abbrev Sig := Int → Int → Int → Py.Result (Option Int)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is None or (result >= 1 and prompt + result <= window) -/
def Claim.fits_the_window (f : Sig) : Prop :=
  ∀ (window : Int) (prompt : Int) (wanted : Int),
    ∃ result, f window prompt wanted = .ok result ∧ (∀ result', result = some result' → result' ≥ 1 ∧ prompt + result' ≤ window)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result is None or result == wanted or (result < wanted and prompt + result == window) -/
def Claim.cut_only_by_the_window (f : Sig) : Prop :=
  ∀ (window : Int) (prompt : Int) (wanted : Int),
    ∃ result, f window prompt wanted = .ok result ∧ (∀ result', result = some result' → result' = wanted ∨ result' < wanted ∧ prompt + result' = window)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- (result is None) == (prompt >= window); assuming: wanted >= 1 -/
def Claim.gives_up_only_when_full (f : Sig) : Prop :=
  ∀ (window : Int) (prompt : Int) (wanted : Int),
    wanted ≥ 1 →
    ∃ result, f window prompt wanted = .ok result ∧ (result = none → true = decide (prompt ≥ window)) ∧ (∀ result', result = some result' → false = decide (prompt ≥ window))

end harness.tokens.reply_allowance
