import Lean.Data.Json.Parser
import Lean.Data.Json.Printer
import LeanProof

/-! JSON for the types that models use, and a loop that answers one call a line. -/

open Lean

namespace Wire

abbrev Reader (α : Type) := Json → Except String α

def readInt : Reader Int := Json.getInt?
def readNat : Reader Nat := Json.getNat?
def readBool : Reader Bool := Json.getBool?
def readString : Reader String := Json.getStr?
def readChar : Reader Char := (·.getStr?.map (·.front))
def readUInt8 : Reader UInt8 := (·.getNat?.map (·.toUInt8))
def readFloat : Reader Float := (·.getNat?.map (Float.ofBits ·.toUInt64))
def readUnit : Reader Unit := fun _ => pure ()
def readAt (read : Reader α) (position : Nat) : Reader α := (·.getArrVal? position >>= read)
def readList (read : Reader α) : Reader (List α) := fun json => do (← json.getArr?).toList.mapM read

def readOption (read : Reader α) : Reader (Option α)
  | .null => pure none
  | json => some <$> readAt read 0 json

def readProd (first : Reader α) (second : Reader β) : Reader (α × β) := fun json =>
  return (← readAt first 0 json, ← readAt second 1 json)

def readSum (left : Reader α) (right : Reader β) : Reader (α ⊕ β) := fun json => do
  if (← readAt readNat 0 json) == 0 then .inl <$> readAt left 1 json else .inr <$> readAt right 1 json

def writeInt (n : Int) : Json := .num n
def writeNat (n : Nat) : Json := .num n
def writeBool : Bool → Json := .bool
def writeString : String → Json := .str
def writeChar (char : Char) : Json := .str char.toString
def writeUInt8 (byte : UInt8) : Json := writeNat byte.toNat
def writeFloat (number : Float) : Json := writeNat number.toBits.toNat
def writeUnit (_ : Unit) : Json := .null
def writeList (write : α → Json) (items : List α) : Json := .arr (items.map write).toArray
def writeOption (write : α → Json) (value : Option α) : Json := value.elim .null (.arr #[write ·])

def writeProd (first : α → Json) (second : β → Json) (pair : α × β) : Json :=
  .arr #[first pair.1, second pair.2]

def writeSum (left : α → Json) (right : β → Json) : α ⊕ β → Json
  | .inl value => .arr #[writeNat 0, left value]
  | .inr value => .arr #[writeNat 1, right value]

def writeExcept (error : ε → Json) (ok : α → Json) : Except ε α → Json
  | .error value => .arr #[writeNat 0, error value]
  | .ok value => .arr #[writeNat 1, ok value]

def writePyException : Py.Exception → Json
  | .custom name => .str s!"custom {name}"
  | listed => .str (((reprStr listed).splitOn ".").getLastD "")

def serve (call : Reader Json) : IO Unit := do
  let (input, output) := (← IO.getStdin, ← IO.getStdout)
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    output.putStrLn (← IO.ofExcept (Json.parse line >>= call)).compress
    output.flush

end Wire
