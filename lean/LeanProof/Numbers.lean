import LeanProof.Control

/-! `int`. Lean's own `/` and `%` agree with Python's only when the divisor is positive. -/

namespace Py

/-- `a // b` for `b ≠ 0`. Under its own name, `grind` leaves it whole and finds its lemmas. -/
def quotient (a b : Int) : Int := a.fdiv b

/-- `a % b` for `b ≠ 0`. -/
def remainder (a b : Int) : Int := a.fmod b

/-- `a // b`. -/
def floorDiv (a b : Int) : Result Int :=
  if b = 0 then .error .ZeroDivisionError else .ok (quotient a b)

/-- `a % b`. -/
def mod (a b : Int) : Result Int :=
  if b = 0 then .error .ZeroDivisionError else .ok (remainder a b)

def abs (a : Int) : Int := if a < 0 then -a else a

/-- `int(b)`. -/
def ofBool (b : Bool) : Int := if b then 1 else 0

/-- `a ** b`. A negative exponent gives a float, which an `Int` cannot hold. -/
def pow (a b : Int) : Result Int :=
  if 0 ≤ b then
    -- The runtime refuses a huge exponent even for these bases.
    .ok (if a.natAbs ≤ 1 ∧ 2 < b then a ^ (2 - b.toNat % 2) else a ^ b.toNat)
  else if a = 0 then .error .ZeroDivisionError
  else .error .unmodelled

/-- `a << n`. -/
def shiftLeft (a n : Int) : Result Int :=
  if n < 0 then .error .ValueError else .ok (if a = 0 then 0 else a * 2 ^ n.toNat)

/-- `a >> n`. -/
def shiftRight (a n : Int) : Result Int :=
  if n < 0 then .error .ValueError else .ok (a >>> n.toNat)

/-- `a & b`, in two's complement. -/
def bitAnd : Int → Int → Int
  | .ofNat a, .ofNat b => .ofNat (a &&& b)
  | .ofNat a, .negSucc b => .ofNat (a - (a &&& b))
  | .negSucc a, .ofNat b => .ofNat (b - (b &&& a))
  | .negSucc a, .negSucc b => .negSucc (a ||| b)

/-- `a | b`. -/
def bitOr (a b : Int) : Int := a + b - bitAnd a b

/-- `a ^ b`. -/
def bitXor (a b : Int) : Int := a + b - 2 * bitAnd a b

def bitLength (a : Int) : Int := if a = 0 then 0 else a.natAbs.log2 + 1

def bitCount (a : Int) : Int := (Nat.toDigits 2 a.natAbs).count '1'

/-- `math.isqrt`, one bit at a time. -/
def isqrt (a : Int) : Result Int :=
  let withBit (bit root : Nat) := if (root + 2 ^ bit) ^ 2 ≤ a.toNat then root + 2 ^ bit else root
  if a < 0 then .error .ValueError
  else .ok ((List.range (a.toNat.log2 / 2 + 1)).foldr withBit 0 : Nat)

def product (xs : List Int) : Int := xs.foldl (· * ·) 1

def factorial (n : Int) : Result Int :=
  if n < 0 then .error .ValueError else .ok (product ((List.range n.toNat).map fun (i : Nat) => i + 1))

/-- `math.perm(n, k)`. -/
def perm (n k : Int) : Result Int :=
  if n < 0 ∨ k < 0 then .error .ValueError
  else .ok (if n < k then 0 else product ((List.range k.toNat).map fun (i : Nat) => n - i))

/-- `math.comb(n, k)`. -/
def comb (n k : Int) : Result Int :=
  if 0 ≤ n ∧ n < k then .ok 0 else do return (← perm n (min k (n - k))) / (← factorial (min k (n - k)))

/-- `range(start, stop)`. -/
def range (start stop : Int) : List Int :=
  (List.range (stop - start).toNat).map fun (i : Nat) => start + i

/-- `range(start, stop, step)` for a step other than 0. -/
def rangeBy (start stop step : Int) : List Int :=
  (List.range (-quotient (start - stop) step).toNat).map fun (i : Nat) => start + i * step

end Py
