import Checker.Trusted.Audit
import Checker.Goals

/-! Takes a file one command at a time: parse, guard, elaborate, audit, replay. -/

open Lean Elab

namespace Checker

structure Source where
  module : Array String
  text : String
  /-- Commands, by first line, that ran past a limit before and are now left out. -/
  skip : Array Nat
  /-- Lines and columns at which to report the goals. -/
  probes : Array (Nat × Nat)
  deriving FromJson, BEq

def nameOfParts (parts : Array String) : Name := parts.foldl .str .anonymous

/-- `file` counts the sources of one request. -/
structure Note where
  status : String
  file : Nat
  line : Nat
  message : String
  deriving ToJson

/-- The command that declared a constant. -/
structure Origin where
  file : Nat
  line : Nat
  text : String
  /-- It has an error or a `sorry`, even if Lean could make a whole proof of it. -/
  isFlawed : Bool
  deriving BEq, Inhabited

/-- The files so far. `env` holds only what the audit and the kernel have accepted. -/
structure Progress where
  env : Environment
  /-- The same constants, as the kernel has replayed them. No elaborator has touched it. -/
  replayed : Environment := env
  modules : Array Name := #[]
  notes : Array Note := #[]
  origins : NameMap Origin := {}
  /-- Commands that declare nothing, yet change how later ones read. -/
  context : Array Origin := #[]
  written : List String := []
  footings : Footings := {}
  /-- Nothing is elaborated after a refusal. -/
  refused : Bool := false

/-- What the process sets up once. -/
structure Library where
  env : Environment
  guard : Guard
  footings : IO.Ref Footings

