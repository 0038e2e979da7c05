import LeanProof.Sequences

/-! Searching, splitting, joining and padding: the methods that `str` and `bytes` share. -/

namespace Py

/-- What a string or a `bytes` is made of. -/
class Letter (α : Type) where
  isSpace : α → Bool
  endsLine : α → Bool
  code : α → Nat

instance : Letter UInt8 where
  isSpace b := b = 32 ∨ 9 ≤ b ∧ b ≤ 13
  endsLine b := b = 10 ∨ b = 13
  code := UInt8.toNat

instance : Letter Char where
  isSpace c :=
    let n := c.toNat
    9 ≤ n ∧ n ≤ 13 ∨ 28 ≤ n ∧ n ≤ 32 ∨ 0x2000 ≤ n ∧ n ≤ 0x200A ∨
      n ∈ [0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000]
  endsLine c := c.toNat ∈ [10, 11, 12, 13, 28, 29, 30, 0x85, 0x2028, 0x2029]
  code := Char.toNat

variable {σ α : Type} [Seq σ α]

/-- `sep.join(parts)`. -/
def join (sep : σ) (parts : List σ) : σ := build ((items sep).intercalate (parts.map items))

def dropLastWhile (drop : α → Bool) (xs : List α) : List α := (xs.reverse.dropWhile drop).reverse

/-- `s.ljust(width, fill)` for a `fill` of one item. -/
def ljust (s : σ) (width : Int) (fill : σ) : σ :=
  build (items s ++ items (times fill (width - len s)))

def rjust (s : σ) (width : Int) (fill : σ) : σ :=
  build (items (times fill (width - len s)) ++ items s)

def center (s : σ) (width : Int) (fill : σ) : σ :=
  let margin := width - len s
  ljust (rjust s (len s + margin / 2 + margin % 2 * (width % 2)) fill) width fill

/-- The `^` of a format, which unlike `center` always puts an odd item of padding on the right. -/
def centerLeft (s : σ) (width : Int) (fill : σ) : σ :=
  ljust (rjust s (len s + (width - len s) / 2) fill) width fill

section Whitespace
variable [Letter α]

def lstrip (s : σ) : σ := build ((items s).dropWhile Letter.isSpace)
def rstrip (s : σ) : σ := build (dropLastWhile Letter.isSpace (items s))
def strip (s : σ) : σ := rstrip (lstrip s)

/-- The words of `rest`, after the reversed start `word` of the first. -/
def wordsFrom (limit : Int) (word : List α) : (rest : List α) → List (List α)
  | [] => if word.isEmpty then [] else [word.reverse]
  | x :: xs =>
    if Letter.isSpace x then
      if word.isEmpty then wordsFrom limit [] xs else word.reverse :: wordsFrom (limit - 1) [] xs
    else if limit = 0 then [x :: xs]
    else wordsFrom limit (x :: word) xs

/-- `s.split(None, limit)`. -/
def words (s : σ) (limit : Int := -1) : List σ := (wordsFrom limit [] (items s)).map build

/-- `s.rsplit(None, limit)`. -/
def rwords (s : σ) (limit : Int := -1) : List σ := ((words (reverse s) limit).map reverse).reverse

/-- The lines of `rest`, after the reversed start `line` of the first. -/
def linesFrom (keep : Bool) (line : List α) : (rest : List α) → List (List α)
  | [] => if line.isEmpty then [] else [line.reverse]
  | x :: xs =>
    let beforeFeed := Letter.code x = 13 ∧ xs.head?.map Letter.code = some 10
    let more := if keep then x :: line else line
    if beforeFeed then linesFrom keep more xs
    else if Letter.endsLine x then more.reverse :: linesFrom keep [] xs
    else linesFrom keep (x :: line) xs

def splitlines (s : σ) (keepends : Bool := false) : List σ :=
  (linesFrom keepends [] (items s)).map build

end Whitespace

variable [DecidableEq α]

def startsWith (s start : σ) : Bool := (items start).isPrefixOf (items s)
def endsWith (s ending : σ) : Bool := (items ending).isSuffixOf (items s)

def removePrefix (s start : σ) : σ :=
  if startsWith s start then build ((items s).drop (items start).length) else s

def removeSuffix (s ending : σ) : σ :=
  if endsWith s ending then build ((items s).take ((items s).length - (items ending).length)) else s

def lstripOf (s these : σ) : σ := build ((items s).dropWhile (· ∈ items these))
def rstripOf (s these : σ) : σ := build (dropLastWhile (· ∈ items these) (items s))
def stripOf (s these : σ) : σ := rstripOf (lstripOf s these) these

/-- `offset` plus the first position of `part`, or -1. -/
def findFrom (part : List α) (offset : Nat) : List α → Int
  | [] => if part.isEmpty then offset else -1
  | x :: xs => if part.isPrefixOf (x :: xs) then offset else findFrom part (offset + 1) xs

def find (s part : σ) : Int := findFrom (items part) 0 (items s)

def rfind (s part : σ) : Int :=
  let fromEnd := find (reverse s) (reverse part)
  if fromEnd < 0 then -1 else len s - len part - fromEnd

/-- `search(part, start, stop)`, for `find` or `rfind`. -/
def within (search : σ → σ → Int) (s part : σ) (start stop : Int) : Int :=
  let first : Int := if start < 0 then max 0 (start + len s) else start
  let found := search (slice s start stop) part
  if found < 0 ∨ bound (Seq.size s) stop < first then -1 else first + found

/-- `part in s`. -/
def contains (s part : σ) : Bool := 0 ≤ find s part

/-- What `index` makes of the answer of `find`. -/
def found (answer : Int) : Result Int := if answer < 0 then .error .ValueError else .ok answer

/-- The first piece and the later ones. `skip` items of a separator are still to be passed. -/
def pieces (sep : List α) (limit : Int) : (skip : Nat) → List α → List α × List (List α)
  | _, [] => ([], [])
  | skip + 1, _ :: xs => pieces sep limit skip xs
  | 0, x :: xs =>
    if limit ≠ 0 ∧ sep.isPrefixOf (x :: xs) then
      let rest := pieces sep (limit - 1) (sep.length - 1) xs
      ([], rest.1 :: rest.2)
    else
      let rest := pieces sep limit 0 xs
      (x :: rest.1, rest.2)

/-- `s.split(sep, limit)` for a separator that is not empty. -/
def split (s sep : σ) (limit : Int := -1) : List σ :=
  let found := pieces (items sep) limit 0 (items s)
  (found.1 :: found.2).map build

def rsplit (s sep : σ) (limit : Int := -1) : List σ :=
  ((split (reverse s) (reverse sep) limit).map reverse).reverse

/-- `s.partition(sep)` for a separator that is not empty. -/
def partition (s sep : σ) : σ × σ × σ :=
  let i := find s sep
  if i < 0 then (s, build [], build []) else (sliceTo s i, sep, sliceFrom s (i + len sep))

def rpartition (s sep : σ) : σ × σ × σ :=
  let i := rfind s sep
  if i < 0 then (build [], build [], s) else (sliceTo s i, sep, sliceFrom s (i + len sep))

def count (s part : σ) : Int := if len part = 0 then len s + 1 else (split s part).length - 1

def replace (s old new : σ) (limit : Int := -1) : σ :=
  if len old ≠ 0 then join new (split s old limit) else
  let gaps := if limit < 0 then len s + 1 else limit
  let marked := (enumerate (items s) 0).flatMap fun (i, x) => if i < gaps then items new ++ [x] else [x]
  build (if len s < gaps then marked ++ items new else marked)

end Py
