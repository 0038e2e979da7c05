import LeanProof.Dicts

/-! Dicts by their keys and lookups, and sets by their members. -/

namespace Py

variable {κ ν α : Type}

namespace Dict

@[simp, grind =] theorem keys_nil : keys ([] : Dict κ ν) = [] := rfl
@[simp, grind =] theorem values_nil : values ([] : Dict κ ν) = [] := rfl
@[simp, grind =] theorem keys_append (a b : Dict κ ν) : keys (a ++ b) = keys a ++ keys b := by simp [keys]
@[simp, grind =] theorem keys_cons (p : κ × ν) (d : Dict κ ν) : keys (p :: d) = p.1 :: keys d := rfl
@[simp, grind =] theorem values_cons (p : κ × ν) (d : Dict κ ν) : values (p :: d) = p.2 :: values d := rfl
@[simp, grind =] theorem length_keys (d : Dict κ ν) : (keys d).length = d.length := by simp [keys]
@[simp, grind =] theorem length_values (d : Dict κ ν) : (values d).length = d.length := by simp [values]

theorem mem_item {d : Dict κ ν} {p : κ × ν} (h : p ∈ d) : p.1 ∈ keys d ∧ p.2 ∈ values d :=
  ⟨List.mem_map_of_mem h, List.mem_map_of_mem h⟩

theorem mem_keys {d : Dict κ ν} {k : κ} (h : k ∈ keys d) : ∃ v, (k, v) ∈ d := by simpa [keys] using h

grind_pattern mem_item => p ∈ d, keys d
grind_pattern mem_item => p ∈ d, values d
grind_pattern mem_keys => k ∈ keys d

variable [DecidableEq κ] (d items : Dict κ ν) (k key : κ) (v : ν)

@[simp, grind =] theorem get?_nil : get? ([] : Dict κ ν) k = none := rfl

@[grind =] theorem get?_cons (p : κ × ν) : get? (p :: d) k = if p.1 = k then some p.2 else get? d k := rfl

theorem get?_facts : (get? d k = none ↔ k ∉ keys d) ∧ ∀ v, get? d k = some v → (k, v) ∈ d ∧ v ∈ values d := by
  induction d <;> grind

grind_pattern get?_facts => get? d k

theorem get?_of_mem {p : κ × ν} (distinct : (keys d).Nodup) (h : p ∈ d) : get? d p.1 = some p.2 := by
  induction d <;> grind

grind_pattern get?_of_mem => (keys d).Nodup, p ∈ d

@[grind =] theorem get?_set : get? (set d key v) k = if key = k then some v else get? d k := by
  fun_induction set <;> grind

@[grind =] theorem keys_set : keys (set d key v) = if key ∈ keys d then keys d else keys d ++ [key] := by
  fun_induction set <;> grind

@[grind =] theorem length_set : (set d key v).length = if key ∈ keys d then d.length else d.length + 1 := by
  fun_induction set <;> grind

theorem mem_set {p : κ × ν} (h : p ∈ set d key v) : p ∈ d ∨ p = (key, v) := by
  fun_induction set <;> grind

theorem mem_values_set {x : ν} (h : x ∈ values (set d key v)) : x ∈ values d ∨ x = v := by
  fun_induction set <;> grind

grind_pattern mem_set => p ∈ set d key v
grind_pattern mem_values_set => x ∈ values (set d key v)

@[grind =] theorem sum_values_set (d : Dict κ Int) (n : Int) :
    (values (set d key n)).sum = (values d).sum - (get? d key).getD 0 + n := by
  fun_induction set <;> simp_all [get?] <;> omega

@[grind =] theorem get?_erase : get? (erase d key) k = if key = k then none else get? d k := by
  unfold erase
  induction d <;> grind

@[grind =] theorem mem_keys_erase : k ∈ keys (erase d key) ↔ k ∈ keys d ∧ k ≠ key := by
  unfold erase
  induction d <;> grind

@[simp, grind =] theorem mem_keys_update : k ∈ keys (update d items) ↔ k ∈ keys d ∨ k ∈ keys items := by
  unfold update
  induction items generalizing d with
  | nil => simp
  | cons p items ih => simp only [List.foldl_cons, ih, keys_set]; grind

theorem mem_update {p : κ × ν} (h : p ∈ update d items) : p ∈ d ∨ p ∈ items := by
  induction items generalizing d with
  | nil => exact .inl h
  | cons q items ih => have := ih _ h; grind

grind_pattern mem_update => p ∈ update d items

theorem length_update : d.length ≤ (update d items).length ∧ (update d items).length ≤ d.length + items.length := by
  induction items generalizing d with
  | nil => simp [update]
  | cons p items ih => have := ih (set d p.1 p.2); simp only [update, List.foldl_cons] at *; grind

grind_pattern length_update => update d items

theorem nodup_keys_update (distinct : (keys d).Nodup) : (keys (update d items)).Nodup := by
  induction items generalizing d with
  | nil => exact distinct
  | cons p items ih => exact ih (set d p.1 p.2) (by grind)

grind_pattern nodup_keys_update => keys (update d items)

omit [DecidableEq κ] in
@[grind =] theorem keys_map (f : α → κ × ν) (xs : List α) : keys (xs.map f) = xs.map fun x => (f x).1 := by
  simp [keys]

/-- Later items win. -/
theorem get?_update (distinct : (keys items).Nodup) :
    get? (update d items) k = (get? items k).or (get? d k) := by
  induction items generalizing d with
  | nil => simp [update]
  | cons p items ih => have := ih (set d p.1 p.2); simp only [update, List.foldl_cons] at *; grind

grind_pattern get?_update => get? (update d items) k

end Dict

namespace Set

variable [DecidableEq α] (s xs : List α) (x : α)

attribute [grind] add

@[simp, grind =] theorem mem_union : x ∈ union s xs ↔ x ∈ s ∨ x ∈ xs := by
  unfold union
  induction xs generalizing s <;> grind

theorem union_facts :
    (s.Nodup → (union s xs).Nodup) ∧ s.length ≤ (union s xs).length ∧
      (union s xs).length ≤ s.length + xs.length ∧ s <+: union s xs := by
  induction xs generalizing s with
  | nil => simp [union]
  | cons x xs ih =>
    obtain ⟨_, _, _, starts⟩ := ih (add s x)
    simp only [union, List.foldl_cons] at *
    exact ⟨by grind, by grind, by grind, .trans (by unfold add; split <;> simp) starts⟩

grind_pattern union_facts => union s xs

theorem union_of_nodup (distinct : (s ++ xs).Nodup) : union s xs = s ++ xs := by
  induction xs generalizing s with
  | nil => simp [union]
  | cons x xs ih =>
    have : add s x = s ++ [x] := by grind
    simpa [union, this] using ih (s ++ [x]) (by simpa using distinct)

grind_pattern union_of_nodup => union s xs

end Set

end Py
