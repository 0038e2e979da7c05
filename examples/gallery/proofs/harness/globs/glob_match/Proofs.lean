import harness.globs.Lemmas
import harness.globs.glob_match.Model

namespace harness.globs.glob_match

/-- `text[1:]`, on the characters. -/
theorem toList_rest (text : String) : (Py.sliceFrom text 1).toList = text.toList.drop 1 :=
  String.toList_ofList.trans (Py.drop_bound text.toList (by decide))

/-- `text[:1]`, on the characters. -/
theorem toList_first (text : String) : (Py.sliceTo text 1).toList = text.toList.take 1 :=
  String.toList_ofList.trans (Py.take_bound text.toList (by decide))

/-- The empty pattern matches only the empty path. -/
theorem empty_matches_only_empty : Claim.empty_matches_only_empty model := by
  refine fun path => ⟨_, model_eq .., ?_⟩
  cases chars : path.toList <;> simp [accepts, ← String.toList_inj, chars]

/-- A star takes nothing, or one character and perhaps more. -/
theorem star_matches_any_text : Claim.star_matches_any_text model := by
  refine fun rest path => ⟨_, model_eq .., _, model_eq .., _, model_eq .., ?_⟩
  cases chars : path.toList <;>
    simp [accepts, anyEnding, IsSpecial, toList_rest, ← String.toList_inj, chars]

/-- A question mark takes exactly one character. -/
theorem mark_matches_one_character : Claim.mark_matches_one_character model := by
  refine fun rest path => ⟨_, model_eq .., _, model_eq .., ?_⟩
  cases chars : path.toList <;> simp [accepts, IsSpecial, toList_rest, ← String.toList_inj, chars]

/-- A plain character takes only itself. -/
theorem plain_matches_itself : Claim.plain_matches_itself model := by
  refine fun pattern path plain => ⟨_, model_eq .., _, model_eq .., ?_⟩
  simp only [Py.contains_iff, Py.items_string, toList_first] at plain
  cases chars : pattern.toList with
  | nil => simp [chars] at plain
  | cons c rest =>
    have : ¬IsSpecial c := by simpa [chars, Py.singleton_infix, IsSpecial] using plain
    simp [accepts, this, toList_rest, toList_first, ← String.toList_inj, chars]

/-- So does an escaped one, and a backslash at the end matches nothing. -/
theorem escaped_matches_itself : Claim.escaped_matches_itself model := by
  refine fun rest path => ⟨_, model_eq .., _, model_eq .., ?_⟩
  have escapes : accepts false ("\\" ++ rest).toList path.toList = accepts true rest.toList path.toList := by
    rw [String.toList_append]
    rfl
  simp only [escapes, ne_eq, ← String.toList_inj, toList_rest, toList_first, String.toList_empty]
  cases rest.toList <;> simp [accepts]

end harness.globs.glob_match
