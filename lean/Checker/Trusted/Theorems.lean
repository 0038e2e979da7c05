import Checker.Trusted.Elaborate

/-! Holds each theorem against its claim. -/

open Lean

namespace Checker

def Progress.restsOn (progress : Progress) (name : Name) : List Name :=
  (progress.footings[name]?).elim [``sorryAx] (·.toList)

def Progress.isFinished (progress : Progress) (name : Name) : Bool :=
  (progress.restsOn name).all standardAxioms.contains

/-- A finished definition from one of the files numbered `first` to `last`. -/
def Progress.defines (progress : Progress) (name : Name) (first last : Nat) : Bool :=
  progress.env.find? name matches some (.defnInfo { levelParams := [], safety := .safe, .. }) &&
    progress.isFinished name &&
    (progress.origins.find? name).any fun origin => first ≤ origin.file && origin.file ≤ last

inductive Standing where
  | missing | unfinished | proved
  /-- It is declared, but says something else. -/
  | other
  deriving BEq, ToJson

def Progress.standing (progress : Progress) (name : Name) (says : Expr → Bool) : Standing :=
  match progress.env.find? name with
  | none => .missing
  | some info@(.thmInfo _) | some info@(.defnInfo { safety := .safe, .. }) =>
    if info.type.hasSorry then .unfinished
    else if !says info.type.consumeMData then .other
    else if progress.isFinished name && !(progress.origins.find? name).any (·.isFlawed) then .proved
    else .unfinished
  | some _ => .other

end Checker
