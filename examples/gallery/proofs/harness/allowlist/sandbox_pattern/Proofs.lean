import harness.globs.escape.Proofs
import harness.allowlist.sandbox_pattern.Model

namespace harness.allowlist.sandbox_pattern

open globs globs.escape

theorem escape_chars (text : String) : (Code.escape text).toList = escaped text.toList := by
  have same : Code.escape text = String.ofList (escaped text.toList) := Except.ok.inj (escape_eq text)
  rw [same, String.toList_ofList]

/-- The sandbox and the rule give one answer. -/
theorem agree (rule command : String) : ∃ pattern, model rule = .ok pattern ∧
    rule_allows.model rule command = .ok (accepts false pattern.toList command.toList) := by
  simp only [model, rule_allows.model]
  split <;> refine ⟨_, rfl, congrArg _ ?_⟩
  · have anything (left : List Char) : accepts false "*".toList left = true :=
      anyEnding_iff.mpr ⟨left.length, by omega, by rw [List.drop_length]; rfl⟩
    rw [String.toList_append, escape_chars, accepts_escaped, anything, Bool.and_true]
    rfl
  · obtain ⟨pattern, escapes, _, matches_, same⟩ := matches_only_its_path rule command
    rw [escape_eq, Except.ok.injEq] at escapes
    rw [globs.model_eq, Except.ok.injEq, ← escapes, String.toList_ofList] at matches_
    rw [escape_chars, matches_, same]

/-- The sandbox runs nothing that the user's rule does not allow. -/
theorem never_grants_more : Claim.never_grants_more model := fun rule command =>
  have ⟨_, translated, allowed⟩ := agree rule command
  ⟨_, translated, _, globs.model_eq .., _, allowed, Decidable.em _⟩

/-- And it runs all that the rule does. -/
theorem never_grants_less : Claim.never_grants_less model := fun rule command =>
  have ⟨_, translated, allowed⟩ := agree rule command
  ⟨_, translated, _, globs.model_eq .., _, allowed, Decidable.em _⟩

end harness.allowlist.sandbox_pattern
