import Lean

/-! The open goals at a place in a proof. -/

open Lean Elab

namespace Checker

/-- The goals before the innermost tactic that holds the position. -/
def goalsAt (trees : PersistentArray InfoTree) (pos : String.Pos.Raw) : IO (Option String) := do
  let innermost (context : ContextInfo) (info : Info) (found : Option (ContextInfo × TacticInfo)) :=
    match info with
    | .ofTacticInfo tactic =>
      let written := tactic.stx.getHeadInfo matches .original ..
      if written && info.contains pos && !tactic.goalsBefore.isEmpty then some (context, tactic)
      else found
    | _ => found
  let some (context, tactic) := trees.foldl (fun found tree => tree.foldInfo innermost found) none
    | return none
  let before := { context with mctx := tactic.mctxBefore }
  return (← before.ppGoals tactic.goalsBefore).pretty 100

end Checker
