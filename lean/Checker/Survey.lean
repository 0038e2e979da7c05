import Checker.Trusted.Elaborate
import Checker.Trusted.Meaning

/-!
An ordinary Lean file, for `leanproof prove`: its commands, and what each of them declares.
The user's own commands run as they would in Lean. Any other passes the guard first.
-/

open Lean Elab Meta

namespace Checker.Survey

structure Request where
  text : String
  module : Array String
  searchPath : Array String
  options : Json
  /-- The text of each command that the user wrote, or none if the whole file is theirs. -/
  trusted : Option (Array String)
  probes : Array (Nat × Nat)
  deriving FromJson

structure Constant where
  name : String
  /-- The type, and the value of a definition, without their proofs. -/
  meaning : String
  /-- Whether a `sorry` stands for something other than a proof. -/
  lacksData : Bool
  hasSorry : Bool
  restsOnSorry : Bool
  deriving ToJson

structure Command where
  line : Nat
  text : String
  constants : Array Constant
  deriving ToJson

/-- The environment that the last header gave. -/
initialize imported : IO.Ref (Option (Array Import × Environment)) ← IO.mkRef none

unsafe def environmentOf (imports : Array Import) (searchPath : Array String) : IO Environment := do
  if let some (known, env) ← imported.get then
    if known == imports then return env
  searchPathRef.modify fun paths => (searchPath.toList.map System.FilePath.mk ++ paths).eraseDups
  enableInitializersExecution
  let env ← importModules imports {} (loadExts := true)
  imported.set (imports, env)
  return env

