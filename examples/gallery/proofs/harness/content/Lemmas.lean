import LeanProof

/-! What `clip` does, for its own proofs and those of `truncate`. -/

namespace harness.content

def clipped (text : String) (limit : Int) : String :=
  Py.ignoring (Py.decodeUtf8 (Py.sliceTo (Py.utf8 text) (max limit 0)))

/-- The slice is a plain `take`. -/
theorem clipped_eq (text : String) (limit : Int) :
    clipped text limit = Py.ignoring (Py.decodeUtf8 ((Py.utf8 text).take limit.toNat)) := by
  rw [clipped, Py.sliceTo_eq_take _ (by omega), show (max limit 0).toNat = limit.toNat by omega]

/-- No character is cut in half. -/
theorem clipped_prefix (text : String) (limit : Int) : (clipped text limit).toList <+: text.toList :=
  clipped_eq .. ▸ (Py.cut_utf8_fits ..).1

/-- What is kept fits. -/
theorem clipped_fits (text : String) {limit : Int} (room : 0 ≤ limit) :
    (Py.utf8 (clipped text limit)).length ≤ limit := by
  have := (Py.cut_utf8_fits text limit.toNat).2
  rw [clipped_eq]
  omega

/-- `text[:n]`, on the characters. -/
theorem toList_sliceTo (text : String) {n : Int} (h : 0 ≤ n) :
    (Py.sliceTo text n).toList = text.toList.take n.toNat := by
  simp only [Py.sliceTo, Py.items_string, Py.build_string, String.toList_ofList, Py.take_bound _ h]

/-- If anything was cut, one more character would not have fitted. -/
theorem clipped_longest (text : String) (limit : Int) (cut : clipped text limit ≠ text) :
    limit < (Py.utf8 (Py.sliceTo text (Py.len (clipped text limit) + 1))).length := by
  refine Int.not_le.mp fun fits => cut ?_
  have longer := toList_sliceTo text (n := Py.len (clipped text limit) + 1) (by rw [Py.len_string]; omega)
  have within := Py.cut_utf8_longest text limit.toNat (longer ▸ List.take_prefix ..) (by omega)
  have := within.length_le
  rw [← clipped_eq, longer, List.length_take, Py.len_string] at this
  exact String.toList_inj.mp ((clipped_prefix ..).eq_of_length_le (by omega))

end harness.content
