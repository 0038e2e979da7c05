import LeanProof.Lemmas.Decoding
import LeanProof.Numerals

/-! Stripping, searching, splitting and joining, and the lengths of encodings and numerals. -/

namespace Py

variable {α : Type}

theorem dropWhile_facts (drop : α → Bool) (xs : List α) :
    xs.dropWhile drop <:+ xs ∧ (xs.dropWhile drop).length ≤ xs.length ∧
      ∀ x rest, xs.dropWhile drop = x :: rest → drop x = false := by
  refine ⟨List.dropWhile_suffix _, (List.dropWhile_suffix _).length_le, fun x rest h => ?_⟩
  simpa [h] using List.head?_dropWhile_not drop xs

grind_pattern dropWhile_facts => xs.dropWhile drop

theorem dropLastWhile_facts (drop : α → Bool) (xs : List α) :
    dropLastWhile drop xs <+: xs ∧ (dropLastWhile drop xs).length ≤ xs.length := by
  have : dropLastWhile drop xs <+: xs := by
    simpa [dropLastWhile] using List.reverse_prefix.mpr (List.dropWhile_suffix (l := xs.reverse) drop)
  exact ⟨this, this.length_le⟩

grind_pattern dropLastWhile_facts => dropLastWhile drop xs

@[simp] theorem dropWhile_twice (drop : α → Bool) (xs : List α) :
    (xs.dropWhile drop).dropWhile drop = xs.dropWhile drop := by
  induction xs with
  | nil => rfl
  | cons x xs ih => cases h : drop x <;> simp [h, ih]

@[simp] theorem dropLastWhile_twice (drop : α → Bool) (xs : List α) :
    dropLastWhile drop (dropLastWhile drop xs) = dropLastWhile drop xs := by
  simp [dropLastWhile]

theorem not_starts_dropped {drop : α → Bool} {xs : List α} {x : α} (h : [x] <+: xs.dropWhile drop) :
    drop x = false := by
  obtain ⟨rest, same⟩ := h
  exact (dropWhile_facts drop xs).2.2 x rest same.symm

theorem not_starts_stripped {drop other : α → Bool} {xs : List α} {x : α}
    (h : [x] <+: dropLastWhile other (xs.dropWhile drop)) : drop x = false :=
  not_starts_dropped (h.trans (dropLastWhile_facts ..).1)

theorem not_ends_dropped {drop : α → Bool} {xs : List α} {x : α} (h : [x] <:+ dropLastWhile drop xs) :
    drop x = false :=
  not_starts_dropped (xs := xs.reverse) (by simpa [dropLastWhile] using List.reverse_prefix.mpr h)

grind_pattern not_starts_dropped => [x] <+: xs.dropWhile drop
grind_pattern not_starts_stripped => [x] <+: dropLastWhile other (xs.dropWhile drop)
grind_pattern not_ends_dropped => [x] <:+ dropLastWhile drop xs

/-- Stripping the right end uncovers nothing at the left. -/
@[simp] theorem dropWhile_stripped (drop : α → Bool) (xs : List α) :
    (dropLastWhile drop (xs.dropWhile drop)).dropWhile drop = dropLastWhile drop (xs.dropWhile drop) := by
  cases h : dropLastWhile drop (xs.dropWhile drop) with
  | nil => rfl
  | cons x rest => simp [not_starts_stripped (x := x) ⟨rest, h.symm⟩]

theorem prefix_of_suffix {xs ys zs : List α} (a : xs <+: ys) (b : ys <:+ zs) : xs <:+: zs :=
  a.isInfix.trans b.isInfix

grind_pattern prefix_of_suffix => xs <+: ys, ys <:+ zs

theorem drop_take_infix (xs : List α) (i j : Nat) : (xs.take j).drop i <:+: xs :=
  (List.drop_suffix ..).isInfix.trans (List.take_prefix ..).isInfix

grind_pattern drop_take_infix => (xs.take j).drop i

theorem take_is_prefix (xs : List α) (n : Nat) : xs.take n <+: xs := List.take_prefix ..
theorem drop_is_suffix (xs : List α) (n : Nat) : xs.drop n <:+ xs := List.drop_suffix ..

grind_pattern take_is_prefix => xs.take n
grind_pattern drop_is_suffix => xs.drop n

