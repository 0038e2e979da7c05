import LeanProof.Control
import LeanProof.Numbers

/-! What `str`, `bytes`, `list` and `tuple` share, and the operations of `list`. -/

namespace Py

/-- A sequence of `α`, so that each operation is written once for lists and strings. -/
class Seq (σ : Type) (α : outParam Type) where
  items : σ → List α
  build : List α → σ
  /-- The number of items, which a string knows without listing them. -/
  size : σ → Nat

instance {α : Type} : Seq (List α) α := ⟨id, id, List.length⟩
instance : Seq String Char := ⟨String.toList, String.ofList, String.length⟩

export Seq (items build)

variable {σ α β κ : Type} [Seq σ α]

def len (s : σ) : Int := Seq.size s

/-- Where a slice bound falls among `n` items. -/
def bound (n : Nat) (i : Int) : Nat := if i < 0 then (i + n).toNat else min i.toNat n

/-- Where an index falls among `n` items, if it is in range. -/
def position (n : Nat) (i : Int) : Nat := if i < 0 then (i + n).toNat else i.toNat

/-- `s[:stop]`. -/
def sliceTo (s : σ) (stop : Int) : σ := build ((items s).take (bound (items s).length stop))

/-- `s[start:]`. -/
def sliceFrom (s : σ) (start : Int) : σ := build ((items s).drop (bound (items s).length start))

/-- `s[start:stop]`. -/
def slice (s : σ) (start stop : Int) : σ :=
  build (((items s).take (bound (items s).length stop)).drop (bound (items s).length start))

/-- `s[::-1]`. -/
def reverse (s : σ) : σ := build (items s).reverse

/-- `s[start:stop:step]` for a step other than 0. -/
def sliceBy (s : σ) (start stop : Option Int) (step : Int) : σ :=
  let xs := (items s).toArray
  let n : Int := xs.size
  let (low, high) := if step < 0 then (-1, n - 1) else (0, n)
  let clip (i : Int) := max low (min high (if i < 0 then i + n else i))
  let first := (start.map clip).getD (if step < 0 then high else low)
  let last := (stop.map clip).getD (if step < 0 then low else high)
  build ((rangeBy first last step).filterMap fun i => xs[i.toNat]?)

/-- `s * n`. -/
def times (s : σ) (n : Int) : σ :=
  build (if (items s).isEmpty then [] else (List.replicate n.toNat (items s)).flatten)

/-- `xs[i]`. -/
def get (xs : List α) (i : Int) : Result α :=
  if i < 0 ∧ i + xs.length < 0 then .error .IndexError
  else orRaise xs[if i < 0 then position xs.length i else i.toNat]? .IndexError

/-- `xs` after `xs[i] = x`. -/
def set (xs : List α) (i : Int) (x : α) : Result (List α) :=
  (get xs i).map fun _ => xs.set (position xs.length i) x

/-- `xs` after `xs[start:stop] = ys`. -/
def setSlice (xs : List α) (start stop : Int) (ys : List α) : List α :=
  xs.take (bound xs.length start) ++ ys ++ xs.drop (max (bound xs.length start) (bound xs.length stop))

/-- What `xs.pop(i)` returns, and what it leaves. -/
def pop (xs : List α) (i : Int) : Result (α × List α) :=
  (get xs i).map fun x => (x, xs.eraseIdx (position xs.length i))

/-- `xs` after `xs.insert(i, x)`. -/
def insert (xs : List α) (i : Int) (x : α) : List α :=
  xs.take (bound xs.length i) ++ x :: xs.drop (bound xs.length i)

/-- `xs` after `xs.remove(x)`. -/
def remove [DecidableEq α] (xs : List α) (x : α) : Result (List α) :=
  if x ∈ xs then .ok (xs.erase x) else .error .ValueError

/-- `xs.index(x)`. -/
def indexOf [DecidableEq α] (xs : List α) (x : α) : Result Int :=
  if x ∈ xs then .ok (xs.idxOf x) else .error .ValueError

