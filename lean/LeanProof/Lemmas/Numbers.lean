import LeanProof.Numbers

/-! Division by a variable, ranges, sums and bits. `grind` finds these facts by their patterns. -/

namespace Py

attribute [grind] Py.abs Py.ofBool

theorem division (a b : Int) :
    b * quotient a b + remainder a b = a ∧ quotient a b * b + remainder a b = a ∧
      (0 < b → 0 ≤ remainder a b ∧ remainder a b < b) ∧ (b < 0 → b < remainder a b ∧ remainder a b ≤ 0) := by
  refine ⟨Int.mul_fdiv_add_fmod a b, Int.fdiv_mul_add_fmod a b, fun h => ?_, fun h => ?_⟩
  · exact ⟨Int.fmod_nonneg_of_pos a h, Int.fmod_lt_of_pos a h⟩
  · have := Int.neg_fmod_neg a b
    have := Int.fmod_nonneg_of_pos (-a) (b := -b) (by omega)
    have := Int.fmod_lt_of_pos (-a) (b := -b) (by omega)
    unfold remainder
    omega

grind_pattern division => quotient a b
grind_pattern division => remainder a b

theorem quotient_size (a b : Int) (h : 0 < b) :
    (0 ≤ a → 0 ≤ quotient a b ∧ quotient a b ≤ a) ∧ (a < 0 → a ≤ quotient a b ∧ quotient a b < 0) ∧
      (0 ≤ a → a < b → quotient a b = 0 ∧ remainder a b = a) ∧ (b ≤ a → 1 ≤ quotient a b) ∧
      (0 < a → 1 < b → quotient a b < a) := by
  rw [quotient, remainder, Int.fdiv_eq_ediv_of_nonneg a (by omega), Int.fmod_eq_emod_of_nonneg a (by omega)]
  refine ⟨fun n => ⟨Int.ediv_nonneg n (by omega), Int.ediv_le_self b n⟩,
    fun n => ⟨Int.le_ediv_of_mul_le h ?_, Int.ediv_neg_of_neg_of_pos n h⟩,
    fun n l => ⟨Int.ediv_eq_zero_of_lt n l, Int.emod_eq_of_lt n l⟩,
    fun l => Int.le_ediv_of_mul_le h (by omega), fun n l => Int.ediv_lt_of_lt_mul h ?_⟩
  · simpa using Int.mul_le_mul_of_nonpos_left (a := a) (b := b) (c := 1) (by omega) h
  · simpa using Int.mul_lt_mul_of_pos_left l n

grind_pattern quotient_size => quotient a b
grind_pattern quotient_size => remainder a b

theorem remainder_of_dvd {a b : Int} (h : b ∣ a) : remainder a b = 0 := Int.fmod_eq_zero_of_dvd h

@[simp] theorem remainder_mul_left (a b : Int) : remainder (a * b) b = 0 := Int.mul_fmod_left a b
@[simp] theorem remainder_mul_right (a b : Int) : remainder (b * a) b = 0 := Int.mul_fmod_right b a

/-- For `(a - a % b) % b` and its kin, where no product is in sight. -/
theorem remainder_near (a c b : Int) (h : c = a - remainder a b ∨ c = a - remainder a b + b ∨ c = remainder a b - a) :
    remainder c b = 0 := by
  have := (division a b).1
  apply remainder_of_dvd
  rcases h with h | h | h
  · exact ⟨quotient a b, by omega⟩
  · exact ⟨quotient a b + 1, by grind⟩
  · exact ⟨-quotient a b, by grind⟩

grind_pattern remainder_near => remainder a b, remainder c b
grind_pattern remainder_near => quotient a b, remainder c b

theorem product_sign (a b : Int) :
    (0 ≤ a → 0 ≤ b → 0 ≤ a * b) ∧ (a ≤ 0 → b ≤ 0 → 0 ≤ a * b) ∧ (0 ≤ a → b ≤ 0 → a * b ≤ 0) ∧
      (a ≤ 0 → 0 ≤ b → a * b ≤ 0) ∧ (1 ≤ a → 0 ≤ b → b ≤ a * b) ∧ (0 ≤ a → 1 ≤ b → a ≤ a * b) :=
  ⟨Int.mul_nonneg, Int.mul_nonneg_of_nonpos_of_nonpos, Int.mul_nonpos_of_nonneg_of_nonpos,
    Int.mul_nonpos_of_nonpos_of_nonneg,
    fun h n => by simpa using Int.mul_le_mul_of_nonneg_right h n,
    fun n h => by simpa using Int.mul_le_mul_of_nonneg_left h n⟩

theorem product_order (a b c : Int) (n : 0 ≤ a) (h : b ≤ c) : a * b ≤ a * c ∧ b * a ≤ c * a :=
  ⟨Int.mul_le_mul_of_nonneg_left h n, Int.mul_le_mul_of_nonneg_right h n⟩

/-- A share of a whole, such as a percentage. -/
theorem share_size (a b c : Int) (h : 0 ≤ a ∧ 0 ≤ b ∧ 0 < c) :
    0 ≤ a * b / c ∧ (b ≤ c → a * b / c ≤ a) ∧ (a ≤ c → a * b / c ≤ b) ∧ (c ≤ b → a ≤ a * b / c) :=
  ⟨Int.ediv_nonneg (Int.mul_nonneg h.1 h.2.1) (by omega),
    fun less => Int.ediv_le_of_le_mul h.2.2 (product_order a b c h.1 less).1,
    fun less => Int.ediv_le_of_le_mul h.2.2 (Int.mul_comm c b ▸ (product_order b a c h.2.1 less).2),
    fun more => Int.le_ediv_of_mul_le h.2.2 (product_order a c b h.1 more).1⟩

