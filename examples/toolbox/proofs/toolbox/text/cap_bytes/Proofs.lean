import toolbox.text.cap_bytes.Model

namespace toolbox.text.cap_bytes

theorem bytes_cons (c : Char) (rest : List Char) : bytes (c :: rest) = c.utf8Size + bytes rest := rfl

theorem bytes_nonneg (chars : List Char) : 0 ≤ bytes chars := by
  induction chars with
  | nil => decide
  | cons c rest ih => rw [bytes_cons]; omega

theorem keep_fits (room : Int) (chars : List Char) (h : 0 ≤ room) : bytes (keep room chars) ≤ room := by
  fun_induction keep room chars with
  | case2 room c rest _ ih => rw [bytes_cons]; omega
  | _ => exact h

theorem keep_prefix (room : Int) (chars : List Char) : keep room chars <+: chars := by
  fun_induction keep room chars <;> simp_all

theorem keep_longest (room : Int) (chars : List Char) (n : Nat) (h : bytes (chars.take n) ≤ room) :
    chars.take n <+: keep room chars := by
  induction chars generalizing room n with
  | nil => simp
  | cons c rest ih =>
    cases n with
    | zero => simp
    | succ n =>
      rw [List.take_succ_cons, bytes_cons] at h
      have := bytes_nonneg (rest.take n)
      rw [keep, if_pos (by omega), List.take_succ_cons, List.prefix_cons_inj]
      exact ih _ _ (by omega)

theorem fits : Claim.fits model :=
  fun text limit h => ⟨_, rfl, by simpa using keep_fits limit text.toList h⟩

theorem is_prefix : Claim.is_prefix model :=
  fun text limit => ⟨_, rfl, by simpa using keep_prefix limit text.toList⟩

theorem is_longest : Claim.is_longest model :=
  fun text limit n h => ⟨_, rfl, by simpa using keep_longest limit text.toList n h⟩

end toolbox.text.cap_bytes
