import Checker.Run
import Checker.Search
import Checker.Survey

/-!
The checker process. Each request is a line of JSON. Each line of the reply starts with a mark:
`@` a command is about to be elaborated, `=` one case's answer, `.` the end, `!` a bad request.
-/

open Lean

namespace Checker

/-- One file of a request, and the state after it. -/
structure Stage where
  source : Source
  steps : Array Step
  progress : Progress

structure Session where
  library : Library
  send : String → Json → IO Unit
  /-- The files of the last request: a later one resumes at the first command that differs. -/
  history : IO.Ref (Array Stage)
  /-- The last request without its proofs, and what was made of it. -/
  built : IO.Ref (Option (Request × Description × Function))
  function : IO.Ref Function

def Session.elaborate (session : Session) (sources : Array Source) : IO (Array Progress) := do
  let earlier ← session.history.get
  let mut history := (earlier.zip sources).takeWhile (fun (old, new) => old.source == new) |>.map (·.1)
  let resumed := history.size
  for source in sources.extract resumed do
    let number := history.size
    let old := earlier[number]?.filter (number == resumed && ·.source.module == source.module)
    let before : Progress := history.back?.elim { env := session.library.env } (·.progress)
    let (steps, progress) ← before.add session.library number source (old.elim #[] (·.steps))
      fun line => session.send "@" (toJson (number, line))
    history := history.push { source, steps, progress }
  session.history.set history
  return history.map (·.progress)

def Session.load (session : Session) (request : Request) : IO Json := do
  let empty := session.library.env
  session.function.set { env := empty }
  let stages ← session.elaborate request.sources
  session.send "@" .null
  let proved := stages.back?.getD { env := empty }
  let modelled := { request with sources := request.sources.take (request.model + 1) }
  let (description, function) ← match (← session.built.get).filter (·.1 == modelled) with
    | some (_, built) => pure built
    | none => Function.build (stages[request.model]?.getD proved) modelled
  session.built.set (modelled, description, function)
  session.function.set function
  return description.withProofs proved

def importsOf (text : String) : IO Json := do
  let (header, _, _) ← Parser.parseHeader (Parser.mkInputContext text "header")
  let imports := (guardHeader header).toOption.getD #[]
  return toJson <| imports.map fun (_, name) => name.components.map (Name.toString · false)

unsafe def Session.handle (session : Session) (line : String) : IO Json := do
  let request ← orFail (Json.parse line)
  let field (α : Type) [FromJson α] (name : String) : IO α := orFail (request.getObjValAs? α name)
  let function ← session.function.get
  let answer := session.send "="
  match ← field String "op" with
  | "imports" => importsOf (← field _ "text")
  | "load" => session.load (← orFail (fromJson? request))
  | "run" => function.run (← field _ "cases") answer; return .null
  | "evaluate" => function.evaluate (← field _ "claim") (← field _ "cases") answer; return .null
  | "confirm" => function.confirm (← field _ "claim") (← field _ "cases") answer; return .null
  | "search" =>
    let env := (← Survey.imported.get).elim session.library.env (·.2)
    search env (← field _ "words") (← field _ "most")
  | "survey" =>
    Survey.run session.library (← orFail (fromJson? request)) (session.send "@" <| toJson ·)
  | other => throw (.userError s!"unknown request {other}")

/-- Reads on a thread of its own, so that the process ends with its parent even while it is busy. -/
def readRequests : IO (Std.Channel.Sync String) := do
  let requests ← Std.Channel.Sync.new
  discard <| IO.asTask (prio := .dedicated) do
    let stdin ← IO.getStdin
    repeat
      let line ← stdin.getLine
      if line.isEmpty then IO.Process.forceExit 0
      requests.send line
  return requests

end Checker

open Checker in
/-- The arguments are the folders that hold Lean's compiled library and LeanProof's. -/
unsafe def main (folders : List String) : IO Unit := do
  let requests ← readRequests
  searchPathRef.set (folders.map (⟨·⟩))
  enableInitializersExecution
  let library ← Library.load
  let stdout ← IO.getStdout
  let session : Session := {
    library, history := ← IO.mkRef #[], built := ← IO.mkRef none,
    function := ← IO.mkRef { env := library.env },
    send := fun mark json => do stdout.putStr (mark ++ json.compress ++ "\n"); stdout.flush }
  repeat
    match ← (session.handle (← requests.recv)).toBaseIO with
    | .ok reply => session.send "." reply
    | .error error => session.send "!" (toString error)
