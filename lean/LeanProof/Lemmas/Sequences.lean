import LeanProof.Lemmas.Numbers
import LeanProof.Sequences

/-! Sequences as plain lists, and what sorting does. -/

namespace Py

variable {α κ : Type}

-- Not plain `rfl`: `simp` would then leave the instance in an `if` at odds with its condition.
@[simp] theorem items_list (xs : List α) : items xs = xs := (rfl)
@[simp] theorem build_list (xs : List α) : (build xs : List α) = xs := (rfl)
@[simp] theorem items_string (s : String) : items s = s.toList := (rfl)
@[simp] theorem build_string (xs : List Char) : (build xs : String) = .ofList xs := (rfl)
theorem items_eq : (items : String → List Char) = String.toList := (rfl)
@[simp] theorem len_list (xs : List α) : len xs = xs.length := (rfl)
@[simp] theorem len_string (s : String) : len s = s.toList.length := (rfl)

attribute [grind] bound position
attribute [grind =] String.toList_append String.toList_ofList String.toList_singleton

theorem string_eq_empty {s : String} : s = "" ↔ s.toList = [] := String.toList_eq_nil_iff.symm

section Slices
variable (xs ys : List α) {i : Int}

theorem take_bound (h : 0 ≤ i) : xs.take (bound xs.length i) = xs.take i.toNat := by
  rw [bound, if_neg (by omega), ← List.take_eq_take_min]

theorem drop_bound (h : 0 ≤ i) : xs.drop (bound xs.length i) = xs.drop i.toNat := by
  rw [bound, if_neg (by omega), ← List.drop_eq_drop_min]

/-- `xs[:i]` where `i` is not negative. -/
theorem sliceTo_eq_take (h : 0 ≤ i) : sliceTo xs i = xs.take i.toNat := take_bound xs h

/-- `xs[i:]` where `i` is not negative. -/
theorem sliceFrom_eq_drop (h : 0 ≤ i) : sliceFrom xs i = xs.drop i.toNat := drop_bound xs h

/-- `xs[:-1]`. -/
theorem sliceTo_eq_dropLast : sliceTo xs (-1) = xs.dropLast := by
  rw [List.dropLast_eq_take]
  exact congrArg xs.take (by rw [bound, if_pos (by omega), items_list]; omega)

/-- `ys[:len(xs)] == xs` is how Python says that `xs` is a prefix of `ys`. -/
theorem sliceTo_len_eq_iff : sliceTo ys (len xs) = xs ↔ xs <+: ys := by
  rw [len_list, sliceTo_eq_take ys (by omega), List.prefix_iff_eq_take, eq_comm, Int.toNat_natCast]

/-- `xs[-1]`. -/
theorem get_last (x : α) : get (xs ++ [x]) (-1) = .ok x := by
  have : (-1 + (xs.length + 1 : Int)).toNat = xs.length := by omega
  simp [get, position, orRaise, this]
  omega

end Slices

/-- `xs * n`, on the items. -/
def repeated (xs : List α) (n : Int) : List α := (List.replicate n.toNat xs).flatten

theorem times_eq {σ : Type} [Seq σ α] (s : σ) (n : Int) : times s n = build (repeated (items s) n) := by
  grind [times, repeated, List.flatten_replicate_nil]

@[simp] theorem repeated_one (x : α) (n : Int) : repeated [x] n = List.replicate n.toNat x := by
  simp [repeated]

@[grind =] theorem length_repeated (xs : List α) (n : Int) :
    (repeated xs n).length = n.toNat * xs.length := by
  simp [repeated]

theorem mem_repeated {xs : List α} {n : Int} {x : α} (h : x ∈ repeated xs n) : x ∈ xs := by
  obtain ⟨_, copy, within⟩ := List.mem_flatten.mp h
  exact List.eq_of_mem_replicate copy ▸ within

grind_pattern mem_repeated => x ∈ repeated xs n

@[simp, grind =] theorem length_chars (s : String) : (chars s).length = s.toList.length := by
  simp [chars]

theorem mem_chars {s c : String} (h : c ∈ chars s) : chars c = [c] ∧ ∃ x ∈ s.toList, c.toList = [x] := by
  obtain ⟨x, _, rfl⟩ := List.mem_map.mp h
  simp_all [chars]

grind_pattern mem_chars => c ∈ chars s

@[simp, grind =] theorem chars_empty : chars "" = [] := rfl

@[simp, grind =] theorem chars_append (s t : String) : chars (s ++ t) = chars s ++ chars t := by
  simp [chars]

theorem flatten_chars (s : String) : ((chars s).map String.toList).flatten = s.toList := by
  unfold chars
  induction s.toList <;> simp_all

theorem chars_prefix {s t : String} (h : chars s <+: chars t) : s.toList <+: t.toList := by
  obtain ⟨rest, whole⟩ := h
  simp [← flatten_chars s, ← flatten_chars t, ← whole]

grind_pattern flatten_chars => chars s
grind_pattern chars_prefix => chars s <+: chars t

