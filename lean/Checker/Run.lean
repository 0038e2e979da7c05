import Checker.Function

/-! Runs a function's model and claims on inputs from Python. -/

open Lean

namespace Checker

def orFail {α : Type} (result : Except String α) : IO α := IO.ofExcept result

unsafe def Function.value (function : Function) (constant : Name) : IO Value :=
  orFail (function.env.evalConst Value options constant (checkMeta := false))

unsafe def Function.codec (function : Function) : IO Accesses := do
  let mut accesses := {}
  for (type, constants) in function.accesses do
    let values ← constants.mapM function.value
    let some view := values[0]? | continue
    let ctors := (function.declared.find? type).getD #[]
    accesses := accesses.insert type { ctors, view := view.as _, build := values.extract 1 }
  return accesses

/--
Answers each case in turn, so that Python knows which one a crash or a hang belongs to. Lean's
`panic!` prints and goes on with a default value; here it is the answer.
-/
unsafe def Function.answerEach (function : Function) (cases : Array Json) (send : Json → IO Unit)
    (answer : Json → IO Json) : IO Unit := do
  let printed ← IO.mkRef ({} : IO.FS.Stream.Buffer)
  let loop : IO Unit := do
    for case in cases do
      let reply ← answer case
      let text := (← printed.swap {}).data
      send <| if text.isEmpty then reply else json% { panic: $(String.fromUTF8? text) }
  -- Inside one interpreter, its caches last from case to case.
  let trampoline := (← function.value function.trampoline).as ((Unit → Value) → Value)
  IO.withStderr (.ofBuffer printed) do
    let outcome ← IO.lazyPure fun _ => trampoline fun _ => .of (unsafeBaseIO loop.toBaseIO)
    IO.ofExcept (outcome.as (Except IO.Error Unit))

def Function.sig (function : Function) : IO Signature :=
  function.signature.elim (throw (.userError "no signature is loaded")) pure

unsafe def Function.call (function : Function) : IO (Array Value → Value) := do
  let some (_, constant) := function.model | throw (.userError "no model is loaded")
  let model ← function.value constant
  return fun arguments => model.apply (#[.of ()] ++ arguments)

unsafe def Function.run (function : Function) (cases : Array Json) (send : Json → IO Unit) :
    IO Unit := do
  let (sig, codec, call) := (← function.sig, ← function.codec, ← function.call)
  function.answerEach cases send fun case => do
    let arguments ← orFail (decodeAll codec sig.parameters case)
    IO.lazyPure fun _ => encode codec sig.result (call arguments)

def Function.evaluator (function : Function) (claim : String) : IO Evaluator :=
  (function.evaluators.lookup claim).elim (throw (.userError s!"{claim} cannot be evaluated")) pure

/--
A case is the claim's inputs, and either `null`, to use the model for `f`, or the calls whose
outcomes are known. The answer is the evaluator's number and the calls that were not known.
-/
unsafe def Function.evaluate (function : Function) (claim : String) (cases : Array Json)
    (send : Json → IO Unit) : IO Unit := do
  let (sig, codec) := (← function.sig, ← function.codec)
  let { inputs, constant } ← function.evaluator claim
  let evaluator ← function.value constant
  let model ← if function.model.isSome then some <$> function.call else pure none
  function.answerEach cases send fun case => do
    let (values, known) ← orFail (fromJson? case : Except _ (Json × Option (Array (Json × Json))))
    let values ← orFail (decodeAll codec inputs values)
    let table ← (known.getD #[]).mapM fun (call, outcome) =>
      return (call, ← orFail (decode codec sig.result outcome))
    let asked ← IO.mkRef (#[] : Array Json)
    let f := Value.curried sig.parameters.size fun arguments => unsafeBaseIO do
      let call := Json.arr (sig.parameters.zipWith (encode codec) arguments)
      if let some (_, outcome) := table.find? (·.1 == call) then return outcome
      asked.modify fun calls => if calls.contains call then calls else calls.push call
      match known, model with
      | none, some model => return model arguments
      | _, _ => return .of (.error default : Py.Result Unit)
    let number ← IO.lazyPure fun _ => (evaluator.apply (#[f] ++ values)).as Nat
    return toJson (number, ← asked.get)

/-- A case is inputs, and what compiled code made of them: the model's, or else the claim's. -/
def Function.confirm (function : Function) (claim : Option String) (cases : Array Json)
    (send : Json → IO Unit) : IO Unit := do
  let sig ← function.sig
  let some (model, _) := function.model | throw (.userError "no model is loaded")
  let (head, inputs, result) ← match claim with
    | none => pure (mkConst model, sig.parameters, sig.result)
    | some claim =>
      let { inputs, constant } ← function.evaluator claim
      pure (.app (mkConst constant) (mkConst model), inputs, Shape.nat)
  for case in cases do
    let (values, expected) ← orFail (fromJson? case : Except _ (Array Json × Json))
    let arguments ← (inputs.zip values).mapM fun (shape, value) =>
      orFail (literal function.declared shape value)
    let term := mkAppN head arguments
    send ((← orFail (kernelValue function.env function.declared result term expected)).getD .null)

end Checker
