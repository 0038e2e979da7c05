import LeanProof
import Checker.Trusted.Meaning

/-! The Lean types whose values can cross to Python and back. -/

open Lean Meta

namespace Checker

inductive Shape where
  | int | nat | bool | string | char | float | unit | byte | exception
  | list (item : Shape) | option (item : Shape)
  | prod (first second : Shape) | sum (left right : Shape) | except (error value : Shape)
  | declared (name : Name)
  deriving Inhabited, BEq

def Shape.scalars : List (Name × Shape) := [
  (``Int, .int), (``Nat, .nat), (``Bool, .bool), (``String, .string), (``Char, .char),
  (``Float, .float), (``Unit, .unit), (``UInt8, .byte), (``Py.Exception, .exception)]

/-- The type's constant, and its arguments. -/
def Shape.head : Shape → Name × List Shape
  | .list item => (``List, [item])
  | .option item => (``Option, [item])
  | .prod a b => (``Prod, [a, b])
  | .sum a b => (``Sum, [a, b])
  | .except a b => (``Except, [a, b])
  | .declared name => (name, [])
  | scalar => ((scalars.find? (·.2 == scalar)).elim .anonymous (·.1), [])

partial def Shape.toType (shape : Shape) : Expr :=
  let (name, arguments) := shape.head
  mkAppN (mkConst name (arguments.map fun _ => .zero)) (arguments.map toType).toArray

partial def Shape.json : Shape → Json
  | .declared name => .arr #["Declared", name.toString]
  | shape => match shape.head with
    | (name, []) => name.toString
    | (name, arguments) => .arr (#[.str name.toString] ++ arguments.toArray.map json)

structure Constructor where
  name : Name
  fields : Array (Name × Shape)
  deriving Inhabited

/-- The user's inductive types that the shapes so far mention. -/
abbrev Declared := NameMap (Array Constructor)

def Declared.json (declared : Declared) : Json :=
  Json.mkObj <| declared.toList.map fun (name, ctors) => (name.toString, toJson <| ctors.map fun ctor =>
    (ctor.name.getString!, ctor.fields.map fun (field, shape) => (field.toString false, shape.json)))

partial def shapeOf (type : Expr) : StateRefT Declared MetaM Shape := do
  let type ← withTransparency .all (whnf type)
  let unsupported := throwError "the type `{type}` has no Python counterpart"
  let .const name levels := type.getAppFn | unsupported
  if name == ``PUnit && levels == [.one] then return .unit
  if let some scalar := Shape.scalars.lookup name then return scalar
  match name, type.getAppArgs with
  | ``List, #[item] => return .list (← shapeOf item)
  | ``Option, #[item] => return .option (← shapeOf item)
  | ``Prod, #[a, b] => return .prod (← shapeOf a) (← shapeOf b)
  | ``Sum, #[a, b] => return .sum (← shapeOf a) (← shapeOf b)
  | ``Except, #[a, b] => return .except (← shapeOf a) (← shapeOf b)
  | _, _ =>
    let some (.inductInfo info) := (← getEnv).find? name | unsupported
    unless isUsers (← getEnv) name && info.type == .sort .one && !info.ctors.isEmpty do
      discard unsupported
    unless (← get).contains name do
      modify (·.insert name #[])
      let ctors ← info.ctors.toArray.mapM fun ctor => do
        forallTelescope (← getConstInfo ctor).type fun fields _ => do
          let fields ← fields.mapM fun field =>
            return (← field.fvarId!.getUserName, ← shapeOf (← inferType field))
          return { name := ctor, fields }
      modify (·.insert name ctors)
    return .declared name

structure Signature where
  parameters : Array Shape
  /-- The whole `Py.Result _`. -/
  result : Shape
  deriving Inhabited

def signatureOf (sig : Expr) : StateRefT Declared MetaM Signature :=
  withTransparency .all <| forallTelescopeReducing sig fun parameters result =>
    return { parameters := ← parameters.mapM (shapeOf =<< inferType ·), result := ← shapeOf result }

end Checker