theorem empty_or_longer (xs : List α) : xs = [] ∨ 0 < xs.length := by cases xs <;> simp

grind_pattern empty_or_longer => position xs.length (-1)

@[simp, grind =] theorem length_byteValues (b : Bytes) : (byteValues b).length = b.length := by
  simp [byteValues]

theorem mem_byteValues {b : Bytes} {x : Int} (h : x ∈ byteValues b) : 0 ≤ x ∧ x < 256 := by
  obtain ⟨byte, _, rfl⟩ := List.mem_map.mp h
  have := byte.toNat_lt
  omega

grind_pattern mem_byteValues => x ∈ byteValues b

@[simp, grind =] theorem length_enumerate (xs : List α) (start : Int) :
    (enumerate xs start).length = xs.length := by
  simp [enumerate]

theorem getElem?_enumerate {xs : List α} {start : Int} {i : Nat} {pair : Int × α}
    (h : (enumerate xs start)[i]? = some pair) : pair.1 = start + i ∧ xs[i]? = some pair.2 := by
  grind [enumerate]

grind_pattern getElem?_enumerate => (enumerate xs start)[i]?, some pair

theorem mem_enumerate {xs : List α} {start : Int} {pair : Int × α} (h : pair ∈ enumerate xs start) :
    start ≤ pair.1 ∧ xs[(pair.1 - start).toNat]? = some pair.2 ∧ pair.2 ∈ xs := by
  obtain ⟨i, found⟩ := List.getElem?_of_mem h
  have := getElem?_enumerate found
  grind

grind_pattern mem_enumerate => pair ∈ enumerate xs start

theorem map_snd_enumerate (xs : List α) (start : Int) : (enumerate xs start).map (·.2) = xs := by
  simp [enumerate, Function.comp_def]

grind_pattern map_snd_enumerate => enumerate xs start

theorem take_next (xs : List α) (m n : Nat) (h : m = n + 1) : xs.take m = xs.take n ++ xs[n]?.toList :=
  h ▸ List.take_add_one

grind_pattern take_next => xs.take m, xs.take n

theorem mem_first_or_rest {xs : List α} {x : α} {n : Nat} (one : n ≤ 1) (h : x ∈ xs) :
    xs[0]? = some x ∨ x ∈ xs.drop n := by
  match xs, n with
  | _ :: _, 0 | _ :: _, 1 => grind

grind_pattern mem_first_or_rest => x ∈ xs, xs.drop n

theorem mem_of_index {xs : List α} {i : Int} {x : α} (h : xs[position xs.length i]? = some x) : x ∈ xs :=
  List.mem_of_getElem? h

grind_pattern mem_of_index => xs[position xs.length i]?, some x

theorem mem_zip {xs : List α} {ys : List κ} {pair : α × κ} (h : pair ∈ xs.zip ys) :
    ∃ i : Nat, xs[i]? = some pair.1 ∧ ys[i]? = some pair.2 := by
  obtain ⟨i, found⟩ := List.getElem?_of_mem h
  exact ⟨i, List.getElem?_zip_eq_some.mp found⟩

grind_pattern mem_zip => pair ∈ xs.zip ys

@[simp, grind =] theorem length_accumulate (xs : List Int) : (accumulate xs).length = xs.length := by
  simp [accumulate]

theorem insertSorted_perm (le : α → α → Bool) (x : α) (xs : List α) :
    (insertSorted le x xs).Perm (x :: xs) := by
  fun_induction insertSorted with
  | case1 | case2 => exact .refl _
  | case3 y ys _ ih => exact (ih.cons y).trans (.swap ..)

theorem stableSort_perm (le : α → α → Bool) (xs : List α) : (stableSort le xs).Perm xs := by
  unfold stableSort
  split
  · clear ‹_ ≤ _›
    induction xs with
    | nil => exact .refl _
    | cons x xs ih => exact (insertSorted_perm ..).trans (ih.cons x)
  · exact List.mergeSort_perm ..

theorem stableSort_pairwise {le : α → α → Bool} (trans : ∀ a b c, le a b → le b c → le a c)
    (total : ∀ a b, le a b || le b a) (xs : List α) : (stableSort le xs).Pairwise (le · ·) := by
  have inserted (x : α) (ys : List α) (h : ys.Pairwise (le · ·)) :
      (insertSorted le x ys).Pairwise (le · ·) := by
    fun_induction insertSorted with
    | case1 => simp
    | case2 y ys _ => have := trans x y; simp only [List.pairwise_cons] at h ⊢; grind
    | case3 y ys _ ih =>
      have := fun z => @List.Perm.mem_iff _ z _ _ (insertSorted_perm le x ys)
      have := total x y
      simp only [List.pairwise_cons] at h ⊢
      grind
  unfold stableSort
  split
  · clear ‹_ ≤ _›
    induction xs with
    | nil => simp
    | cons x xs ih => exact inserted _ _ ih
  · exact List.pairwise_mergeSort trans total xs

