import LeanProof.Encodings
import LeanProof.Lemmas.Sequences

/-! What decoding makes of UTF-8, whole or cut at any byte. -/

namespace Py

variable {α : Type}

open String (utf8EncodeChar)

private theorem go_skip (skipped rest : Bytes) :
    decodeUtf8.go skipped.length (skipped ++ rest) = decodeUtf8.go 0 rest := by
  induction skipped <;> simp_all [decodeUtf8.go]

/-- The bytes of a character, as the decoder sees them. -/
private theorem encoded (c : Char) : ∃ first tail, utf8EncodeChar c = first :: tail ∧
    (tail = [] ∧ first.toNat < 128 ∧ first.toNat = c.toNat ∨
      ∃ low high, utf8Lead first.toNat = some (tail.length, low, high) ∧
        (∃ second others, tail = second :: others ∧ low ≤ second.toNat ∧ second.toNat ≤ high) ∧
        (∀ b ∈ tail, b.toNat / 64 = 2) ∧
        (tail.map UInt8.toNat).foldl (fun code b => code * 64 + b % 64)
          (first.toNat % 2 ^ (6 - tail.length)) = c.toNat) := by
  have valid : c.toNat < 0xd800 ∨ 0xdfff < c.toNat ∧ c.toNat < 0x110000 := c.valid
  simp only [utf8EncodeChar, show c.val.toNat = c.toNat from rfl]
  generalize c.toNat = v at valid
  split
  · exact ⟨_, _, rfl, .inl ⟨rfl, by simp only [UInt8.toNat_ofNat']; omega⟩⟩
  repeat' split
  all_goals
    refine ⟨_, _, rfl, .inr ?_⟩
    simp only [utf8Lead, UInt8.toNat_ofNat', List.map, List.foldl, List.length, List.forall_mem_cons,
      List.not_mem_nil, false_imp_iff, implies_true, and_true, Nat.reduceAdd, Nat.reduceSub,
      Nat.reducePow]
    repeat rw [if_neg (by omega)]
    rw [if_pos (by omega)]
    refine ⟨_, _, rfl, ⟨_, _, rfl, ?_⟩, by omega, by omega⟩
    simp only [UInt8.toNat_ofNat']
    repeat' split
    all_goals omega

private theorem takeWhile_all {keep : α → Bool} {xs : List α} (h : ∀ x ∈ xs, keep x) :
    xs.takeWhile keep = xs := by
  induction xs <;> simp_all

theorem decodeUtf8_char (c : Char) (rest : Bytes) :
    decodeUtf8 (utf8EncodeChar c ++ rest) = some c :: decodeUtf8 rest := by
  obtain ⟨first, tail, bytes, ⟨rfl, small, same⟩ | ⟨low, high, lead, next, later, code⟩⟩ := encoded c
  · have lead : utf8Lead first.toNat = none := by grind [utf8Lead]
    simp only [bytes, decodeUtf8, List.cons_append, decodeUtf8.go, lead]
    rw [if_pos (UInt8.lt_iff_toNat_lt.mpr small), same, Char.ofNat_toNat, List.nil_append]
  · have starts : (tail.map UInt8.toNat).head?.any (fun b => low ≤ b ∧ b ≤ high) := by
      obtain ⟨_, _, rfl, _⟩ := next
      simpa
    have whole := takeWhile_all (keep := (· / 64 = 2)) (xs := tail.map UInt8.toNat) (by simpa using later)
    simp only [bytes, decodeUtf8, List.cons_append, decodeUtf8.go, lead, List.take_left, starts,
      if_true, whole, List.length_map, code, Char.ofNat_toNat, go_skip]

/-- The first bytes of a character decode to no character. -/
theorem decodeUtf8_cut {c : Char} {n : Nat} (cut : n < c.utf8Size) :
    (decodeUtf8 ((utf8EncodeChar c).take n)).filterMap id = [] := by
  rw [← String.length_utf8EncodeChar] at cut
  obtain _ | n := n
  · rfl
  obtain ⟨first, tail, bytes, ⟨rfl, _⟩ | ⟨low, high, lead, next, later, _⟩⟩ := encoded c
  · simp [bytes] at cut
  have short : n < tail.length := by simpa [bytes] using cut
  have good : (if ((tail.take n).map UInt8.toNat).head?.any (fun b => low ≤ b ∧ b ≤ high)
      then ((tail.take n).map UInt8.toNat).takeWhile (· / 64 = 2) else []) =
      (tail.take n).map UInt8.toNat := by
    rw [takeWhile_all (List.forall_mem_map.mpr fun b h => by simpa using later b (List.mem_of_mem_take h))]
    obtain ⟨_, _, rfl, _⟩ := next
    cases n <;> simp [*]
  have done := go_skip (tail.take n) []
  rw [List.append_nil] at done
  simp only [bytes, decodeUtf8, List.take_succ_cons, decodeUtf8.go, lead,
    List.take_of_length_le (List.length_take_le' n tail), good, List.length_map, done]
  rw [if_neg (by simp; omega)]
  rfl

/-- Decoding undoes encoding. -/
theorem decodeUtf8_utf8 (s : String) : decodeUtf8 (utf8 s) = s.toList.map some := by
  unfold utf8
  induction s.toList with
  | nil => rfl
  | cons c rest ih => rw [List.flatMap_cons, decodeUtf8_char, ih, List.map_cons]

private theorem cut_chars (cs : List Char) (n : Nat) :
    ∃ k, (decodeUtf8 ((cs.flatMap utf8EncodeChar).take n)).filterMap id = cs.take k ∧
      ((cs.take k).flatMap utf8EncodeChar).length ≤ n ∧
      ∀ j, ((cs.take j).flatMap utf8EncodeChar).length ≤ n → min j cs.length ≤ k := by
  induction cs generalizing n with
  | nil => exact ⟨0, by simp [decodeUtf8, decodeUtf8.go]⟩
  | cons c cs ih =>
    have size := String.length_utf8EncodeChar c
    by_cases cut : n < c.utf8Size
    · refine ⟨0, ?_, Nat.zero_le n, ?_⟩
      · rw [List.flatMap_cons, List.take_append_of_le_length (by omega), decodeUtf8_cut cut]; rfl
      · rintro (_ | j) fits
        · omega
        · rw [List.take_succ_cons, List.flatMap_cons, List.length_append] at fits; omega
    · obtain ⟨k, same, fits, longest⟩ := ih (n - c.utf8Size)
      refine ⟨k + 1, ?_, ?_, ?_⟩
      · rw [List.flatMap_cons, List.take_append, List.take_of_length_le (by omega), decodeUtf8_char,
          size, List.filterMap_cons_some (f := id) rfl, same, List.take_succ_cons]
      · rw [List.take_succ_cons, List.flatMap_cons, List.length_append]; omega
      · rintro (_ | j) fits
        · omega
        · rw [List.take_succ_cons, List.flatMap_cons, List.length_append] at fits
          have := longest j (by omega)
          rw [List.length_cons]; omega

variable (s : String) (n : Nat)

/-- `s.encode()[:n].decode(errors="ignore")` is a prefix of `s` that fits in `n` bytes. -/
theorem cut_utf8_fits :
    (ignoring (decodeUtf8 ((utf8 s).take n)) : String).toList <+: s.toList ∧
      (utf8 (ignoring (decodeUtf8 ((utf8 s).take n)))).length ≤ n := by
  obtain ⟨k, same, fits, _⟩ := cut_chars s.toList n
  simp only [ignoring, utf8, build_string, String.toList_ofList, same]
  exact ⟨List.take_prefix .., fits⟩

/-- It is the longest: every other prefix that fits is within it. -/
theorem cut_utf8_longest {t : String} (starts : t.toList <+: s.toList) (fits : (utf8 t).length ≤ n) :
    t.toList <+: (ignoring (decodeUtf8 ((utf8 s).take n)) : String).toList := by
  obtain ⟨k, same, _, longest⟩ := cut_chars s.toList n
  simp only [ignoring, utf8, build_string, String.toList_ofList, same]
  have := longest t.toList.length (List.prefix_iff_eq_take.mp starts ▸ fits)
  have := starts.length_le
  exact List.prefix_take_iff.mpr ⟨starts, by omega⟩

/-- So it is all of `s` if that fits. -/
theorem cut_utf8_whole (fits : (utf8 s).length ≤ n) : ignoring (decodeUtf8 ((utf8 s).take n)) = s :=
  String.toList_inj.mp ((cut_utf8_fits s n).1.eq_of_length_le
    (cut_utf8_longest s n (List.prefix_refl _) fits).length_le)

grind_pattern cut_utf8_fits => decodeUtf8 ((utf8 s).take n)
grind_pattern cut_utf8_whole => decodeUtf8 ((utf8 s).take n)
grind_pattern cut_utf8_longest => decodeUtf8 ((utf8 s).take n), utf8 t

end Py