theorem singleton_infix {x : α} {xs : List α} : [x] <:+: xs ↔ x ∈ xs :=
  ⟨fun h => h.mem (by simp), fun h => by
    obtain ⟨a, b, rfl⟩ := List.append_of_mem h
    exact ⟨a, b, by simp⟩⟩

theorem intercalate_nil (parts : List (List α)) : [].intercalate parts = parts.flatten := by
  induction parts with
  | nil => rfl
  | cons first rest ih => cases rest <;> simp_all [List.intercalate]

theorem intercalate_cons (sep first : List α) (rest : List (List α)) :
    sep.intercalate (first :: rest) = first ++ rest.flatMap (sep ++ ·) := by
  induction rest generalizing first <;> simp_all [List.intercalate]

theorem length_flatten_chars {parts : List String} (h : ∀ part ∈ parts, part.toList.length = 1) :
    (parts.map String.toList).flatten.length = parts.length := by
  induction parts <;> grind

theorem length_flatten_toList (parts : List String) :
    (parts.map String.toList).flatten.length = parts.length ∨ ∃ p ∈ parts, p.toList.length ≠ 1 := by
  have := @length_flatten_chars parts
  grind

grind_pattern length_flatten_toList => (parts.map String.toList).flatten

section Search
variable [DecidableEq α]

theorem findFrom_facts (part xs : List α) (offset : Nat) :
    (0 ≤ findFrom part offset xs ↔ part <:+: xs) ∧ -1 ≤ findFrom part offset xs ∧
      (0 ≤ findFrom part offset xs → offset ≤ findFrom part offset xs ∧
        findFrom part offset xs + part.length ≤ offset + xs.length ∧
        part <+: xs.drop ((findFrom part offset xs).toNat - offset)) := by
  fun_induction findFrom with
  | case1 | case2 => simp_all
  | case3 offset x xs h =>
    have starts := List.isPrefixOf_iff_prefix.mp h
    have := starts.length_le
    simp_all [starts.isInfix]
    omega
  | case4 offset x xs h ih =>
    simp only [List.infix_cons_iff, List.isPrefixOf_iff_prefix] at h ⊢
    generalize findFrom part (offset + 1) xs = found at ih ⊢
    refine ⟨by simp [h, ih.1], ih.2.1, fun n => ?_⟩
    obtain ⟨_, _, there⟩ := ih.2.2 n
    rw [show found.toNat - offset = found.toNat - (offset + 1) + 1 by omega]
    exact ⟨by omega, by simp; omega, there⟩

grind_pattern findFrom_facts => findFrom part offset xs

theorem contains_iff {σ : Type} [Seq σ α] {s part : σ} : contains s part ↔ items part <:+: items s := by
  exact decide_eq_true_iff.trans (findFrom_facts (items part) (items s) 0).1

theorem join_pieces {sep : List α} (some : sep ≠ []) (limit : Int) (skip : Nat) (xs : List α) :
    (pieces sep limit skip xs).1 ++ (pieces sep limit skip xs).2.flatMap (sep ++ ·) = xs.drop skip := by
  fun_induction pieces with
  | case1 => simp
  | case2 _ _ _ _ ih => simpa using ih
  | case3 limit x xs h rest ih =>
    obtain ⟨after, whole⟩ := List.isPrefixOf_iff_prefix.mp h.2
    obtain ⟨first, others, rfl⟩ := List.exists_cons_of_ne_nil some
    simp_all +zetaDelta
    grind
  | case4 _ _ _ _ _ ih => simpa +zetaDelta using ih

/-- Joining undoes splitting. -/
theorem join_split (s sep : String) (limit : Int) (some : sep.toList ≠ []) :
    sep.toList.intercalate ((split s sep limit).map String.toList) = s.toList := by
  simpa [split, intercalate_cons, Function.comp_def] using join_pieces some limit 0 s.toList

/-- The same, where `simp` has already spelt out the separator. -/
theorem join_split_spelt {s sep : String} {c : Char} {rest : List Char} {limit : Int}
    (same : sep.toList = c :: rest) :
    (c :: rest).intercalate ((split s sep limit).map String.toList) = s.toList :=
  same ▸ join_split s sep limit (by simp [same])

grind_pattern join_split => split s sep limit

