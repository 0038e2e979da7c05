import harness.globs.glob_match.Model

/-! What a pattern means, and that `glob_match` computes just that. -/

namespace harness.globs

open glob_match (model)

def anyEnding (test : List Char → Bool) : List Char → Bool
  | [] => test []
  | c :: rest => test (c :: rest) || anyEnding test rest

def IsSpecial (c : Char) : Prop := c = '*' ∨ c = '?' ∨ c = '\\'

instance (c : Char) : Decidable (IsSpecial c) := inferInstanceAs (Decidable (_ ∨ _))

/-- The matcher that backtracks. -/
def accepts (escaped : Bool) : (pattern path : List Char) → Bool
  | [], path => path.isEmpty && !escaped
  | c :: rest, path =>
    if escaped ∨ ¬IsSpecial c then path.take 1 = [c] && accepts false rest (path.drop 1)
    else if c = '?' then !path.isEmpty && accepts false rest (path.drop 1)
    else if c = '*' then anyEnding (accepts false rest) path
    else accepts true rest path

/-- Some ending of the path passes the test. -/
theorem anyEnding_iff {test : List Char → Bool} {path : List Char} :
    anyEnding test path ↔ ∃ n, n < path.length + 1 ∧ test (path.drop n) := by
  induction path with
  | nil => simp [anyEnding]
  | cons c rest ih =>
    rw [anyEnding, Bool.or_eq_true, ih, List.length_cons, Nat.exists_lt_succ_left (n := _ + 1)]
    rfl

/-- Python's `in SPECIAL`, on a character. -/
theorem contains_special {c : Char} : Py.contains "*?\\" (String.singleton c) ↔ IsSpecial c := by
  simp [Py.contains_iff, Py.singleton_infix, IsSpecial]

/-- Once `seen` is read, what is left of a pattern must match from one of the `ends`. -/
structure Tracks (path seen : List Char) (ends : List Int) (escaped : Bool) : Prop where
  inside : ∀ e ∈ ends, 0 ≤ e ∧ e ≤ path.length
  same : ∀ rest, accepts false (seen ++ rest) path ↔ ∃ e ∈ ends, accepts escaped rest (path.drop e.toNat)

section
variable {path seen : List Char} {ends : List Int} {escaped : Bool} {c : Char}

/-- A pattern item that takes one character moves the ends that pass its test. -/
theorem Tracks.advance (h : Tracks path seen ends escaped) (keep : Int → Bool)
    (test : List Char → Bool) (not_empty : test [] = false)
    (tests : ∀ e, 0 ≤ e → keep e = test (path.drop e.toNat))
    (takes_one : ∀ rest left, accepts escaped (c :: rest) left =
      (test left && accepts false rest (left.drop 1))) :
    Tracks path (seen ++ [c]) ((ends.filter keep).map (· + 1)) false := by
  constructor
  · simp only [List.forall_mem_map, List.mem_filter]
    rintro e ⟨given, kept⟩
    have := h.inside e given
    refine ⟨by omega, Int.not_lt.mp fun beyond => ?_⟩
    rw [tests e this.1, List.drop_eq_nil_of_le (by omega), not_empty] at kept
    cases kept
  · intro rest
    have next (e) (given : e ∈ ends) : accepts escaped (c :: rest) (path.drop e.toNat) ↔
        keep e ∧ accepts false rest (path.drop (e + 1).toNat) := by
      have := (h.inside e given).1
      rw [takes_one, tests e this, List.drop_drop, Bool.and_eq_true, Int.toNat_add this (by decide)]
      rfl
    simp only [List.append_assoc, h.same, List.mem_map, List.mem_filter]
    constructor
    · rintro ⟨e, given, matched⟩
      have := (next e given).mp matched
      exact ⟨_, ⟨e, ⟨given, this.1⟩, rfl⟩, this.2⟩
    · rintro ⟨_, ⟨e, ⟨given, kept⟩, rfl⟩, matched⟩
      exact ⟨e, given, (next e given).mpr ⟨kept, matched⟩⟩