def options : Options := Options.empty
  |>.setBool `autoImplicit false |>.setBool `Elab.async false |>.setBool `linter.all false
  |>.setBool `linter.unusedVariables false |>.setBool `linter.unusedSimpArgs false

def Library.load : IO Library := do
  let env ← importModules #[{ module := `Init }, { module := `LeanProof }] {} (loadExts := true)
  -- The interpreter prefers a native symbol of the same name. In a package of their own, users'
  -- definitions can share no symbol with Lean or with this program.
  let env := env.setModulePackage (some "user-proofs")
  return { env, guard := .new env, footings := ← IO.mkRef {} }

def Library.footing (library : Library) (env : Environment) (name : Name) (users : Footings) :
    IO (NameSet × Footings) := do
  let some info := asChecked env name | return (NameSet.empty.insert name, users)
  let mut users := users
  let mut pending := #[info]
  let mut seen := NameSet.empty.insert name
  -- The library's footings are the same for every function, so they are found once.
  while let some next := pending.back? do
    pending := pending.pop
    for used in mentionsOf env next do
      unless users.contains used || seen.contains used do
        seen := seen.insert used
        if library.env.contains used then
          users := users.insert used (← library.footings.modifyGet (Checker.footing library.env used).run)
        else if let some other := asChecked env used then pending := pending.push other
  return (Checker.footing env name).run users

def sorryKinds : List Name := [``Parser.Term.sorry, ``Parser.Tactic.tacticSorry,
  ``Parser.Tactic.tacticAdmit, ``Parser.Tactic.tacticStop_]

def sorryIn (stx : Syntax) : Option Syntax := stx.find? (sorryKinds.contains ·.getKind)

def contextKinds : List Name := [``Parser.Command.open, ``Parser.Command.variable,
  ``Parser.Command.attribute, ``Parser.Command.export]

/-- All that decides what comes of a command, given what came of those before it. -/
structure Reading where
  stx : Syntax
  /-- From the end of the command before. -/
  text : String
  isSkipped : Bool
  probes : Array (Nat × Nat)
  deriving BEq

/-- A command and what came of it, so that an edit further down need not repeat it. -/
structure Step where
  reading : Reading
  state : Command.State
  progress : Progress

structure File where
  library : Library
  number : Nat
  source : Source
  input : Parser.InputContext
  announce : Nat → IO Unit

abbrev FileM := ReaderT File (StateRefT Progress IO)

def lineOf (stx : Syntax) : FileM Nat :=
  return (← read).input.fileMap.toPosition (stx.getPos?.getD 0) |>.line

def note (status : String) (line : Nat) (message : String) : FileM Unit := do
  let new := { status, file := (← read).number, line, message }
  modify fun p => { p with notes := p.notes.push new, refused := p.refused || status == "rejected" }

def withGoals (trees : PersistentArray InfoTree) (pos : String.Pos.Raw) (text : String) : IO String := do
  if text.contains '⊢' then return text
  return (← goalsAt trees pos).elim text (s!"{text}\n{·}")

def noteErrors (log : MessageLog) (trees : PersistentArray InfoTree := {}) : FileM Unit := do
  for message in log.toList do
    if message.severity == .error then
      let pos := (← read).input.fileMap.ofPosition message.pos
      note "unproved" message.pos.line (← withGoals trees pos (← message.data.toString))

/-- Accepts what a command has made of the environment, or refuses it. -/
def audit (stx : Syntax) (env : Environment) (explained : Bool) : FileM Unit := do
  let file ← read
  let line ← lineOf stx
  let before ← get
  let text := (stx.getSubstring? false false).elim "" (·.toString)
  let origin : Origin := { file := file.number, line, text, isFlawed := explained }
  let added := env.constants.foldStage2 (s := #[]) fun added name info =>
    if before.origins.contains name then added else added.push info
  let written := underscoredNames stx ++ before.written
  let mut footings := before.footings
  -- After the kernel's error, Lean goes on with an axiom in place of the declaration.
  for info in added do
    if explained && info.isAxiom then footings := footings.insert info.name (NameSet.empty.insert ``sorryAx)
  let mut origins := before.origins
  let mut admitted := false
  for info in added do
    let (rests, grown) ← file.library.footing env info.name footings
    footings := grown
    if let some reason := auditConstant env written added info rests then
      return ← note "rejected" line reason
    origins := origins.insert info.name origin
    admitted := admitted || (mentionsOf env info).contains ``sorryAx
  unless written.isEmpty do
    for (name, declared) in origins do
      if posesAsHelper env written name then
        let message := s!"the name `{privateToUserName name}` is not allowed, since the compiler \
          takes it for a helper of its own: {splitsModel}"
        return ← note "rejected" (if declared.file == file.number then declared.line else line) message
  if admitted && !explained then note "unproved" line "this declaration uses `sorry`"
  let context := if contextKinds.contains stx.getKind then before.context.push origin else before.context
  modify ({ · with env, origins, written, footings, context })

/-- Elaborates a command, and notes its errors, its `sorry` and the goals that were asked for. -/
def runCommand (stx : Syntax) (state : Command.State) : FileM Command.State := do
  let { input, source, .. } ← read
  let context : Command.Context := {
    fileName := input.fileName, fileMap := input.fileMap, cmdPos := stx.getPos?.getD 0,
    snap? := none, cancelTk? := none }
  let ref ← IO.mkRef state
  let outcome ← (withLogging (Command.elabCommandTopLevel stx) context ref).toBaseIO
  if let .error error := outcome then note "unproved" (← lineOf stx) (← error.toMessageData.toString)
  let state ← ref.get
  let trees := state.infoState.trees
  noteErrors state.messages trees
  if let some place := sorryIn stx then
    let message := "`sorry` leaves this unfinished"
    note "unproved" (← lineOf place) (← withGoals trees (place.getPos?.getD 0) message)
  for (line, column) in source.probes do
    if let some goals ← goalsAt trees (input.fileMap.ofPosition ⟨line, column⟩) then
      note "goals" line goals
  return state

/-- Elaborates, audits and replays a command. If the kernel refuses, only its error remains. -/
def tryCommand (stx : Syntax) (state : Command.State) : FileM (Except IO.Error Command.State) := do
  let before ← get
  let state ← runCommand stx { state with infoState := { enabled := true } }
  audit stx state.env ((sorryIn stx).isSome || state.messages.hasErrors || stx.hasMissing)
  match ← (replayOver before.replayed (← get).env).toBaseIO with
  | .ok replayed => modify ({ · with replayed }); return .ok { state with infoState := {} }
  | .error error => set before; return .error error

/-- A theorem whose tactics need no answer from the kernel, as `decide +kernel` does. -/
def isPlainTheorem (stx : Syntax) : Bool :=
  stx.isOfKind ``Parser.Command.declaration && stx[1].isOfKind ``Parser.Command.theorem &&
    (stx.find? (·.getId == `kernel)).isNone

