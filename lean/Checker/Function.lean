import Checker.Trusted.Theorems
import Checker.Claim
import Checker.Kernel

/-! What one function's files amount to, and the code that runs its model and claims. -/

open Lean Meta

namespace Checker

structure Request where
  «namespace» : Array String
  sources : Array Source
  /-- The numbers of Spec.lean and Model.lean among the sources. Imports come before each. -/
  spec : Nat
  model : Nat
  claims : Array String
  /-- For a claim that is a contract, the namespaces of its other functions. -/
  partners : Option (List (String × Array (Array String)))
  deriving FromJson, BEq

structure Evaluator where
  inputs : Array Shape
  constant : Name

/-- A function that has passed the audit, with compiled code in `env`. -/
structure Function where
  env : Environment
  declared : Declared := {}
  signature : Option Signature := none
  /-- The model itself, and a constant of type `Unit → Sig`. -/
  model : Option (Name × Name) := none
  evaluators : List (String × Evaluator) := []
  accesses : NameMap (Array Name) := {}
  /-- A constant of type `(Unit → Nat) → Nat`. -/
  trampoline : Name := .anonymous

/-- What Python is told of a claim, and what theorems about it must say. -/
structure Stated where
  name : String
  json : Json
  statement : Expr
  /-- There is none without a model. -/
  witness : Option Expr

/-- What Python is told of Spec.lean and Model.lean. -/
structure Description where
  space : Name
  json : Json
  claims : List Stated

abbrev BuildM := StateRefT Function MetaM

