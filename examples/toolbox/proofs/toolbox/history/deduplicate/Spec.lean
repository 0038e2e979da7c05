import LeanProof

namespace toolbox.history.deduplicate

abbrev Sig := List String → Py.Result (List String)

/-- Each message appears once, and none is lost or invented. -/
def Claim.no_repeats (f : Sig) : Prop :=
  ∀ messages, ∃ r, f messages = .ok r ∧ r.Nodup ∧ (∀ m ∈ messages, m ∈ r) ∧ ∀ m ∈ r, m ∈ messages

/-- More messages only ever add to the end of the result. -/
def Claim.prefix_stable (f : Sig) : Prop :=
  ∀ messages more short long, f messages = .ok short → f (messages ++ more) = .ok long →
    short <+: long

end toolbox.history.deduplicate
