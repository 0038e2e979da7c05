import Lean

/-!
What a statement means, as text: its elaborated term, with each definition of the user's that it
reaches in place of that definition's name. Names of variables and definitions, proofs, comments
and layout leave no trace, so a function can be renamed or moved and keep its approvals.
-/

open Lean

namespace Checker

structure Meaning where
  /-- The distinct subterms. Each names its children by their positions here. -/
  nodes : Array String := #[]
  positions : Std.HashMap String Nat := {}
  visited : Std.HashMap ExprStructEq Nat := {}
  /-- The user's constants, in the order that they were reached. -/
  reached : Array Name := #[]
  /-- The models of the other functions in a contract. Like `f`, they count by type alone. -/
  partners : Array Name := #[]

def Meaning.node (text : String) : StateM Meaning Nat := do
  if let some position := (← get).positions[text]? then return position
  let position := (← get).nodes.size
  modify fun m => { m with nodes := m.nodes.push text, positions := m.positions.insert text position }
  return position

def isUsers (env : Environment) (name : Name) : Bool := (env.getModuleIdxFor? name).isNone

def lastPart (name : Name) : String := (privateToUserName name).componentsRev.head?.elim "" toString

mutual

partial def Meaning.ofExpr (env : Environment) (e : Expr) : StateM Meaning Nat := do
  if let some position := (← get).visited[ExprStructEq.mk e]? then return position
  let of := Meaning.ofExpr env
  let isProof := e.getAppFn.constName?.any fun name => env.find? name matches some (.thmInfo _)
  let position ← if isProof then node "proof" else match e with
    | .mdata _ inner => of inner
    | .const name levels =>
      if isUsers env name then node s!"user {← Meaning.ofConstant env name} {levels}"
      else node s!"const {name} {levels}"
    | .app f a => node s!"app {← of f} {← of a}"
    | .lam _ type body _ => node s!"fun {← of type} {← of body}"
    | .forallE _ type body _ => node s!"forall {← of type} {← of body}"
    | .letE _ type value body _ => node s!"let {← of type} {← of value} {← of body}"
    | .proj _ field value => node s!"proj {field} {← of value}"
    | .lit (.natVal n) => node s!"nat {n}"
    | .lit (.strVal s) => node s!"str {(Json.str s).compress}"
    | .bvar index => node s!"var {index}"
    | .sort level => node s!"sort {level}"
    | _ => node "open"
  modify fun m => { m with visited := m.visited.insert ⟨e⟩ position }
  return position

partial def Meaning.ofConstant (env : Environment) (name : Name) : StateM Meaning Nat := do
  let of := Meaning.ofExpr env
  if let (some position, some info) := ((← get).partners.idxOf? name, env.find? name) then
    return ← node s!"partner {position} {← of info.type}"
  let firstVisit := !(← get).reached.contains name
  if firstVisit then modify fun m => { m with reached := m.reached.push name }
  -- Two types, or two opaque constants, can look alike and still differ: they get a number.
  let number := ((← get).reached.filter fun other =>
    env.find? other matches some (.inductInfo _) | some (.opaqueInfo _)).idxOf name
  match env.find? name with
  | some (.defnInfo info) => node s!"def {← of info.type} {← of info.value}"
  | some (.ctorInfo info) => node s!"ctor {← Meaning.ofConstant env info.induct} {info.cidx}"
  | some (.recInfo info) => node s!"{lastPart name} {← of info.type}"
  | some (.inductInfo info) =>
    if firstVisit then
      -- Constructors and fields are tied to Python's by name, so their names count.
      for ctor in info.ctors do
        let type := (env.find? ctor).elim default (·.type)
        let fields := if isStructure env name then getStructureFields env name else #[]
        discard <| node s!"of type {number}: {lastPart ctor} {fields} {← of type}"
    node s!"type {number} {← of info.type}"
  | some info => node s!"opaque {number} {lastPart name} {← of info.type}"
  | none => node "missing"

end

def Meaning.of (env : Environment) (name : Name) (partners : Array Name := #[]) : Meaning :=
  ((Meaning.ofConstant env name).run { partners }).2

def Meaning.text (meaning : Meaning) : String := "\n".intercalate meaning.nodes.toList

end Checker
