import LeanProof.Search
import LeanProof.Unicode

/-! The methods of `str` that depend on Unicode's tables, and their ASCII twins on `bytes`. -/

namespace Py.Str

variable (version : Unicode)

/-- Map each character, given those before it (nearest first) and those after. -/
def recase (convert : List Char → Char → List Char → List Char) (before : List Char) :
    List Char → List Char
  | [] => []
  | c :: after => convert before c after ++ recase convert (c :: before) after

/-- A capital sigma has a small form of its own at the end of a word. -/
def lowerAt (before : List Char) (c : Char) (after : List Char) : List Char :=
  let cased (side : List Char) := (side.find? (!version.has .caseIgnorable ·)).any version.isCased
  if c = 'Σ' then [if cased before ∧ ¬cased after then 'ς' else 'σ'] else version.toLower c

def lower (s : String) : String := .ofList (recase (lowerAt version) [] s.toList)
def upper (s : String) : String := .ofList (s.toList.flatMap version.toUpper)
def casefold (s : String) : String := .ofList (s.toList.flatMap version.toFolded)

def capitalize (s : String) : String :=
  .ofList <| recase (before := []) (fun before c after =>
    if before.isEmpty then version.toTitle c else lowerAt version before c after) s.toList

def title (s : String) : String :=
  .ofList <| recase (before := []) (fun before c after =>
    if before.head?.any version.isCased then lowerAt version before c after
    else version.toTitle c) s.toList

def swapcase (s : String) : String :=
  .ofList <| recase (before := []) (fun before c after =>
    if version.has .upper c then lowerAt version before c after
    else if version.has .lower c then version.toUpper c else [c]) s.toList

/-- The string is not empty, and every character passes. -/
def consistsOf (test : Char → Bool) (s : String) : Bool := !s.toList.isEmpty && s.toList.all test

def isalpha : String → Bool := consistsOf (version.has .alpha)
def isdecimal : String → Bool := consistsOf (version.has .decimal)
def isdigit : String → Bool := consistsOf (version.has .digit)
def isnumeric : String → Bool := consistsOf (version.has .numeric)
def isalnum : String → Bool := consistsOf fun c => version.has .alpha c || version.has .numeric c
def isspace : String → Bool := consistsOf Letter.isSpace
def isascii (s : String) : Bool := s.toList.all (·.toNat < 128)
def isprintable (s : String) : Bool := s.toList.all (version.has .printable)

def isidentifier (s : String) : Bool :=
  s.toList.head?.any (version.has .startsName) && s.toList.tail.all (version.has .continuesName)

def islower (s : String) : Bool :=
  s.toList.any (version.has .lower) &&
    s.toList.all fun c => !version.has .upper c && !version.has .title c

def isupper (s : String) : Bool :=
  s.toList.any (version.has .upper) &&
    s.toList.all fun c => !version.has .lower c && !version.has .title c

def istitle (s : String) : Bool :=
  s.toList.any version.isCased && (s.toList.zip (' ' :: s.toList)).all fun (c, before) =>
    if version.has .upper c || version.has .title c then !version.isCased before
    else !version.has .lower c || version.isCased before

/-- `s.translate(table)`, with each replacement as a string. -/
def translate (s : String) (table : Dict Int String) : String :=
  .ofList (s.toList.flatMap fun c => ((table.lookup c.toNat).map String.toList).getD [c])

def zfill (s : String) (width : Int) : String :=
  if startsWith s "-" || startsWith s "+" then sliceTo s 1 ++ rjust (sliceFrom s 1) (width - 1) "0"
  else rjust s width "0"

end Py.Str

namespace Py.Bytes

def lower (b : Bytes) : Bytes := b.map fun c => if 65 ≤ c ∧ c ≤ 90 then c + 32 else c
def upper (b : Bytes) : Bytes := b.map fun c => if 97 ≤ c ∧ c ≤ 122 then c - 32 else c

/-- The bytes as ASCII text for the `is...` methods. Any other byte belongs to no class. -/
def asAscii (b : Bytes) : String :=
  .ofList (b.map fun c => if c < 128 ∧ ¬(28 ≤ c ∧ c ≤ 31) then Char.ofNat c.toNat else '?')

end Py.Bytes
