import Checker.Shape

/-!
Turns JSON into running values and back, by shape alone. No instance of the user's takes part, so
nothing in their files can change what Python is told.
-/

open Lean Meta

namespace Checker

/-- Any value, as the runtime passes it to polymorphic code. -/
abbrev Value := NonScalar

@[noinline] unsafe def Value.of {α : Type} (value : α) : Value := unsafeCast value
@[noinline] unsafe def Value.as (α : Type) (value : Value) : α := unsafeCast value

unsafe def Value.apply (function : Value) (arguments : Array Value) : Value :=
  arguments.foldl (fun function argument => function.as (Value → Value) argument) function

/-- A function of `arity` arguments. -/
unsafe def Value.curried (arity : Nat) (body : Array Value → Value) (given : Array Value := #[]) :
    Value :=
  if given.size == arity then body given
  else .of fun (argument : Value) => curried arity body (given.push argument)

/-- How to make and take apart one of the user's types. -/
structure Access where
  ctors : Array Constructor
  /-- For each constructor: `Unit → fields → T`. -/
  build : Array Value
  /-- The number of the constructor, and each field after its erased type. -/
  view : Value → Nat × List (Value × Value)

abbrev Accesses := NameMap Access

/-- The terms whose compiled code fills an `Access`: the view, then the builders. -/
def accessTerms (type : Name) (ctors : Array Constructor) : MetaM (Array Expr) := do
  let boxedBy := mkLambda `α .default (.sort .one) (.bvar 0)
  let boxed ← mkAppOptM ``Sigma #[none, boxedBy]
  let view ← withLocalDeclD `value (mkConst type) fun value => do
    let arms ← ctors.mapIdxM fun number ctor => do
      forallTelescope (← getConstInfo ctor.name).type fun fields _ => do
        let items ← fields.mapM fun field => do
          mkAppOptM ``Sigma.mk #[none, boxedBy, ← inferType field, field]
        mkLambdaFVars fields (← mkAppM ``Prod.mk #[mkNatLit number, ← mkListLit boxed items.toList])
    let result ← mkAppM ``Prod #[Nat.mkType, ← mkAppM ``List #[boxed]]
    let cases ← mkAppOptM (mkCasesOnName type) #[← mkLambdaFVars #[value] result, value]
    mkLambdaFVars #[value] (mkAppN cases arms)
  return #[view] ++ ctors.map (mkSimpleThunk <| mkConst ·.name)

def listedExceptions : List Py.Exception := [
  .ArithmeticError, .AssertionError, .AttributeError, .IndexError, .KeyError, .LookupError,
  .NameError, .NotImplementedError, .OverflowError, .RuntimeError, .StopIteration, .TypeError,
  .UnboundLocalError, .UnicodeDecodeError, .UnicodeEncodeError, .ValueError, .ZeroDivisionError]

/-- On the wire, an exception is its constructor's name, or `custom Name`. -/
def exceptionName : Py.Exception → String
  | .custom name => s!"custom {name}"
  | listed => ((reprStr listed).splitOn ".").getLastD ""

def exceptionsByName := listedExceptions.map fun listed => (exceptionName listed, listed)

def exceptionNamed (name : String) : Py.Exception :=
  (exceptionsByName.lookup name).getD (.custom (name.dropPrefix "custom ").copy)

/-- The number of the constructor, and its fields. -/
def tagged (json : Json) : Except String (Nat × Array Json) := do
  let items ← json.getArr?
  return (← (items.getD 0 .null).getNat?, items.extract 1)

unsafe def decode (accesses : Accesses) (shape : Shape) (json : Json) : Except String Value := do
  let decode := decode accesses
  match shape, json with
  | .int, _ => .of <$> json.getInt?
  | .nat, _ => .of <$> json.getNat?
  | .byte, _ => (.of ·.toUInt8) <$> json.getNat?
  | .float, _ => (.of <| Float.ofBits ·.toUInt64) <$> json.getNat?
  | .bool, .bool value => return .of value
  | .string, .str text => return .of text
  | .char, .str text => return .of text.front
  | .exception, .str name => return .of (exceptionNamed name)
  | .unit, .null => return .of ()
  | .option _, .null => return .of (none : Option Value)
  | .option item, .arr #[value] => return .of (some (← decode item value))
  | .list item, .arr items => return .of (← items.mapM (decode item)).toList
  | .prod a b, .arr #[first, second] => return .of (← decode a first, ← decode b second)
  | .sum a b, .arr #[tag, value] =>
    if tag == (0 : Nat) then return .of (.inl (← decode a value) : Value ⊕ Value)
    else return .of (.inr (← decode b value) : Value ⊕ Value)
  | .except a b, .arr #[tag, value] =>
    if tag == (0 : Nat) then return .of (.error (← decode a value) : Except Value Value)
    else return .of (.ok (← decode b value) : Except Value Value)
  | .declared name, _ =>
    let (tag, fields) ← tagged json
    let some access := accesses.find? name | throw s!"no type {name}"
    let some ctor := access.ctors[tag]? | throw s!"no constructor {tag} in {name}"
    let some build := access.build[tag]? | throw s!"no constructor {tag} in {name}"
    unless fields.size == ctor.fields.size do throw s!"wrong number of fields for {ctor.name}"
    let values ← (ctor.fields.zip fields).mapM fun ((_, shape), field) => decode shape field
    return build.apply (#[.of ()] ++ values)
  | _, _ => throw s!"{json.compress} is not a {shape.json.compress}"

unsafe def decodeAll (accesses : Accesses) (shapes : Array Shape) (json : Json) :
    Except String (Array Value) := do
  let items ← json.getArr?
  unless items.size == shapes.size do throw s!"{shapes.size} values were expected"
  (shapes.zip items).mapM fun (shape, item) => decode accesses shape item

/-- Python cannot read a number of many more bits. It never sends one either. -/
def maxBits := 14100

unsafe def encode (accesses : Accesses) (shape : Shape) (value : Value) : Json :=
  let encode := encode accesses
  let number (n : Int) : Json := if n.natAbs.log2 > maxBits then "too large" else n
  match shape with
  | .int => number (value.as Int)
  | .nat => number (value.as Nat)
  | .byte => (value.as UInt8).toNat
  | .float => (value.as Float).toBits.toNat
  | .bool => value.as Bool
  | .string => value.as String
  | .char => (value.as Char).toString
  | .exception => exceptionName (value.as Py.Exception)
  | .unit => .null
  | .option item => (value.as (Option Value)).elim .null (.arr #[encode item ·])
  | .list item => .arr ((value.as (List Value)).toArray.map (encode item))
  | .prod a b => let (first, second) := value.as (Value × Value); .arr #[encode a first, encode b second]
  | .sum a b => match value.as (Value ⊕ Value) with
    | .inl left => .arr #[(0 : Nat), encode a left]
    | .inr right => .arr #[(1 : Nat), encode b right]
  | .except a b => match value.as (Except Value Value) with
    | .error error => .arr #[(0 : Nat), encode a error]
    | .ok result => .arr #[(1 : Nat), encode b result]
  | .declared name => match accesses.find? name with
    | none => .null
    | some access =>
      let (tag, fields) := access.view value
      let shapes := access.ctors[tag]!.fields.toList
      .arr (#[(tag : Json)] ++ (shapes.zipWith (fun (_, shape) field => encode shape field.2) fields))

end Checker
