import LeanProof.Types

/-! Claims speak of results through `∃` and `∀`. These instances let the checker evaluate them. -/

namespace Py

variable {α β ε : Type}

/-- Decide `∃ a, found = some a ∧ p a` in disguise. -/
@[instance_reducible, inline]
def decideFound (found : Option α) (is p : α → Prop) [DecidablePred p]
    (finds : ∀ a, is a ↔ found = some a) : Decidable (∃ a, is a ∧ p a) :=
  match found with
  | some a => decidable_of_iff (p a) (by simp [finds])
  | none => isFalse (by simp [finds])

instance existsOk (call : Except ε α) (p : α → Prop) [DecidablePred p] :
    Decidable (∃ r, call = .ok r ∧ p r) :=
  decideFound call.toOption _ p (by cases call <;> simp [Except.toOption])

instance existsOkSome (call : Except ε (Option α)) (p : α → Prop) [DecidablePred p] :
    Decidable (∃ r, call = .ok (some r) ∧ p r) :=
  decideFound call.toOption.join _ p (by cases call <;> simp [Except.toOption])

instance existsError (call : Except ε α) (p : ε → Prop) [DecidablePred p] :
    Decidable (∃ e, call = .error e ∧ p e) :=
  decideFound (match call with | .error e => some e | .ok _ => none) _ p (by cases call <;> simp)

instance existsSome (value : Option α) (p : α → Prop) [DecidablePred p] :
    Decidable (∃ a, value = some a ∧ p a) :=
  decideFound value _ p (by simp)

instance existsEq (value : α) (p : α → Prop) [DecidablePred p] :
    Decidable (∃ a, a = value ∧ p a) :=
  decidable_of_iff (p value) (by simp)

instance existsOkPair (call : Except ε (α × β)) (p : α → β → Prop) [∀ a b, Decidable (p a b)] :
    Decidable (∃ a b, call = .ok (a, b) ∧ p a b) :=
  decidable_of_iff (∃ r, call = .ok r ∧ p r.1 r.2) (by simp)

instance returns (call : Except ε α) : Decidable (∃ r, call = .ok r) :=
  decidable_of_iff (∃ r, call = .ok r ∧ True) (by simp)

instance raises (call : Except ε α) : Decidable (∃ e, call = .error e) :=
  decidable_of_iff (∃ e, call = .error e ∧ True) (by simp)

/-- Decide `∀ a, is a → p a` by looking for an exception to it. -/
@[instance_reducible, inline]
def decideAll (is p : α → Prop) [DecidablePred p] [Decidable (∃ a, is a ∧ ¬p a)] :
    Decidable (∀ a, is a → p a) :=
  decidable_of_iff (¬∃ a, is a ∧ ¬p a) (by simp)

instance forallOk (call : Except ε α) (p : α → Prop) [DecidablePred p] :
    Decidable (∀ r, call = .ok r → p r) := decideAll (call = .ok ·) p

instance forallOkSome (call : Except ε (Option α)) (p : α → Prop) [DecidablePred p] :
    Decidable (∀ r, call = .ok (some r) → p r) := decideAll (fun r => call = .ok (some r)) p

instance forallError (call : Except ε α) (p : ε → Prop) [DecidablePred p] :
    Decidable (∀ e, call = .error e → p e) := decideAll (call = .error ·) p

instance forallSome (value : Option α) (p : α → Prop) [DecidablePred p] :
    Decidable (∀ a, value = some a → p a) := decideAll (value = some ·) p

instance forallEq (value : α) (p : α → Prop) [DecidablePred p] :
    Decidable (∀ a, a = value → p a) := decideAll (· = value) p

instance forallOkPair (call : Except ε (α × β)) (p : α → β → Prop) [∀ a b, Decidable (p a b)] :
    Decidable (∀ a b, call = .ok (a, b) → p a b) :=
  decidable_of_iff (∀ r, call = .ok r → p r.1 r.2) (by simp)

/-- Decide a claim that instance search alone cannot, since it holds a `match`. -/
macro "decide_by_parts" : tactic => `(tactic|
  repeat' first
    | infer_instance
    | intro _
    | refine @instDecidableAnd _ _ ?_ ?_
    | refine @instDecidableOr _ _ ?_ ?_
    | refine @instDecidableNot _ ?_
    | refine @instDecidableIff _ _ ?_ ?_
    | refine @existsOk _ _ _ _ ?_
    | refine @forallOk _ _ _ _ ?_
    | refine @List.decidableBAll _ _ ?_ _
    | refine @List.decidableBEx _ _ ?_ _
    | refine @instDecidableForall _ _ ?_ ?_
    | split
    | dsimp only)

end Py
