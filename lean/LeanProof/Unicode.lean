import LeanProof.Unicode.Cases
import LeanProof.Unicode.Classes

/-! Character classes and case, as each version of Python has them. -/

namespace Py

/-- The Unicode version of Python 3.11 to 3.15, in order. They class some characters apart. -/
inductive Unicode where
  | v14_0 | v15_0 | v15_1 | v16_0 | v17_0

namespace Unicode

/-- A step function. Each row packs up to 16 rising steps, last first: 24 bits for the key at
which a step starts, and 24 for its value. The kernel computes with such numbers directly. -/
def lookup (rows : List Nat) (key : Nat) : Nat :=
  let starts (row : Nat) := row % 2 ^ 48 / 2 ^ 24 ≤ key
  let row := ((rows.takeWhile fun row => starts row).getLast?).getD 0
  let advance (row : Nat) := if row ≥ 2 ^ 48 ∧ starts (row / 2 ^ 48) then row / 2 ^ 48 else row
  Nat.repeat advance 15 row % 2 ^ 24

/-- Each version's table holds the bits in which it differs from the version before. -/
def layered (version : Unicode) (layers : List (List Nat)) (key : Nat) : Nat :=
  (layers.take (version.ctorIdx + 1)).foldl (fun value rows => value ^^^ lookup rows key) 0

/-- A property of a character, in the order of the bits of `Tables.classes`. -/
inductive Property where
  | alpha | decimal | digit | numeric | lower | upper | title | caseIgnorable | printable
  | startsName | continuesName

def has (version : Unicode) (property : Property) (c : Char) : Bool :=
  if c.toNat ≥ 128 then (layered version Tables.classes c.toNat).testBit property.ctorIdx else
  match property with
  | .alpha => c.isAlpha
  | .decimal | .digit | .numeric => c.isDigit
  | .lower => c.isLower
  | .upper => c.isUpper
  | .title => false
  | .caseIgnorable => c ∈ ['\'', '.', ':', '^', '`']
  | .printable => 32 ≤ c.toNat ∧ c.toNat < 127
  | .startsName => c.isAlpha ∨ c = '_'
  | .continuesName => c.isAlphanum ∨ c = '_'

def isCased (version : Unicode) (c : Char) : Bool :=
  has version .lower c || has version .upper c || has version .title c

/-- The value of a decimal digit of any script. Each script's digits are in order. -/
def decimalValue (version : Unicode) (c : Char) : Option Nat :=
  if c.isDigit then some (c.toNat - 48)
  else if has version .decimal c then some ((c.toNat - layered version Tables.zeros c.toNat) % 10)
  else none

/-- A case mapping. Its table holds distances, keyed with the even code points first, since
capitals often alternate with small letters. -/
def mapCase (version : Unicode) (layers : List (List Nat)) (longer : List (Nat × List Nat))
    (c : Char) : List Char :=
  let distance := layered version layers (c.toNat % 2 * 2 ^ 20 + c.toNat / 2)
  ((longer.lookup c.toNat).getD [(c.toNat + distance) % 2 ^ 24]).map Char.ofNat

def toLower (version : Unicode) (c : Char) : List Char :=
  if c.toNat < 128 then [c.toLower] else mapCase version Tables.lower Tables.lowerLonger c

def toUpper (version : Unicode) (c : Char) : List Char :=
  if c.toNat < 128 then [c.toUpper] else mapCase version Tables.upper Tables.upperLonger c

def toTitle (version : Unicode) (c : Char) : List Char :=
  if c.toNat < 128 then [c.toUpper] else mapCase version Tables.title Tables.titleLonger c

def toFolded (version : Unicode) (c : Char) : List Char :=
  if c.toNat < 128 then [c.toLower] else mapCase version Tables.casefold Tables.casefoldLonger c

end Unicode

end Py