theorem split_ne_nil {σ : Type} [Seq σ α] (s sep : σ) (limit : Int) : 0 < (split s sep limit).length := by
  simp [split]

grind_pattern split_ne_nil => split s sep limit

theorem first_piece (s sep piece : String) (limit : Int) (h : (split s sep limit)[0]? = some piece) :
    piece.toList <+: s.toList ∧ piece ∈ split s sep limit := by
  have starts (xs : List Char) : (pieces sep.toList limit 0 xs).1 <+: xs := by
    induction xs with
    | nil => simp [pieces]
    | cons x xs ih => unfold pieces; split <;> simp [ih]
  refine ⟨?_, List.mem_of_getElem? h⟩
  obtain rfl : String.ofList (pieces sep.toList limit 0 s.toList).1 = piece := by simpa [split] using h
  simpa using starts s.toList

grind_pattern first_piece => (split s sep limit)[0]?, some piece

theorem not_mem_pieces (c : α) {limit : Int} (all : limit < 0) (skip : Nat) (xs : List α) :
    c ∉ (pieces [c] limit skip xs).1 ∧ ∀ piece ∈ (pieces [c] limit skip xs).2, c ∉ piece := by
  fun_induction pieces <;> grind

/-- No piece holds a separator of one character. -/
theorem not_mem_split {s sep piece : String} {c : Char} (one : sep.toList = [c])
    (h : piece ∈ split s sep) : c ∉ piece.toList := by
  have := not_mem_pieces c (limit := -1) (by omega) 0 s.toList
  simp only [split, items_string, one, List.mem_map, build_string] at h
  grind

theorem pieces_one (c : α) (new : List α) {limit : Int} (all : limit < 0) (xs : List α) :
    (pieces [c] limit 0 xs).1 ++ (pieces [c] limit 0 xs).2.flatMap (new ++ ·) =
      xs.flatMap fun x => if x = c then new else [x] := by
  induction xs generalizing limit with
  | nil => simp [pieces]
  | cons x xs ih =>
    have := ih all
    have := @ih (limit - 1) (by omega)
    by_cases same : c = x <;> simp_all [pieces, Int.ne_of_lt all, Ne.symm]

/-- Replacing one character works character by character. -/
theorem replace_one {s old new : String} {c : Char} (one : old.toList = [c]) :
    (replace s old new).toList = s.toList.flatMap fun x => if x = c then new.toList else [x] := by
  simpa [replace, one, join, split, intercalate_cons, Function.comp_def] using
    pieces_one c new.toList (limit := -1) (by omega) s.toList

/-- The same, in the form in which `simp` can find the character. -/
theorem replace_char {s old new : String} (one : old.toList.length = 1) :
    replace s old new = .ofList (s.toList.flatMap fun x => if [x] = old.toList then new.toList else [x]) := by
  obtain ⟨c, h⟩ := List.length_eq_one_iff.mp one
  simp [← String.toList_inj, replace_one h, h]

theorem split_char {s sep piece : String} (one : sep.toList.length = 1) (h : piece ∈ split s sep) :
    ∃ c, sep.toList = [c] ∧ c ∉ piece.toList := by
  obtain ⟨c, same⟩ := List.length_eq_one_iff.mp one
  exact ⟨c, same, not_mem_split same h⟩

grind_pattern split_char => piece ∈ split s sep

theorem count_nonneg {σ : Type} [Seq σ α] (s part : σ) : 0 ≤ count s part := by
  have := split_ne_nil s part (-1)
  grind [count, len]

grind_pattern count_nonneg => count s part

end Search

section OneSeparator
variable {sep : String} {c : Char} (one : sep.toList = [c])
include one

/-- Splitting at one character is Lean's `splitOn`. -/
theorem split_eq_splitOn (s : String) : split s sep = (s.toList.splitOn c).map String.ofList := by
  have same (xs : List Char) : ∀ limit < 0,
      (pieces [c] limit 0 xs).1 :: (pieces [c] limit 0 xs).2 = xs.splitOn c := by
    induction xs with
    | nil => simp [pieces]
    | cons x xs ih =>
      intro limit all
      rw [List.splitOn_cons_eq_if_modifyHead]
      by_cases here : c = x
      · simp [pieces, ← here, Int.ne_of_lt all, ih (limit - 1) (by omega)]
      · simp [pieces, here, Ne.symm here, ← ih limit all]
  simp only [split, items_string, one, same _ (-1) (by omega)]
  rfl

