import Checker.Run
import Checker.Search
import Checker.Survey

/-!
The checker process. Each request is a line of JSON. Each line of the reply starts with a mark:
`@` a command is about to be elaborated, `=` one case's answer, `.` the end, `!` a bad request.
-/

open Lean

namespace Checker

structure Session where
  library : Library
  send : String → Json → IO Unit
  /-- The state after each file of the last request: a later one resumes where it first differs. -/
  history : IO.Ref (Array (Source × Progress))
  function : IO.Ref Function

def Session.load (session : Session) (request : Request) : IO Json := do
  let library := session.library
  session.function.set { env := library.env }
  let earlier ← session.history.get
  let kept := (earlier.zip request.sources).takeWhile fun ((old, _), new) => old == new
  let mut history := kept.map (·.1)
  let mut progress : Progress := history.back?.elim { env := library.env } (·.2)
  for source in request.sources.extract history.size do
    let number := history.size
    progress ← progress.add library number source fun line => session.send "@" (toJson (number, line))
    history := history.push (source, progress)
  session.history.set history
  session.send "@" .null
  let mut modelled := history[request.model]?.elim progress (·.2)
  if let .error error ← (replayOver library.env progress.env).toBaseIO then
    let message := s!"the kernel refuses these files: {error}"
    let refusal := { status := "rejected", file := request.sources.size - 1, line := 1, message }
    progress := { env := library.env, notes := progress.notes.push refusal }
    modelled := progress
  let (description, function) ← Function.build modelled progress request
  session.function.set function
  return description.setObjVal! "notes" (toJson progress.notes)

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
    library, history := ← IO.mkRef #[], function := ← IO.mkRef { env := library.env },
    send := fun mark json => do stdout.putStr (mark ++ json.compress ++ "\n"); stdout.flush }
  repeat
    match ← (session.handle (← requests.recv)).toBaseIO with
    | .ok reply => session.send "." reply
    | .error error => session.send "!" (toString error)
