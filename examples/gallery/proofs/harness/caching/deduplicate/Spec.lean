import LeanProof

namespace harness.caching.deduplicate

structure Block where
  text : String
  same_as : (Option Int)
  deriving DecidableEq, Repr, Inhabited

abbrev Sig := List String → Int → Py.Result (List Block)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- blocks_stay_put -/
def Claim.prefix_stable (f : Sig) : Prop :=
  ∀ (history : List String) (later : List String) (shortest : Int),
    ∃ result, f (history ++ later) shortest = .ok result ∧ ∃ result', f history shortest = .ok result' ∧ Py.sliceTo result (Py.len history) = result'

/-- Each output has its block: its text, or the position of an earlier block that is its text. -/
def Claim.loses_nothing (f : Sig) : Prop :=
  ∀ outputs shortest, ∃ blocks, f outputs shortest = .ok blocks ∧ blocks.length = outputs.length ∧
    ∀ i (_ : i < outputs.length), blocks[i]? = some ⟨outputs[i], none⟩ ∨
      ∃ j, j < i ∧ blocks[i]? = some ⟨"", some (j : Nat)⟩ ∧ blocks[j]? = some ⟨outputs[i], none⟩

/-- An output is replaced just when it came before and has at least `shortest` characters. -/
def Claim.replaces_exactly_the_long_repeats (f : Sig) : Prop :=
  ∀ outputs shortest, ∃ blocks, f outputs shortest = .ok blocks ∧
    ∀ i (_ : i < outputs.length), blocks[i]?.any (·.same_as.isSome) ↔
      outputs[i] ∈ outputs.take i ∧ shortest ≤ Py.len outputs[i]

end harness.caching.deduplicate
