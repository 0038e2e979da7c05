import LeanProof

namespace toolbox.sizes.page_count

abbrev Sig := Int → Int → Py.Result Int

/-- The pages hold every item, and one page fewer would not. -/
def Claim.just_enough (f : Sig) : Prop :=
  ∀ items perPage, 0 < perPage →
    ∃ r, f items perPage = .ok r ∧ items ≤ r * perPage ∧ (r - 1) * perPage < items

/-- A page size below one raises `ValueError`. -/
def Claim.refuses_empty_pages (f : Sig) : Prop :=
  ∀ items perPage, perPage < 1 → f items perPage = .error .ValueError

end toolbox.sizes.page_count
