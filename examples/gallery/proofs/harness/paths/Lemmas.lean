import LeanProof

/-! `segments` as a walk that can start anywhere. -/

namespace harness.paths

def IsName (part : String) : Prop := ¬(part = "" ∨ part = "." ∨ part = "..") ∧ ¬Py.contains part "/"

def step (names : List String) (part : String) : List String :=
  if part = ".." then Py.sliceTo names (-1)
  else if ¬(part = "" ∨ part = ".") then names ++ [part] else names

def walk (names : List String) (path : String) : List String := (Py.split path "/").foldl step names

/-- The separator is one character. -/
theorem slash : "/".toList = ['/'] := rfl

/-- Python's `in`, on the characters. -/
theorem contains_slash {part : String} : Py.contains part "/" ↔ '/' ∈ part.toList := by
  rw [Py.contains_iff, Py.items_string, slash, Py.singleton_infix, Py.items_string]

variable (names : List String)

/-- A walk goes on from where it was at a slash. -/
theorem walk_slash (first second : String) :
    walk names (first ++ "/" ++ second) = walk (walk names first) second := by
  simp only [walk, Py.split_append_sep slash, List.foldl_append]

/-- A path without a slash is one step. -/
theorem walk_part {part : String} (h : '/' ∉ part.toList) : walk names part = step names part := by
  rw [walk, Py.split_without_sep slash h]
  rfl

/-- The empty path goes nowhere. -/
theorem walk_empty : walk names "" = names := by simp [walk_part, step]

/-- A name is a step down. -/
theorem step_name {name : String} (h : IsName name) : step names name = names ++ [name] := by
  have := h.1
  simp_all [step]

/-- So is a path of one name. -/
theorem walk_name {name : String} (h : IsName name) : walk names name = names ++ [name] :=
  (walk_part names (mt contains_slash.mpr h.2)).trans (step_name names h)

/-- A path of names leads down by each. -/
theorem walk_join {parts : List String} (h : ∀ part ∈ parts, IsName part) :
    walk names (Py.join "/" parts) = names ++ parts := by
  by_cases none : parts = []
  · rw [none, List.append_nil]
    exact walk_empty names
  rw [walk, Py.split_join slash none fun part given => mt contains_slash.mpr (h part given).2]
  clear none
  induction parts generalizing names with
  | nil => exact (List.append_nil _).symm
  | cons part rest ih =>
    obtain ⟨first, others⟩ := List.forall_mem_cons.mp h
    rw [List.foldl_cons, step_name names first, ih _ others, List.append_assoc]
    rfl

/-- A walk from the root collects only names. -/
theorem walk_gives_names (path : String) : ∀ name ∈ walk [] path, IsName name := by
  refine List.foldlRecOn (motive := fun names => ∀ name ∈ names, IsName name) _ step nofun ?_
  intro names before part given
  have whole := mt contains_slash.mp (Py.not_mem_split slash given)
  unfold step
  split
  · exact fun name kept => before name (List.mem_of_mem_take kept)
  split
  · exact List.forall_mem_append.mpr ⟨before, List.forall_mem_singleton.mpr ⟨by simp_all, whole⟩⟩
  · exact before

end harness.paths
