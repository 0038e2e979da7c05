import tests.web_claims.cut_title.Model

namespace tests.web_claims.cut_title

theorem units_append (a b : String) : Code.units (a ++ b) = Code.units a + Code.units b := by
  have joined : Py.utf16le (a ++ b) = Py.utf16le a ++ Py.utf16le b := by simp [Py.utf16le]
  simp only [Code.units, Py.len_list, joined]
  grind

/-- What is kept always leaves one unit for the ellipsis. -/
theorem fits : Claim.fits model := by
  intro text limit
  have empty : Code.units "" = 0 := by decide
  have ellipsis : Code.units "…" = 1 := by decide
  show _ → _ → ∃ result, model text limit = .ok result ∧ Code.units result ≤ limit
  simp only [model]
  py_paths using py_for (fun _ kept => Code.units kept < limit)
  all_goals grind [units_append]

theorem keeps_short : Claim.keeps_short model := by
  intro text limit
  simp only [model, Code.units]
  py_paths
  all_goals grind

end tests.web_claims.cut_title
