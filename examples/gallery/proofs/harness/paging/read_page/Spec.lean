import LeanProof

namespace harness.paging.read_page

structure Page where
  lines : (List String)
  next_offset : (Option Int)
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List String → Int → Int → Py.Result Page

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- len(result.lines) <= size; raises: ValueError -/
def Claim.fits (f : Sig) : Prop :=
  ∀ (lines : List String) (offset : Int) (size : Int),
    (∃ result, f lines offset size = .ok result ∧ Py.len result.lines ≤ size) ∨ f lines offset size = .error .UnicodeDecodeError ∨ f lines offset size = .error .UnicodeEncodeError ∨ f lines offset size = .error .ValueError

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result.lines + ([] if result.next_offset is None else lines[result.next_offset:]) == lines[offset:]; raises: ValueError -/
def Claim.nothing_skipped (f : Sig) : Prop :=
  ∀ (lines : List String) (offset : Int) (size : Int),
    (∃ result, f lines offset size = .ok result ∧ (let value : List String := (
      if result.next_offset = none then
        []
      else
        Py.slice lines (Option.getD result.next_offset 0) (Py.len lines)); result.lines ++ value = Py.sliceFrom lines offset)) ∨ f lines offset size = .error .UnicodeDecodeError ∨ f lines offset size = .error .UnicodeEncodeError ∨ f lines offset size = .error .ValueError

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result.next_offset is None or offset < result.next_offset < len(lines); raises: ValueError -/
def Claim.advances (f : Sig) : Prop :=
  ∀ (lines : List String) (offset : Int) (size : Int),
    (∃ result, f lines offset size = .ok result ∧ (result.next_offset = none ∨ (∃ value, Py.orRaise result.next_offset .TypeError = .ok value ∧ ∃ value', (do
      if offset < value then
        let value : Int ← Py.orRaise result.next_offset .TypeError
        .ok (decide (value < Py.len lines))
      else
        .ok false : Py.Result Bool) = .ok value' ∧ value'))) ∨ f lines offset size = .error .UnicodeDecodeError ∨ f lines offset size = .error .UnicodeEncodeError ∨ f lines offset size = .error .ValueError

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- refuses_only_bad_requests -/
def Claim.refuses_only_bad_requests (f : Sig) : Prop :=
  ∀ (lines : List String) (offset : Int) (size : Int),
    (
      match (f lines offset size : Py.Result Page) with
      | .ok _ => offset ≥ 0 ∧ size ≥ 1
      | .error .UnicodeDecodeError | .error .UnicodeEncodeError | .error .ValueError => offset < 0 ∨ size < 1
      | .error _ => False)

end harness.paging.read_page
