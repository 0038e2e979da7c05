import LeanProof.Sequences

/-! `str.encode`, `bytes.decode`, `ord`, `chr`, and integers as bytes. -/

namespace Py

/-- `s.encode()`. -/
def utf8 (s : String) : Bytes := s.toList.flatMap String.utf8EncodeChar

/-- The UTF-16 code units of a character. -/
def utf16Units (c : Char) : List Nat :=
  if c.toNat < 0x10000 then [c.toNat]
  else [0xD800 + (c.toNat - 0x10000) / 0x400, 0xDC00 + c.toNat % 0x400]

/-- `s.encode("utf-16-le")`. -/
def utf16le (s : String) : Bytes :=
  (s.toList.flatMap utf16Units).flatMap fun unit => [.ofNat unit, .ofNat (unit / 256)]

/-- `s.encode("utf-16-be")`. -/
def utf16be (s : String) : Bytes :=
  (s.toList.flatMap utf16Units).flatMap fun unit => [.ofNat (unit / 256), .ofNat unit]

/-- Each character as one byte, or `none` from `limit` on: 128 for ASCII, 256 for Latin-1. -/
def encodeBelow (limit : Nat) (s : String) : List (Option UInt8) :=
  s.toList.map fun c => if c.toNat < limit then some (.ofNat c.toNat) else none

def decodeBelow (limit : Nat) (b : Bytes) : List (Option Char) :=
  b.map fun byte => if byte.toNat < limit then some (.ofNat byte.toNat) else none

/-- How many bytes follow this first byte in UTF-8, and the range of the second. -/
def utf8Lead (b : Nat) : Option (Nat × Nat × Nat) :=
  if 0xC2 ≤ b ∧ b ≤ 0xDF then some (1, 0x80, 0xBF)
  else if 0xE0 ≤ b ∧ b ≤ 0xEF then
    some (2, if b = 0xE0 then 0xA0 else 0x80, if b = 0xED then 0x9F else 0xBF)
  else if 0xF0 ≤ b ∧ b ≤ 0xF4 then
    some (3, if b = 0xF0 then 0x90 else 0x80, if b = 0xF4 then 0x8F else 0xBF)
  else none

/-- The characters of UTF-8, with one `none` for each broken sequence. -/
def decodeUtf8 (b : Bytes) : List (Option Char) := go 0 b
where
  go : (skip : Nat) → Bytes → List (Option Char)
  | _, [] => []
  | skip + 1, _ :: rest => go skip rest
  | 0, first :: rest =>
    match utf8Lead first.toNat with
    | none => (if first < 128 then some (.ofNat first.toNat) else none) :: go 0 rest
    | some (more, low, high) =>
      let next := (rest.take more).map UInt8.toNat
      let good := if next.head?.any fun b => low ≤ b ∧ b ≤ high then next.takeWhile (· / 64 = 2) else []
      let code := good.foldl (fun code b => code * 64 + b % 64) (first.toNat % 2 ^ (6 - more))
      (if good.length = more then some (.ofNat code) else none) :: go good.length rest

variable {σ α : Type} [Seq σ α]

/-- `errors="strict"`. -/
def strictly (coded : List (Option α)) (e : Exception) : Result σ :=
  if coded.all Option.isSome then .ok (build (coded.filterMap id)) else .error e

/-- `errors="ignore"`. -/
def ignoring (coded : List (Option α)) : σ := build (coded.filterMap id)

/-- `errors="replace"`. -/
def replacing (coded : List (Option α)) (mark : α) : σ := build (coded.map (·.getD mark))

/-- `ord(s)` for a string of one character. -/
def ord (s : String) : Int := (s.toList.head?.map Char.toNat).getD 0

/-- `chr(n)`. A `String` cannot hold a surrogate. -/
def chr (n : Int) : Result String :=
  if n < 0 ∨ 0x10FFFF < n then .error .ValueError
  else if n.toNat.isValidChar then .ok (.singleton (.ofNat n.toNat))
  else .error .unmodelled

/-- `int.from_bytes(b, "big")`. -/
def fromBytes (b : Bytes) : Int := b.foldl (fun n byte => n * 256 + byte.toNat) 0

/-- `n.to_bytes(length, "big")`. -/
def toBytes (n length : Int) : Result Bytes :=
  if length < 0 then .error .ValueError
  else if n < 0 ∨ bitLength n > 8 * length then .error .OverflowError
  else .ok ((List.range length.toNat).reverse.map fun i => .ofNat (n.toNat >>> (8 * i)))

/-- `b.hex()`. -/
def Bytes.hex (b : Bytes) : String :=
  .ofList (b.flatMap fun byte => [(byte.toNat / 16).digitChar, (byte.toNat % 16).digitChar])

end Py
