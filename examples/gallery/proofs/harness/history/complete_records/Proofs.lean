import harness.history.complete_records.Model

namespace harness.history.complete_records

def records (data : String) : List String := Py.sliceTo (Py.split data "\n") (-1)

/-- The separator is one character. -/
theorem newline : "\n".toList = ['\n'] := rfl

/-- Python's `not in`, on the characters. -/
theorem no_newline {line : String} (h : ¬Py.contains line "\n") : '\n' ∉ line.toList := by
  rwa [Py.contains_iff, Py.items_string, newline, Py.singleton_infix] at h

/-- A line without its end is no record. -/
theorem records_torn {torn : String} (h : '\n' ∉ torn.toList) : records torn = [] := by
  rw [records, Py.split_without_sep newline h]
  rfl

/-- All that comes before a newline is records. -/
theorem records_after (done rest : String) :
    records (done ++ "\n" ++ rest) = Py.split done "\n" ++ records rest := by
  simp only [records, Py.sliceTo_eq_dropLast, Py.split_append_sep newline]
  exact List.dropLast_append_of_ne_nil (List.ne_nil_of_length_pos (Py.split_ne_nil ..))

/-- A text has no newline, or a last one. -/
theorem last_newline (chars : List Char) :
    '\n' ∉ chars ∨ ∃ done torn, chars = done ++ '\n' :: torn ∧ '\n' ∉ torn := by
  by_cases some : '\n' ∈ chars
  · obtain ⟨torn, done, whole, last⟩ := List.eq_append_cons_of_mem (List.mem_reverse.mpr some)
    exact .inr ⟨done.reverse, torn.reverse, by simpa using congrArg List.reverse whole, by simpa⟩
  · exact .inl some

/-- The whole records come back, and a torn last one does not. -/
theorem reads_what_was_written : Claim.reads_what_was_written model := by
  rintro written torn ⟨half, whole⟩
  refine ⟨records _, rfl, ?_⟩
  induction written with
  | nil => exact (congrArg records String.empty_append).trans (records_torn (no_newline half))
  | cons record rest ih =>
    obtain ⟨first, later⟩ := List.forall_mem_cons.mp whole
    have peeled (others : List String) :
        Py.join "" ((record ++ "\n") :: others) ++ torn = record ++ "\n" ++ (Py.join "" others ++ torn) := by
      simp [← String.toList_inj, Py.join, Py.intercalate_nil]
    rw [List.map_cons, peeled, records_after, ih later, Py.split_without_sep newline (no_newline first)]
    rfl

/-- Appending to the file only adds records. -/
theorem never_takes_back : Claim.never_takes_back model := by
  refine fun data appended => ⟨records _, rfl, records _, rfl, (Py.sliceTo_len_eq_iff ..).mpr ?_⟩
  rcases last_newline data.toList with torn | ⟨done, torn, whole, last⟩
  · exact records_torn torn ▸ List.nil_prefix
  obtain rfl : data = String.ofList done ++ "\n" ++ String.ofList torn := by
    simp [← String.toList_inj, whole]
  rw [String.append_assoc (s₃ := appended), records_after, records_after,
    records_torn (by rwa [String.toList_ofList]), List.append_nil]
  exact List.prefix_append ..

end harness.history.complete_records
