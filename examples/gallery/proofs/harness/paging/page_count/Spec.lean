import LeanProof

namespace harness.paging.page_count

abbrev Sig := Int → Int → Py.Result Int

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- items <= result * size; assuming: size >= 1 -/
def Claim.holds_everything (f : Sig) : Prop :=
  ∀ (items : Int) (size : Int),
    size ≥ 1 →
    ∃ result, f items size = .ok result ∧ items ≤ result * size

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- (result - 1) * size < items; assuming: size >= 1 -/
def Claim.no_empty_page (f : Sig) : Prop :=
  ∀ (items : Int) (size : Int),
    size ≥ 1 →
    ∃ result, f items size = .ok result ∧ (result - 1) * size < items

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- refuses_empty_pages -/
def Claim.refuses_empty_pages (f : Sig) : Prop :=
  ∀ (items : Int) (size : Int),
    (
      match (f items size : Py.Result Int) with
      | .ok _ => size ≥ 1
      | .error .UnicodeDecodeError | .error .UnicodeEncodeError | .error .ValueError => size < 1
      | .error _ => False)

end harness.paging.page_count