section Sorting
variable [Ordered κ] (key : α → κ) (xs : List α)

theorem sortedBy_perm : (sortedBy key xs).Perm xs := stableSort_perm ..

@[simp, grind =] theorem length_sortedBy : (sortedBy key xs).length = xs.length :=
  (sortedBy_perm ..).length_eq

@[simp, grind =] theorem mem_sortedBy {x : α} : x ∈ sortedBy key xs ↔ x ∈ xs :=
  (sortedBy_perm ..).mem_iff

@[simp, grind =] theorem nodup_sortedBy : (sortedBy key xs).Nodup ↔ xs.Nodup :=
  (sortedBy_perm ..).nodup_iff

@[simp, grind =] theorem count_sortedBy [BEq α] (x : α) : (sortedBy key xs).count x = xs.count x :=
  (sortedBy_perm ..).count_eq x

theorem mem_sortedBy_of_mem {x : α} (h : x ∈ xs) : x ∈ sortedBy key xs := by simpa

grind_pattern mem_sortedBy_of_mem => sortedBy key xs, x ∈ xs

theorem minBy_mem {x : α} (h : minBy key xs = some x ∨ maxBy key xs = some x) : x ∈ xs := by
  have chosen (better : α → α → Bool) (ys : List α) : ∀ first,
      ys.foldl (fun best y => if better best y then y else best) first ∈ first :: ys := by
    induction ys <;> grind
  cases xs with
  | nil => simp [minBy, maxBy] at h
  | cons first ys =>
    simp only [minBy, maxBy, Option.some.injEq] at h
    rcases h with rfl | rfl <;> apply chosen

grind_pattern minBy_mem => minBy key xs, some x
grind_pattern minBy_mem => maxBy key xs, some x

@[simp, grind =] theorem minBy_eq_none : minBy key xs = none ↔ xs = [] := by cases xs <;> simp [minBy]
@[simp, grind =] theorem maxBy_eq_none : maxBy key xs = none ↔ xs = [] := by cases xs <;> simp [maxBy]

end Sorting

@[simp] theorem less_int (a b : Int) : less a b = decide (a < b) := (rfl)

theorem maxBy_greatest {key : α → Int} {xs : List α} {m x : α} (h : maxBy key xs = some m)
    (mem : x ∈ xs) : key x ≤ key m := by
  cases xs with
  | nil => simp at mem
  | cons first ys =>
    simp only [maxBy, less_int, Option.some.injEq] at h
    induction ys generalizing first x with
    | nil => simp_all
    | cons y ys ih => have := fun x mem => @ih x _ mem h; grind

theorem minBy_least {key : α → Int} {xs : List α} {m x : α} (h : minBy key xs = some m)
    (mem : x ∈ xs) : key m ≤ key x := by
  have : maxBy (fun x => -key x) xs = some m := by cases xs <;> simp_all [minBy, maxBy]
  have := maxBy_greatest this mem
  omega

grind_pattern maxBy_greatest => maxBy key xs, some m, x ∈ xs
grind_pattern minBy_least => minBy key xs, some m, x ∈ xs

theorem sortedBy_pairwise (key : α → Int) (xs : List α) :
    (sortedBy key xs).Pairwise (key · ≤ key ·) :=
  (stableSort_pairwise (by simp; omega) (by simp; omega) xs).imp (by simp)

theorem sortedBy_ascends (key : α → Int) (xs : List α) {i j : Nat} (hi : i < (sortedBy key xs).length)
    (hj : j < (sortedBy key xs).length) (h : i ≤ j) :
    key (sortedBy key xs)[i] ≤ key (sortedBy key xs)[j] := by
  have := List.pairwise_iff_getElem.mp (sortedBy_pairwise key xs) i j hi hj
  grind

grind_pattern sortedBy_ascends => (sortedBy key xs)[i], (sortedBy key xs)[j]

/-- Sorted lists of integers with the same items are equal. -/
theorem sorted_eq {xs ys : List Int} (same : xs.Perm ys) (ascends : ys.Pairwise (· ≤ ·)) :
    sortedBy id xs = ys :=
  ((sortedBy_perm id xs).trans same).eq_of_pairwise (le := (· ≤ ·)) (by omega)
    (sortedBy_pairwise id xs) ascends

@[simp] theorem sorted_sorted (xs : List Int) : sortedBy id (sortedBy id xs) = sortedBy id xs :=
  sorted_eq (.refl _) (sortedBy_pairwise id xs)

@[simp] theorem sorted_reverse (xs : List Int) : sortedBy id xs.reverse = sortedBy id xs :=
  sorted_eq (xs.reverse_perm.trans (sortedBy_perm id xs).symm) (sortedBy_pairwise id xs)

@[simp, grind =] theorem sum_sortedBy [Ordered κ] (key : Int → κ) (xs : List Int) :
    (sortedBy key xs).sum = xs.sum := by
  have same := sortedBy_perm key xs
  generalize sortedBy key xs = ys at same
  induction same <;> grind

end Py
