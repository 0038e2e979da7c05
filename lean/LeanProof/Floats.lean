import LeanProof.Numerals

/-! Where `float` meets `int`. Python rounds these exactly, so they go through exact ratios. -/

namespace Py.Float

/-- `n / d` to the nearest integer, ties to even, for `d > 0`. -/
def nearest (n d : Int) : Int :=
  let q := n / d
  if 2 * (n % d) > d ∨ (2 * (n % d) = d ∧ q % 2 = 1) then q + 1 else q

/-- `a / b` on integers: the float nearest to the exact quotient. -/
def ofRatio (a b : Int) : Result Float :=
  if b = 0 then .error .ZeroDivisionError else
  let (n, d) := (a.natAbs, b.natAbs)
  let scaled (e : Int) : Int × Int := (n * 2 ^ (-e).toNat, d * 2 ^ e.toNat)
  let guess : Int := (n.log2 : Int) - d.log2
  let top := if (scaled guess).1 < (scaled guess).2 then guess - 1 else guess
  let unit := max (top - 52) (-1074)
  -- A mantissa that rounds up to 2 ^ 53 carries into the exponent, as it should.
  let bits := if n = 0 then 0 else (unit + 1074) * 2 ^ 52 + nearest (scaled unit).1 (scaled unit).2
  if bits ≥ 2047 * 2 ^ 52 then .error .OverflowError
  else .ok (Float.ofBits (.ofNat (bits.toNat + if (a < 0) = (b < 0) then 0 else 2 ^ 63)))

/-- `float(a)`. -/
def ofInt (a : Int) : Result Float := ofRatio a 1

/-- `x.as_integer_ratio()`, not in lowest terms. -/
def ratio (x : Float) : Result (Int × Int) :=
  if x.isNaN then .error .ValueError else if x.isInf then .error .OverflowError else
  let bits := x.toBits.toNat
  let exponent : Nat := bits / 2 ^ 52 % 2048
  let fraction : Nat := bits % 2 ^ 52
  let mantissa : Int := if exponent = 0 then 2 * fraction else fraction + 2 ^ 52
  .ok ((if bits < 2 ^ 63 then mantissa else -mantissa) * 2 ^ (exponent - 1075), 2 ^ (1075 - exponent))

def floor (x : Float) : Result Int := (ratio x).map fun (n, d) => n / d

def ceil (x : Float) : Result Int := (ratio x).map fun (n, d) => -(-n / d)

/-- `int(x)`. -/
def trunc (x : Float) : Result Int := (ratio x).map fun (n, d) => n.tdiv d

/-- `round(x)`. -/
def round (x : Float) : Result Int := (ratio x).map fun (n, d) => nearest n d

def isNegative (x : Float) : Bool := x.toBits.toNat ≥ 2 ^ 63

/-- `round(x, places)`. -/
def roundTo (x : Float) (places : Nat) : Float :=
  match ratio x.abs >>= fun (n, d) => ofRatio (nearest (n * 10 ^ places) d) (10 ^ places) with
  | .ok rounded => if isNegative x then -rounded else rounded
  | .error _ => x

/-- `f"{x:.2f}"`, perhaps with a mark between the thousands. -/
def fixed (x : Float) (places : Nat) (mark : Option Char := none) : String :=
  if x.isNaN then "nan" else
  (if isNegative x then "-" else "") ++ match ratio x.abs with
  | .error _ => "inf"
  | .ok (n, d) =>
    let scaled := nearest (n * 10 ^ places) d
    let whole := digits (scaled / 10 ^ places)
    let fraction := if places = 0 then "" else "." ++ rjust (digits (scaled % 10 ^ places)) places "0"
    mark.elim whole (grouped whole · 3) ++ fraction

/-- `a / b`. -/
def div (a b : Float) : Result Float := if b == 0 then .error .ZeroDivisionError else .ok (a / b)

/-- A float with the sign of the exact `x - a`, by which Python compares the two. -/
def excess (x : Float) (a : Int) : Float :=
  match ratio x with
  | .ok (n, d) => _root_.Float.ofInt (n - a * d).sign
  | .error _ => x

end Py.Float