def elaborateCommand (stx : Syntax) (state : Command.State) : FileM Command.State := do
  -- The replay checks the proof, so the elaborator's own call of the kernel only serves to say why not.
  if isPlainTheorem stx then
    let scopes := state.scopes.modifyHead fun scope =>
      { scope with opts := debug.skipKernelTC.set scope.opts true }
    if let .ok after ← tryCommand stx { state with scopes } then
      return { after with scopes := state.scopes }
  match ← tryCommand stx state with
  | .ok after => return after
  | .error error => note "rejected" (← lineOf stx) s!"the kernel refuses this: {error}"; return state

def inScope (action : Command.CommandElabM Unit) (state : Command.State) : FileM Command.State := do
  let ref ← IO.mkRef state
  let input := (← read).input
  let context := { fileName := input.fileName, fileMap := input.fileMap, snap? := none, cancelTk? := none }
  discard (action context ref).toBaseIO
  ref.get

/-- `earlier` are the steps of another text of this file, after the same files. -/
def elaborateFile (earlier : Array Step) : FileM (Array Step) := do
  let file ← read
  let (header, start, errors) ← Parser.parseHeader file.input
  noteErrors errors
  match guardHeader header with
  | .error (place, reason) => note "rejected" (← lineOf place) reason
  | .ok imports =>
    for (place, name) in imports do
      unless (← get).modules.contains name do
        note "rejected" (← lineOf place) s!"`import {name}` is not allowed: a file may import \
          LeanProof, and files in the proofs folder that do not import it in turn"
  let module := nameOfParts file.source.module
  -- A scope of its own keeps the file's `local` attributes from the files that import it.
  let mut state ← inScope pushScope (Command.mkState ((← get).env.setMainModule module) {} options)
  let mut (position, steps) := (start, #[])
  let mut isAsBefore := !errors.hasErrors
  while !(← get).refused do
    let scope := state.scopes.head!
    let (stx, next, errors) := Parser.parseCommand file.input
      { env := state.env, options := scope.opts, currNamespace := scope.currNamespace,
        openDecls := scope.openDecls } position {}
    noteErrors errors
    if stx.isOfKind ``Parser.Command.eoi then break
    let line ← lineOf stx
    let reading : Reading := {
      stx, text := file.input.extract (if steps.isEmpty then 0 else position.pos) next.pos,
      isSkipped := file.source.skip.contains line,
      probes := file.source.probes.filter (·.1 ≤ (file.input.fileMap.toPosition next.pos).line) }
    position := next
    let same := earlier[steps.size]?.filter fun step =>
      isAsBefore && !errors.hasErrors && step.reading == reading
    isAsBefore := same.isSome
    if let some step := same then
      state := step.state
      set step.progress
    else if let .error (place, reason) := file.library.guard.admit stx then
      note "rejected" (← lineOf place) reason
    else unless reading.isSkipped do
      file.announce line
      state ← elaborateCommand stx state
    -- What the parser says of a command can depend on the text after it.
    let reading := if errors.hasErrors then { reading with text := "" } else reading
    steps := steps.push { reading, state, progress := ← get }
  unless (← get).refused do
    state ← inScope (state.scopes.forM fun _ => popScope) state
    modify fun p => { p with env := state.env, modules := p.modules.push module }
  return steps

def Progress.add (progress : Progress) (library : Library) (number : Nat) (source : Source)
    (earlier : Array Step) (announce : Nat → IO Unit) : IO (Array Step × Progress) := do
  if progress.refused then return (#[], progress)
  let input := Parser.mkInputContext source.text (nameOfParts source.module).toString
  (elaborateFile earlier { library, number, source, input, announce }).run progress

end Checker