theorem quotient_share (a b c : Int) (h : 0 ≤ a ∧ 0 ≤ b ∧ 0 < c) :
    (b ≤ c → quotient (a * b) c ≤ a) ∧ (a ≤ c → quotient (a * b) c ≤ b) ∧ 0 ≤ quotient (a * b) c := by
  have := share_size a b c h
  rw [quotient, Int.fdiv_eq_ediv_of_nonneg _ (by omega)]
  omega

grind_pattern share_size => a * b / c
grind_pattern quotient_share => quotient (a * b) c

namespace Products
/-! These match every product, which slows `grind` down, so they are for `open Py.Products`. -/
scoped grind_pattern product_sign => a * b
scoped grind_pattern product_order => a * b, a * c
scoped grind_pattern product_order => b * a, c * a
end Products

theorem square_nonneg (a : Int) : 0 ≤ a ^ 2 := by have := product_sign a a; grind

grind_pattern square_nonneg => a ^ 2

theorem power_pos (a : Int) (n : Nat) (h : 0 < a) : 0 < a ^ n := Int.pow_pos h

grind_pattern power_pos => a ^ n

theorem bitAnd_size (a b : Int) (h : 0 ≤ b) : 0 ≤ bitAnd a b ∧ bitAnd a b ≤ b ∧
    0 ≤ bitAnd b a ∧ bitAnd b a ≤ b := by
  obtain ⟨b, rfl⟩ := Int.eq_ofNat_of_zero_le h
  cases a with
  | ofNat a =>
    have := @Nat.and_le_right a b
    have := @Nat.and_le_left b a
    simp only [bitAnd, Int.ofNat_eq_natCast]
    omega
  | negSucc a => simp only [bitAnd, Int.ofNat_eq_natCast]; omega

grind_pattern bitAnd_size => bitAnd a b
grind_pattern bitAnd_size => bitAnd b a

@[simp, grind =] theorem length_range (a b : Int) : (range a b).length = (b - a).toNat := by
  simp [range]

@[simp, grind =] theorem mem_range {a b i : Int} : i ∈ range a b ↔ a ≤ i ∧ i < b := by
  simp only [range, List.mem_map, List.mem_range]
  exact ⟨by omega, fun _ => ⟨(i - a).toNat, by omega⟩⟩

@[grind =] theorem getElem?_range (a b : Int) (i : Nat) :
    (range a b)[i]? = if a + i < b then some (a + i) else none := by
  grind [range]

theorem mem_rangeBy {a b step i : Int} (up : 0 < step) (h : i ∈ rangeBy a b step) :
    a ≤ i ∧ i < b := by
  simp only [rangeBy, List.mem_map, List.mem_range] at h
  obtain ⟨k, less, rfl⟩ := h
  have := division (a - b) step
  have := product_sign k step
  have := product_order step (k + 1) (-quotient (a - b) step) (by omega) (by omega)
  grind

grind_pattern mem_rangeBy => i ∈ rangeBy a b step

theorem sum_at_least {xs : List Int} {low : Int} (h : ∀ x ∈ xs, low ≤ x) : low * xs.length ≤ xs.sum := by
  induction xs <;> simp_all [Int.mul_add] <;> omega

theorem sum_at_most {xs : List Int} {high : Int} (h : ∀ x ∈ xs, x ≤ high) : xs.sum ≤ high * xs.length := by
  induction xs <;> simp_all [Int.mul_add] <;> omega

theorem sum_size (xs : List Int) :
    (xs.sum < 0 → ∃ x ∈ xs, x < 0) ∧ (xs.length < xs.sum → ∃ x ∈ xs, 1 < x) := by
  have := @sum_at_least xs 0
  have := @sum_at_most xs 1
  grind

grind_pattern sum_size => xs.sum

theorem max?_facts {xs : List Int} {m : Int} (h : xs.max? = some m) : m ∈ xs ∧ ∀ x ∈ xs, x ≤ m :=
  List.max?_eq_some_iff.mp h

theorem min?_facts {xs : List Int} {m : Int} (h : xs.min? = some m) : m ∈ xs ∧ ∀ x ∈ xs, m ≤ x :=
  List.min?_eq_some_iff.mp h

grind_pattern max?_facts => xs.max?, some m
grind_pattern min?_facts => xs.min?, some m

/-- A mean lies between any two bounds on the items. -/
theorem mean_size {xs : List Int} {m : Int} (some : xs ≠ []) :
    (quotient xs.sum xs.length < m → ∃ x ∈ xs, x < m) ∧ (m < quotient xs.sum xs.length → ∃ x ∈ xs, m < x) := by
  have pos : (0 : Int) < xs.length := by simpa using List.length_pos_iff.mpr some
  rw [quotient, Int.fdiv_eq_ediv_of_nonneg _ (by omega)]
  have low := fun h => Int.le_ediv_of_mul_le pos (@sum_at_least xs m h)
  have high := fun h => Int.ediv_le_of_le_mul pos (@sum_at_most xs m h)
  generalize xs.sum / xs.length = mean at *
  grind

grind_pattern mean_size => quotient xs.sum xs.length, m ∈ xs

end Py