def compiled (value : Expr) : MetaM Name := do
  let name := Name.num `_checker (← (← getEnv).getLocalConstantInfos).size
  let decl := .defnDecl {
    name, levelParams := [], type := ← inferType value, value, hints := .abbrev, safety := .safe }
  addDecl decl
  compileDecl decl (logErrors := false)
  unless (IR.findEnvDecl (← getEnv) name).isSome do throwError "it is noncomputable"
  return name

def withDeclared {α : Type} (action : StateRefT Declared MetaM α) : BuildM α := do
  let (value, declared) ← action.run (← get).declared
  modify ({ · with declared })
  return value

/-- The action's result, or its error as text. -/
def attempt {α : Type} (action : BuildM α) : BuildM (Except String α) :=
  tryCatchRuntimeEx (.ok <$> action) fun error => return .error (← error.toMessageData.toString)

/-- The commands that a reader needs to know what the constants mean. -/
def Progress.textOf (progress : Progress) (constants : Array Name) : String :=
  let origins := constants.filterMap progress.origins.find?
  let context := progress.context.filter fun setting =>
    origins.any fun origin => origin.file == setting.file && setting.line ≤ origin.line
  let ordered := (origins ++ context).qsort fun a b => a.file < b.file || a.file == b.file && a.line < b.line
  "\n\n".intercalate (ordered.toList.eraseDups.map (·.text))

def describeClaim (progress : Progress) (request : Request) (name : String) :
    BuildM (Option Stated) := do
  let space := nameOfParts request.namespace
  let (claim, model) := (Name.str (space ++ `Claim) name, mkConst (space ++ `model))
  unless progress.defines claim 0 request.spec do return none
  let sig := mkConst (space ++ `Sig)
  unless ← isDefEq (← getConstInfo claim).type (← mkArrow sig (.sort .zero)) do return none
  let partners := (((request.partners.getD []).lookup name).getD #[]).map (nameOfParts · ++ `model)
  let meaning := Meaning.of progress.env claim partners
  -- Python holds each of these against the pin of its function.
  let partnerModels := partners.map fun partner =>
    if progress.defines partner 0 request.spec then (Meaning.of progress.env partner).text else ""
  let analysis ← analyse (mkConst claim) sig model
  let evaluable ← attempt do
    let inputs ← withDeclared (analysis.inputs.mapM (shapeOf ·.type))
    let some evaluator := analysis.evaluator | throwError "its assumptions are not decidable"
    unless evaluator.getUsedConstants.all fun used => !isUsers progress.env used ||
        !progress.env.contains used || progress.isFinished used do
      throwError "deciding it rests on `sorry`"
    let constant ← compiled evaluator
    modify fun f => { f with evaluators := (name, { inputs, constant }) :: f.evaluators }
    return inputs
  let hasModel := (← get).model.isSome
  let printed (settings : List (Name × Bool)) (e : Expr) : MetaM String :=
    withOptions (settings.foldl fun all (name, on) => all.setBool name on) do
      return (← ppExpr e).pretty 90
  let elaborated ← printed [(`pp.explicit, true)] (← getConstInfo claim).value!
  let witnessGoal ← if hasModel then printed [(`pp.funBinderTypes, true)] analysis.witness else pure ""
  let json := json% {
    meaning: $(meaning.text), text: $(progress.textOf meaning.reached),
    line: $((progress.origins.find? claim).map (·.line)),
    elaborated: $(elaborated), witnessGoal: $(witnessGoal),
    decides: $(analysis.decides), partners: $(partnerModels),
    obstacle: $(match evaluable with | .error reason => some reason | .ok _ => none),
    inputs: $(evaluable.toOption.map fun shapes => (analysis.inputs.zip shapes).map fun (input, shape) =>
      (input.name, shape.json, input.feeds)) }
  let witness := if hasModel then some analysis.witness else none
  return some { name, json, statement := .app (mkConst claim) model, witness }

/-- The numbers and strings in the user's definitions: inputs near them are worth trying. -/
def literalsOf (progress : Progress) : IO (Array Json) := do
  let found ← IO.mkRef (#[] : Array Json)
  for (name, _) in progress.origins.toArray.qsort (·.1.lt ·.1) do
    if let some (.defnInfo info) := progress.env.find? name then
      if info.safety == .safe && !name.isInternalDetail && !isInstanceCore progress.env name then
        info.value.forEach fun part => do
          if let .app (.const ``Char.ofNat _) (.lit (.natVal code)) := part then
            found.modify (·.push (.str (Char.ofNat code).toString))
          if let .lit (.strVal text) := part then found.modify (·.push (.str text))
          if let some n := part.rawNatLit?.filter (·.log2 < 512) then found.modify (·.push n)
  found.get

def describe (progress : Progress) (request : Request) : BuildM Description := do
  let space := nameOfParts request.namespace
  let (sig, model) := (space ++ `Sig, space ++ `model)
  let signature ← attempt do
    unless progress.defines sig 0 request.spec do throwError "it does not define `Sig` in `{space}`"
    withDeclared (signatureOf (mkConst sig))
  modify ({ · with signature := signature.toOption })
  let runnable ← attempt do
    discard (ofExcept signature)
    -- A claim could mention a model that came before it.
    unless progress.defines model (request.spec + 1) request.model do
      throwError "it does not finish `def model : Sig` in `{space}`"
    unless ← isDefEq (← getConstInfo model).type (mkConst sig) do
      throwError "the type of `model` is not `Sig`"
    let constant ← compiled (mkSimpleThunk (mkConst model))
    modify ({ · with model := some (model, constant) })
  let claims ← if !signature.isOk then pure [] else
    request.claims.toList.filterMapM (withCurrHeartbeats <| describeClaim progress request ·)
  for (type, ctors) in (← get).declared do
    let constants ← (← accessTerms type ctors).mapM (compiled ·)
    modify fun f => { f with accesses := f.accesses.insert type constants }
  let thunk ← mkArrow (mkConst ``Unit) Nat.mkType
  let trampoline ← compiled (mkLambda `k .default thunk (.app (.bvar 0) (mkConst ``Unit.unit)))
  let env ← getEnv
  modify ({ · with env, trampoline })
  let error {α : Type} : Except String α → Option String | .error text => text | .ok _ => none
  let json := json% {
    signature: $(signature.toOption.map fun s => (s.parameters.map (·.json), s.result.json)),
    signatureError: $(error signature), modelError: $(error runnable),
    model: $(if runnable.isOk then (Meaning.of env model).text else ""),
    declared: $((← get).declared.json), literals: $(← literalsOf progress) }
  return { space, json, claims }

/-- `progress` ends with Model.lean, so Proofs.lean affects nothing that runs. -/
def Function.build (progress : Progress) (request : Request) : IO (Description × Function) := do
  let context : Core.Context := {
    fileName := "checker", fileMap := default, currNamespace := nameOfParts request.namespace,
    options := options.set `synthInstance.maxSize (4096 : Nat),
    initHeartbeats := ← IO.getNumHeartbeats }
  let action := ((describe progress request).run { env := progress.env }).run'
  return (← action.toIO context { env := progress.env }).1

def Stated.withProofs (claim : Stated) (space : Name) (proved : Progress) : Json :=
  let standing (prefix_ : String) := proved.standing (.str space (prefix_ ++ claim.name))
  claim.json.mergeObj <| json% {
    proof: $(standing "" (· == claim.statement)), bug: $(standing "bug_" (· == mkNot claim.statement)),
    witness: $(standing "witness_" fun says => claim.witness.any (Kernel.isDefEqGuarded proved.env {} says)),
    axioms: $((proved.restsOn (.str space claim.name)).map toString) }

/-- The reply to a request. `proved` ends with Proofs.lean. -/
def Description.withProofs (description : Description) (proved : Progress) : Json :=
  let space := description.space
  description.json.mergeObj <| json% {
    claims: $(Json.mkObj <| description.claims.map fun claim => (claim.name, claim.withProofs space proved)),
    lines: $(Json.mkObj <| proved.origins.toList.filterMap fun (name, origin) =>
      if name.getPrefix == space && name.isStr then some (name.getString!, toJson (origin.file, origin.line))
      else none),
    notes: $(proved.notes) }

end Checker
