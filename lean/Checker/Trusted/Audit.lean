import Checker.Trusted.Guard

/-! Judges the constants that a command has added, whatever its syntax was. -/

open Lean

namespace Checker

def standardAxioms : List Name := [``propext, ``Classical.choice, ``Quot.sound]

/-- `IO` and `ST` are built on `Void`. A panic in a `Task` would go unseen. -/
def effectful : List Name := [``Void, ``Task]

/-- For each constant: the axioms that it rests on, and what it reaches of `effectful`. -/
abbrev Footings := Std.HashMap Name NameSet

/-- `Environment.find?` still shows a theorem where the kernel has refused it and holds an axiom. -/
def asChecked (env : Environment) (name : Name) : Option ConstantInfo := env.toKernelEnv.find? name

/-- What a constant mentions. An inductive type stands for its whole block, so there is no cycle. -/
def mentionsOf (env : Environment) : ConstantInfo → Array Name
  | .ctorInfo info => #[info.induct]
  | .recInfo info => info.all.toArray
  | .inductInfo info =>
    let members := info.all.flatMap fun type => match asChecked env type with
      | some (.inductInfo member) => type :: member.ctors
      | _ => []
    let used := members.toArray.flatMap fun name => (asChecked env name).elim #[] (·.type.getUsedConstants)
    used.filter (!members.contains ·)
  | info => info.type.getUsedConstants ++ (info.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)

/-- Walks the constants itself: `collectAxioms` can under-report across imports. -/
partial def footing (env : Environment) (name : Name) : StateM Footings NameSet := do
  if let some known := (← get)[name]? then return known
  let some info := asChecked env name | return NameSet.empty.insert name
  let mut found : NameSet := if info.isAxiom || effectful.contains name then NameSet.empty.insert name else {}
  -- Only these may refer to themselves, and the kernel lets nothing safe use them.
  if info.isUnsafe || info.isPartial then return found
  for used in mentionsOf env info do
    for each in ← footing env used do found := found.insert each
  modify (·.insert name found)
  return found

/-- The parts of declaration names that the command spells out, if they start with `_`. -/
partial def underscoredNames (stx : Syntax) : List String :=
  let declares := [``Parser.Command.declId, ``Parser.Command.namespace].contains stx.getKind
  let name :=
    if declares then stx.find? (·.isIdent)
    else if stx.isOfKind ``Parser.Term.letRecDecl then stx[2].find? (·.isIdent)
    else none
  let parts := (name.elim [] (·.getId.components)).map (·.toString (escape := false))
  parts.filter (·.startsWith "_") ++ stx.getArgs.toList.flatMap underscoredNames

/--
The compiler finds its helpers by name: `f._unsafe_rec` replaces `f`, `f._boxed` is called for it,
and so on. So a user may not declare `f._anything` for a constant `f`.
-/
def posesAsHelper (env : Environment) (written : List String) : Name → Bool
  | .str parent part =>
    written.contains part && env.contains parent || posesAsHelper env written parent
  | .num parent _ => posesAsHelper env written parent
  | .anonymous => false

/-- Why a new constant is refused, if it is. `added` holds all that its command added. -/
def auditConstant (env : Environment) (written : List String) (added : Array ConstantInfo)
    (info : ConstantInfo) (rests : NameSet) : Option String := do
  let name := privateToUserName info.name
  if let some replaced := Compiler.isUnsafeRecName? info.name then
    -- Lean makes one for each recursive definition, from the same text.
    unless (info.isUnsafe || info.isPartial) && added.any (·.name == replaced) do
      return s!"the name `{name}` is not allowed: {splitsModel}"
  let redirected := (Compiler.getImplementedBy? env info.name).isSome || isExtern env info.name ||
    (getExportNameFor? env info.name).isSome || hasInitAttr env info.name
  -- `deriving` makes opaque constants for nested types. Nothing can be proved of their values.
  if redirected && !(info matches .opaqueInfo _) then
    return s!"`{name}` has another implementation: {splitsModel}"
  let generated := info.name.isInternal && !written.contains info.name.getString!
  if info.type.isConstOf ``Syntax && !generated then
    return s!"`{name}` is a piece of syntax, and is not allowed: {runsCode}"
  if effectful.any rests.contains then
    return s!"`{name}` uses IO, ST or Task, and is not allowed: {splitsModel}"
  let assumed ← rests.toList.find? (!(``sorryAx :: standardAxioms).contains ·)
  return s!"`{name}` rests on the axiom `{assumed}`. Only propext, Classical.choice and Quot.sound \
    are allowed"

/-- Adds to `base`, with the kernel alone, each of the user's constants that it lacks. -/
def replayOver (base env : Environment) : IO Environment :=
  let isKnown (info : ConstantInfo) := (asChecked base info.name).any fun known =>
    known.toConstantVal == info.toConstantVal && known.value? true == info.value? true
  base.replay <| env.constants.foldStage2 (s := {}) fun added name info =>
    if isKnown info then added else added.insert name info

end Checker
