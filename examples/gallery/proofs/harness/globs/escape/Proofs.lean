import harness.globs.Lemmas
import harness.globs.escape.Model

namespace harness.globs.escape

def escaped (path : List Char) : List Char := path.flatMap fun c => if IsSpecial c then ['\\', c] else [c]

/-- The result has a backslash before each special character. -/
theorem escape_eq (path : String) : model path = .ok (String.ofList (escaped path.toList)) := by
  simp only [model, Py.join, Py.items_eq, String.toList_empty, Py.intercalate_nil, Py.chars,
    List.map_map, Function.comp_def, Code.SPECIAL, contains_special, apply_ite String.toList,
    String.toList_append, String.toList_singleton]
  rfl

/-- An escaped start must be there to the letter, and the rest of the pattern takes over after it. -/
theorem accepts_escaped (start rest other : List Char) :
    accepts false (escaped start ++ rest) other =
      (start.isPrefixOf other && accepts false rest (other.drop start.length)) := by
  induction start generalizing other with
  | nil => simp [escaped]
  | cons c start ih =>
    have takes_one : accepts false (escaped (c :: start) ++ rest) other =
        (other.take 1 = [c] && accepts false (escaped start ++ rest) (other.drop 1)) := by
      rw [escaped, List.flatMap_cons]
      split
      · rfl
      · exact if_pos (.inr ‹_›)
    rw [takes_one, ih]
    cases other with
    | nil => rfl
    | cons d other => by_cases same : c = d <;> simp [List.isPrefixOf, same, Ne.symm]

/-- An escaped path matches that path and no other. -/
theorem matches_only_its_path : Claim.matches_only_its_path model := by
  refine fun path other => ⟨_, escape_eq path, _, globs.model_eq _ other, ?_⟩
  rw [String.toList_ofList, ← List.append_nil (escaped _), accepts_escaped, Bool.eq_iff_iff]
  simp only [accepts, Bool.not_false, Bool.and_true, Bool.and_eq_true, List.isPrefixOf_iff_prefix,
    List.isEmpty_iff, List.drop_eq_nil_iff, decide_eq_true_eq, ← String.toList_inj]
  exact ⟨fun h => (h.1.eq_of_length_le h.2).symm, fun same => by simp [same]⟩

/-- With `/*` added, it matches just the paths that start with the folder and a slash. -/
theorem folder_rule_covers_only_the_folder : Claim.folder_rule_covers_only_the_folder model := by
  refine fun folder other => ⟨_, escape_eq folder, _, globs.model_eq _ other, ?_⟩
  have pattern : (String.ofList (escaped folder.toList) ++ "/*").toList =
      escaped (folder ++ "/").toList ++ ['*'] := by
    simp [escaped, IsSpecial]
  have anything (left : List Char) : accepts false ['*'] left = true :=
    anyEnding_iff.mpr ⟨left.length, by omega, by rw [List.drop_length]; rfl⟩
  rw [pattern, accepts_escaped, anything, Bool.and_true]
  rfl

/-- A path without special characters is unchanged. -/
theorem leaves_plain_paths : Claim.leaves_plain_paths model := by
  refine fun path plain => ⟨_, escape_eq path, ?_⟩
  simp only [Py.chars, List.forall_mem_map, contains_special] at plain
  rw [← String.toList_inj, String.toList_ofList]
  generalize path.toList = chars at plain
  induction chars <;> simp_all [escaped]

end harness.globs.escape
