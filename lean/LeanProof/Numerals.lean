import LeanProof.Text

/-! Integers as text, text as integers, and `repr`. -/

namespace Py

/-- The digits of `abs(n)`, for a base up to 16. -/
def digits (n : Int) (base : Nat := 10) : String := .ofList (Nat.toDigits base n.natAbs)

/-- `str(n)`. -/
def str (n : Int) : String := if n < 0 then "-" ++ digits n else digits n

/-- `digits` with `mark` between groups of `size`, counted from the right. -/
def grouped (digits : String) (mark : Char) (size : Nat) : String :=
  .ofList <| (digits.toList.zipIdx).flatMap fun (c, i) =>
    if i ≠ 0 ∧ (digits.length - i) % size = 0 then [mark, c] else [c]

/-- A width that is put into a format. Python would read the `-` of a negative one as a sign. -/
def formatWidth (width : Int) : Result Int := if width < 0 then .error .unmodelled else .ok width

/-- The value of the digits, between which single underscores may stand. -/
def digitsValue (base : Nat) (text : List Char) : Option Nat :=
  let value (c : Char) :=
    if c.isDigit then c.toNat - 48 else if c.isAlpha then c.toLower.toNat - 87 else base
  let groups := split text ['_']
  let all := groups.flatten
  -- Python reads at most 4,300 digits, unless the base is a power of two.
  if groups.any List.isEmpty ∨ all.any (value · ≥ base) ∨ (all.length > 4300 ∧ base ≠ 2 ^ base.log2)
  then none
  else some (all.foldl (fun n c => n * base + value c) 0)

/-- `int(s, base)` for a base from 2 to 36. -/
def parseInt (version : Unicode) (s : String) (base : Nat := 10) : Result Int :=
  let plain := s.toList.map fun c =>
    if c.toNat < 128 then c
    else if Letter.isSpace c then ' '
    else ((version.decimalValue c).map Nat.digitChar).getD '?'
  let text := stripOf plain [' ', '\t', '\n', '\r', '\x0b', '\x0c']
  let unsigned := if text.head? = some '-' ∨ text.head? = some '+' then text.tail else text
  let marker := [(2, 'b'), (8, 'o'), (16, 'x')].lookup base
  let body := match unsigned with
    | '0' :: c :: rest => if marker = some c.toLower then removePrefix rest ['_'] else unsigned
    | _ => unsigned
  (orRaise (digitsValue base body) .ValueError).map fun n => if text.head? = some '-' then -n else n

/-- `repr(s)`. -/
def Str.repr (version : Unicode) (s : String) : String :=
  let quote := if '\'' ∈ s.toList ∧ '"' ∉ s.toList then '"' else '\''
  let escaped (c : Char) : String :=
    let code (mark : String) (width : Int) := mark ++ rjust (digits c.toNat 16) width "0"
    if c = quote ∨ c = '\\' then .ofList ['\\', c]
    else if version.has .printable c then .singleton c
    else ([('\t', "\\t"), ('\n', "\\n"), ('\r', "\\r")].lookup c).getD <|
      if c.toNat < 0x100 then code "\\x" 2 else if c.toNat < 0x10000 then code "\\u" 4 else code "\\U" 8
  .singleton quote ++ join "" (s.toList.map escaped) ++ .singleton quote

end Py