theorem split_append_sep (s t : String) : split (s ++ sep ++ t) sep = split s sep ++ split t sep := by
  simp [split_eq_splitOn one, one, List.splitOn_append_cons_self]

theorem split_without_sep {s : String} (h : c ∉ s.toList) : split s sep = [s] := by
  simp [split_eq_splitOn one, List.splitOn_eq_singleton h]

/-- Splitting undoes joining, if there are parts and none holds the separator. -/
theorem split_join {parts : List String} (some : parts ≠ []) (h : ∀ part ∈ parts, c ∉ part.toList) :
    split (join sep parts) sep = parts := by
  rw [split_eq_splitOn one, join, build_string, String.toList_ofList, items_string, one,
    List.splitOn_intercalate c (by simpa using h) (by simpa using some)]
  simp [Function.comp_def]

end OneSeparator

theorem length_flatMap_between {β : Type} {f : α → List β} {low high : Nat} (xs : List α)
    (h : ∀ x, low ≤ (f x).length ∧ (f x).length ≤ high) :
    low * xs.length ≤ (xs.flatMap f).length ∧ (xs.flatMap f).length ≤ high * xs.length := by
  induction xs with
  | nil => simp
  | cons x xs ih =>
    have := h x
    simp only [List.flatMap_cons, List.length_append, List.length_cons, Nat.mul_succ]
    omega

theorem length_flatMap_short {β : Type} (f : α → List β) (xs : List α) :
    ((xs.flatMap f).length ≤ xs.length ∨ ∃ x ∈ xs, 1 < (f x).length) ∧
      (xs.length ≤ (xs.flatMap f).length ∨ ∃ x ∈ xs, (f x).length = 0) := by
  induction xs with
  | nil => simp
  | cons x xs ih => simp only [List.flatMap_cons, List.length_append, List.length_cons]; grind

grind_pattern length_flatMap_short => xs.flatMap f

/-- UTF-8 takes one to four bytes for a character. -/
theorem length_utf8 (s : String) :
    s.toList.length ≤ (utf8 s).length ∧ (utf8 s).length ≤ 4 * s.toList.length := by
  have := length_flatMap_between (f := String.utf8EncodeChar) (low := 1) (high := 4) s.toList
    fun c => by simpa using ⟨c.utf8Size_pos, c.utf8Size_le_four⟩
  unfold utf8
  omega

grind_pattern length_utf8 => utf8 s

@[simp, grind =] theorem utf8_append (s t : String) : utf8 (s ++ t) = utf8 s ++ utf8 t := by simp [utf8]
@[simp, grind =] theorem utf8_empty : utf8 "" = [] := rfl

theorem utf8_prefix {s t : String} (h : s.toList <+: t.toList) : utf8 s <+: utf8 t := by
  obtain ⟨rest, whole⟩ := h
  simp [utf8, ← whole]

/-- UTF-16 takes two or four bytes for a character. -/
theorem length_utf16 (s : String) :
    2 * s.toList.length ≤ (utf16le s).length ∧ (utf16le s).length ≤ 4 * s.toList.length ∧
      (utf16le s).length % 2 = 0 ∧ (utf16be s).length = (utf16le s).length := by
  have units := length_flatMap_between (f := utf16Units) (low := 1) (high := 2) s.toList
    (by grind [utf16Units])
  have pairs (f : Nat → Bytes) := length_flatMap_between (f := f) (low := 2) (high := 2)
    (s.toList.flatMap utf16Units)
  have := pairs (fun unit => [.ofNat unit, .ofNat (unit / 256)]) (by simp)
  have := pairs (fun unit => [.ofNat (unit / 256), .ofNat unit]) (by simp)
  unfold utf16le utf16be
  omega

grind_pattern length_utf16 => utf16le s
grind_pattern length_utf16 => utf16be s

theorem length_digits (n : Int) (base : Nat) : 0 < (digits n base).toList.length := by
  simpa [digits] using Nat.length_toDigits_pos

theorem length_str (n : Int) : 0 < (str n).toList.length := by
  have := length_digits n 10
  grind [str]

grind_pattern length_digits => digits n base
grind_pattern length_str => str n

end Py
