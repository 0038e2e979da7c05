import Checker.Codec

/-! Asks the kernel for a value, as a check on compiled code that shares nothing with it. -/

open Lean

namespace Checker

def Shape.constructor (shape : Shape) (name : Name) (fields : Array Expr) : Expr :=
  let arguments := shape.head.2
  mkAppN (mkConst name (arguments.map fun _ => .zero)) ((arguments.map toType).toArray ++ fields)

partial def literal (declared : Declared) (shape : Shape) (json : Json) : Except String Expr := do
  let literal := literal declared
  match shape, json with
  | .int, _ => match ← json.getInt? with
    | .ofNat n => return .app (mkConst ``Int.ofNat) (mkRawNatLit n)
    | .negSucc n => return .app (mkConst ``Int.negSucc) (mkRawNatLit n)
  | .nat, _ => mkRawNatLit <$> json.getNat?
  | .byte, _ => return toExpr (← json.getNat?).toUInt8
  | .float, _ => return .app (mkConst ``Float.ofBits) (toExpr (← json.getNat?).toUInt64)
  | .bool, .bool value => return toExpr value
  | .string, .str text => return mkStrLit text
  | .char, .str text => return toExpr text.front
  | .exception, .str name => match exceptionNamed name with
    | .custom name => return .app (mkConst ``Py.Exception.custom) (mkStrLit name)
    | _ => return mkConst (.str ``Py.Exception name)
  | .unit, _ => return mkConst ``Unit.unit
  | .option _, .null => return shape.constructor ``Option.none #[]
  | .option item, .arr #[value] => return shape.constructor ``Option.some #[← literal item value]
  | .list item, .arr items =>
    items.foldrM (init := shape.constructor ``List.nil #[]) fun first rest =>
      return shape.constructor ``List.cons #[← literal item first, rest]
  | .prod a b, .arr #[x, y] => return shape.constructor ``Prod.mk #[← literal a x, ← literal b y]
  | .sum a b, .arr #[tag, value] =>
    if tag == (0 : Nat) then return shape.constructor ``Sum.inl #[← literal a value]
    else return shape.constructor ``Sum.inr #[← literal b value]
  | .except a b, .arr #[tag, value] =>
    if tag == (0 : Nat) then return shape.constructor ``Except.error #[← literal a value]
    else return shape.constructor ``Except.ok #[← literal b value]
  | .declared name, _ =>
    let (tag, fields) ← tagged json
    let some ctor := (declared.find? name).bind (·[tag]?) | throw s!"no constructor {tag} in {name}"
    let fields ← (ctor.fields.zip fields).mapM fun ((_, shape), field) => literal shape field
    return mkAppN (mkConst ctor.name) fields
  | _, _ => throw s!"{json.compress} is not a {shape.json.compress}"

/-- The term's value by the kernel's reduction, or `none` if that gets stuck. -/
partial def reduce (env : Environment) (declared : Declared) (shape : Shape) (term : Expr) :
    Option Json := do
  let reduce := reduce env declared
  let through (function : Name) (shape : Shape) := reduce shape (.app (mkConst function) term)
  let string (term : Expr) : Option String := do
    let array := mkApp (mkConst ``ByteArray.data) (.app (mkConst ``String.toByteArray) term)
    let bytes ← reduce (.list .byte) (mkApp2 (mkConst ``Array.toList [.zero]) (mkConst ``UInt8) array)
    String.fromUTF8? ⟨(← (fromJson? bytes : Except _ (Array Nat)).toOption).map (·.toUInt8)⟩
  match shape with
  | .byte => through ``UInt8.toNat .nat
  | .char => return (Char.ofNat (← (← through ``Char.toNat .nat).getNat?.toOption)).toString
  | .float => reduce .nat (.app (mkConst ``UInt64.toNat) (.app (mkConst ``Float.toBits) term))
  | .string => return ← string term
  | .unit => return .null
  | _ =>
    let value ← (Kernel.whnf env {} term).toOption
    if let .lit (.natVal n) := value then return n
    let .ctorInfo ctor ← env.find? (← value.getAppFn.constName?) | none
    let fields := value.getAppArgs.extract ctor.numParams
    let natural : Option Nat := do (← reduce .nat (← fields[0]?)).getNat?.toOption
    let tag : Json := ctor.cidx
    match shape, fields with
    | .nat, #[] => return (0 : Nat)
    | .nat, _ => return ((← natural) + 1 : Nat)
    | .int, _ => let n ← natural; return (if ctor.cidx == 0 then .ofNat n else .negSucc n : Int)
    | .bool, _ => return ctor.cidx == 1
    | .exception, #[name] => return exceptionName (.custom (← string name))
    | .exception, _ => return ctor.name.getString!
    | .option _, #[] => return .null
    | .option item, #[value] => return .arr #[← reduce item value]
    | .list _, #[] => return .arr #[]
    | .list item, #[first, rest] =>
      return .arr (#[← reduce item first] ++ (← (← reduce shape rest).getArr?.toOption))
    | .prod a b, #[x, y] => return .arr #[← reduce a x, ← reduce b y]
    | .sum a b, #[value] | .except a b, #[value] =>
      return .arr #[tag, ← reduce (if ctor.cidx == 0 then a else b) value]
    | .declared name, _ =>
      let shapes := (← (← declared.find? name)[ctor.cidx]?).fields
      return .arr (#[tag] ++ (← (shapes.zip fields).mapM fun ((_, shape), field) => reduce shape field))
    | _, _ => none

/-- The kernel's value for a term that compiled code says is `expected`. -/
def kernelValue (env : Environment) (declared : Declared) (shape : Shape) (term : Expr)
    (expected : Json) : Except String (Option Json) := do
  -- One comparison shares its work; reading a value back part by part does not.
  if Kernel.isDefEqGuarded env {} term (← literal declared shape expected) then return expected
  return reduce env declared shape term

end Checker