def enumerate (xs : List α) (start : Int) : List (Int × α) :=
  xs.zipIdx.map fun (x, i) => (start + i, x)

/-- `itertools.zip_longest(xs, ys)`. -/
def zipLongest (xs : List α) (ys : List β) (x : α) (y : β) : List (α × β) :=
  (xs.rightpad ys.length x).zip (ys.rightpad xs.length y)

/-- `itertools.product(xs, ys)`. -/
def pairs (xs : List α) (ys : List β) : List (α × β) := xs.flatMap fun x => ys.map (x, ·)

/-- `itertools.combinations(xs, size)`. -/
def combinations : (size : Nat) → List α → List (List α)
  | 0, _ => [[]]
  | _, [] => []
  | size + 1, x :: xs =>
    if xs.length < size then [] else (combinations size xs).map (x :: ·) ++ combinations (size + 1) xs

/-- `itertools.accumulate(xs)`. -/
def accumulate (xs : List Int) : List Int := (xs.scanl (· + ·) 0).drop 1

/-- The characters of a string, each as a string. -/
def chars (s : String) : List String := s.toList.map String.singleton

/-- `s[i]`. -/
def charAt (s : String) (i : Int) : Result String := (get s.toList i).map String.singleton

/-- `list(b)`. -/
def byteValues (b : Bytes) : List Int := b.map fun byte => byte.toNat

/-- `bytes(xs)`. -/
def bytesOf (xs : List Int) : Result Bytes :=
  if ∀ x ∈ xs, 0 ≤ x ∧ x < 256 then .ok (xs.map fun x => .ofNat x.toNat) else .error .ValueError

/-- Python's `<`. Lists and tuples compare by their first difference. -/
class Ordered (α : Type) where
  less : α → α → Bool

export Ordered (less)

instance : Ordered Int := ⟨fun a b => a < b⟩
instance : Ordered Bool := ⟨fun a b => !a && b⟩
instance : Ordered UInt8 := ⟨fun a b => a < b⟩
instance : Ordered String := ⟨fun a b => a < b⟩
instance : Ordered Float := ⟨fun a b => a < b⟩
instance [DecidableEq α] [Ordered α] : Ordered (List α) := ⟨fun a b => a.lex b less⟩
instance [DecidableEq α] [Ordered α] [Ordered β] : Ordered (α × β) :=
  ⟨fun a b => if a.1 = b.1 then less a.2 b.2 else less a.1 b.1⟩

/-- `min(xs, key=key)`: the first of the least. -/
def minBy [Ordered κ] (key : α → κ) : List α → Option α
  | [] => none
  | x :: xs => some (xs.foldl (fun best y => if less (key y) (key best) then y else best) x)

/-- `max(xs, key=key)`: the first of the greatest. -/
def maxBy [Ordered κ] (key : α → κ) : List α → Option α
  | [] => none
  | x :: xs => some (xs.foldl (fun best y => if less (key best) (key y) then y else best) x)

/-- `xs` with `x` before the first item that it does not follow. -/
def insertSorted (le : α → α → Bool) (x : α) : List α → List α
  | [] => [x]
  | y :: ys => if le x y then x :: y :: ys else y :: insertSorted le x ys

/-- A stable sort. The kernel cannot run `mergeSort`, so short lists are sorted by insertion. -/
def stableSort (le : α → α → Bool) (xs : List α) : List α :=
  if xs.length ≤ 128 then xs.foldr (insertSorted le) [] else xs.mergeSort le

/-- `sorted(xs, key=key)`. -/
def sortedBy [Ordered κ] (key : α → κ) (xs : List α) : List α :=
  stableSort (fun a b => !less (key b) (key a)) xs

/-- `sorted(xs)`. -/
def sorted [Ordered α] (xs : List α) : List α := sortedBy id xs

end Py