def optionsOf (given : Json) : Options :=
  let base := Options.empty.setBool `Elab.async false
  (given.getObj?.toOption.elim [] (·.toList)).foldl (init := base) fun all (name, value) =>
    match value with
    | .bool on => all.setBool name.toName on
    | _ => value.getNat?.toOption.elim all (all.set name.toName ·)

/-- Lean numbers its auxiliary definitions as it goes, so they count by value. -/
partial def withoutProofs (e : Expr) : MetaM Expr := do
  let env ← getEnv
  Meta.transform e fun part => do
    if ← isProof part then return .done (mkConst ``lcProof |>.app (← inferType part))
    if let .const name levels := part then
      if let some info@(.defnInfo _) := env.find? name then
        if isUsers env name && (privateToUserName name).isInternalDetail && !info.isUnsafe then
          return .done (← withoutProofs (info.instantiateValueLevelParams! levels))
    return .continue

def meaningOf (env : Environment) (info : ConstantInfo) : IO (String × Bool) := do
  let erased : MetaM Expr := do
    let value ← match info with
      | .defnInfo { value, .. } | .opaqueInfo { value, .. } => withoutProofs value
      | _ => pure (mkConst ``Unit.unit)
    return .app (← withoutProofs info.type) value
  let context : Core.Context := { fileName := "survey", fileMap := default, maxHeartbeats := 0 }
  let (whole, _) ← erased.run'.toIO context { env }
  let named := whole.replace fun
    | .app (.const ``lcProof _) _ => some (mkStrLit "proof")
    | .const name _ => if isUsers env name then some (mkStrLit s!"constant {name}") else none
    | _ => none
  return (((Meaning.ofExpr env named).run {}).2.text, named.hasSorry)

/-- An `example` leaves nothing to compare, so it becomes a definition. -/
def withName (stx : Syntax) (number : Nat) : Syntax := stx.rewriteBottomUp fun part =>
  let id := mkNode ``Parser.Command.declId #[mkIdent (.mkSimple s!"example {number}"), mkNullNode]
  if !part.isOfKind ``Parser.Command.example then part
  else mkNode ``Parser.Command.definition #[part[0], id, part[1], part[2], mkNullNode]

/-- Lean's own helpers are left out, but a person may call a theorem `proof_1` too. -/
def isWritten (env : Environment) (stx : Syntax) (name : Name) : Bool :=
  let plain := privateToUserName name
  !(plain.isInternalDetail || isReservedName env name) || Option.isSome (stx.find? fun part =>
    part.isOfKind ``Parser.Command.declId && lastPart part[0].getId == lastPart plain)

/-- Describes what a command has added, and refuses what a command that is not the user's may not. -/
def describe (before after : Environment) (stx : Syntax) (isTrusted : Bool) :
    FileM (Array Constant) := do
  let library := (← read).library
  let added := after.constants.foldStage2 (s := #[]) fun added name info =>
    if before.constants.contains name then added else added.push info
  let hasSorry := added.any (mentionsOf after · |>.contains ``sorryAx)
  let mut constants := #[]
  for info in added do
    let (rests, footings) := (footing after info.name).run (← get).footings
    modify ({ · with footings })
    -- The project's own axioms may be used. Lean's further ones, and new ones, may not.
    let foreign := rests.toList.filter fun name => library.env.contains name || !before.contains name
    unless isTrusted do
      if let some reason := auditConstant after (underscoredNames stx) added info (.ofList foreign) then
        note "rejected" (← lineOf stx) reason
    if isWritten after stx info.name then
      let (meaning, lacksData) ← meaningOf after info
      constants := constants.push {
        name := (privateToUserName info.name).toString, meaning, lacksData, hasSorry,
        restsOnSorry := rests.contains ``sorryAx }
  return constants

unsafe def commands (request : Request) : FileM (Array Command × Json) := do
  let file ← read
  let (header, start, errors) ← Parser.parseHeader file.input
  noteErrors errors
  let imports := HeaderSyntax.imports header
  let headed := toJson (imports.map (·.module.toString))
  if request.trusted.isSome && (← imported.get).any (·.1 != imports) then
    note "rejected" 1 "the imports must stay as they are"
    return (#[], headed)
  let base ← match ← (environmentOf imports request.searchPath).toBaseIO with
    | .ok env => pure env
    | .error error => note "rejected" 1 (toString error); return (#[], headed)
  let mut state := Command.mkState (base.setMainModule (nameOfParts request.module)) {}
    (optionsOf request.options)
  let mut (position, found, examples) := (start, #[], 0)
  while !(← get).refused do
    let scope := state.scopes.head!
    let (stx, next, errors) := Parser.parseCommand file.input
      { env := state.env, options := scope.opts, currNamespace := scope.currNamespace,
        openDecls := scope.openDecls } position {}
    position := next
    noteErrors errors
    if stx.isOfKind ``Parser.Command.eoi then break
    let (line, text) := (← lineOf stx, (stx.getSubstring? false false).elim "" (·.toString))
    let isTrusted := request.trusted.all (·.contains text)
    if let (false, .error (place, reason)) := (isTrusted, file.library.guard.admit stx) then
      note "rejected" (← lineOf place) reason
      break
    file.announce line
    let isExample := (stx.find? (·.isOfKind ``Parser.Command.example)).isSome
    examples := examples + isExample.toNat
    let before := state.env
    state ← runCommand (if isExample then withName stx examples else stx)
      { state with infoState := { enabled := true }, messages := {} }
    found := found.push { line, text, constants := ← describe before state.env stx isTrusted }
    if Parser.isTerminalCommand stx then break
  if let .error error ← (replayOver base state.env).toBaseIO then
    note "rejected" 1 s!"the kernel refuses this file: {error}"
  return (found, headed)

unsafe def run (library : Library) (request : Request) (announce : Nat → IO Unit) : IO Json := do
  let source : Source := { request with skip := #[] }
  let input := Parser.mkInputContext request.text (nameOfParts request.module).toString
  let ((found, imports), progress) ←
    (commands request { library, number := 0, source, input, announce }).run { env := library.env }
  return json% { commands: $(found), imports: $(imports), notes: $(progress.notes) }

end Checker.Survey