/-- A star reaches every position from the least end on. -/
theorem Tracks.star (h : Tracks path seen ends false) {least : Int} (found : ends.min? = some least) :
    Tracks path (seen ++ ['*']) (Py.range least (path.length + 1)) false := by
  obtain ⟨given, lowest⟩ := Py.min?_facts found
  have := h.inside least given
  refine ⟨fun e within => by have := Py.mem_range.mp within; omega, fun rest => ?_⟩
  have star (left) : accepts false ('*' :: rest) left = anyEnding (accepts false rest) left := rfl
  simp only [List.append_assoc, h.same, List.singleton_append, star, anyEnding_iff, Py.mem_range,
    List.drop_drop, List.length_drop]
  constructor
  · rintro ⟨e, given, n, _, matched⟩
    have := lowest e given
    have := h.inside e given
    exact ⟨(e.toNat + n : Nat), by omega, matched⟩
  · rintro ⟨e, _, matched⟩
    exact ⟨least, given, e.toNat - least.toNat, by omega, by rwa [Nat.add_sub_cancel' (by omega)]⟩

/-- A backslash leaves the ends, as does anything once there are none. -/
theorem Tracks.stay (h : Tracks path seen ends escaped) {now : Bool}
    (waits : ends = [] ∨ ∀ rest left, accepts escaped (c :: rest) left = accepts now rest left) :
    Tracks path (seen ++ [c]) ends now := by
  refine ⟨h.inside, fun rest => ?_⟩
  rw [List.append_assoc, h.same]
  rcases waits with rfl | waits
  · simp only [List.not_mem_nil, false_and]
  · simp only [List.singleton_append, waits]

end

/-- `path[e : e + 1] == c`, on the characters. -/
theorem slice_one (path : String) (c : Char) {e : Int} (h : 0 ≤ e) :
    Py.slice path e (e + 1) = String.singleton c ↔ (path.toList.drop e.toNat).take 1 = [c] := by
  simp only [Py.slice, ← String.toList_inj, Py.build_string, Py.items_string, String.toList_ofList,
    String.toList_singleton, List.drop_take, Py.drop_bound _ h]
  refine iff_of_eq (congrArg (· = [c]) (List.take_eq_take_iff.mpr ?_))
  rw [Py.bound, Py.bound, if_neg (by omega), if_neg (by omega), List.length_drop]
  omega

/-- The matcher that never backtracks gives the answers of the one that does. -/
theorem model_eq (pattern path : String) :
    model pattern path = .ok (accepts false pattern.toList path.toList) := by
  rw [Py.eq_ok]
  simp only [model, Py.ensures_bind]
  py_for (fun seen state => Tracks path.toList (seen.map String.toList).flatten state.1 state.2)
  · exact ⟨by simp, by simp⟩
  · rintro seen _ ⟨ends, escaped⟩ next tracks
    obtain ⟨c, -, rfl⟩ := List.mem_map.mp next.facts.1
    have is (d : Char) : String.singleton c = String.singleton d ↔ c = d := by
      simp only [← String.toList_inj, String.toList_singleton, List.singleton_inj]
    have mark : String.singleton c = "?" ↔ c = '?' := is '?'
    have star : String.singleton c = "*" ↔ c = '*' := is '*'
    have backslash : String.singleton c = "\\" ↔ c = '\\' := is '\\'
    simp only [Py.ensures_bind, Py.ensures_ite, Py.ensures_ok, Py.ensures_orRaise, mark, star,
      backslash, glob_match.Code.SPECIAL, contains_special, List.map_append, List.flatten_append,
      List.map_singleton, List.flatten_singleton, String.toList_singleton]
    refine ⟨fun plain => ?_, fun other => ?_⟩
    · rw [decide_eq_false fun h => plain.elim h.2 (· (.inr (.inr h.1)))]
      exact tracks.advance _ (·.take 1 = [c]) rfl (fun e h => decide_eq_decide.mpr (slice_one path c h))
        fun _ _ => if_pos plain
    obtain ⟨rfl, special⟩ : escaped = false ∧ IsSpecial c := by simpa using other
    refine ⟨?_, fun not_mark => ⟨?_, fun not_star => tracks.stay ?_⟩⟩
    · rintro rfl
      refine tracks.advance _ (!·.isEmpty) rfl (fun e h => ?_) fun _ _ => rfl
      rw [Bool.eq_iff_iff]
      simp only [Py.len_string, decide_eq_true_eq, Bool.not_eq_true', List.isEmpty_eq_false_iff,
        ne_eq, List.drop_eq_nil_iff]
      omega
    · rintro ⟨rfl, some⟩
      exact ⟨fun none => some (List.min?_eq_none_iff.mp none), fun _ found => tracks.star found⟩
    · rcases special with rfl | rfl | rfl
      · exact .inl (Decidable.not_not.mp fun some => not_star ⟨rfl, some⟩)
      · exact absurd rfl not_mark
      · exact .inr fun _ _ => rfl
  · rintro ⟨ends, escaped⟩ ⟨inside, same⟩
    have := same []
    rw [Py.flatten_chars, List.append_nil] at this
    simp only [Py.ensures_ok]
    rw [Bool.eq_iff_iff, this]
    simp only [accepts, decide_eq_true_eq, Bool.and_eq_true, List.isEmpty_iff, List.drop_eq_nil_iff,
      Py.len_string, Bool.not_eq_true', Bool.not_eq_true]
    refine ⟨fun h => ⟨_, h.1, by omega, h.2⟩, fun ⟨e, given, _, plain⟩ => ⟨?_, plain⟩⟩
    have := inside e given
    rwa [show (path.toList.length : Int) = e by omega]

end harness.globs
