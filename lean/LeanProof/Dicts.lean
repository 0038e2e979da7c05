import LeanProof.Control

/-! `dict`, which keeps the order in which keys first arrive, and `set`. -/

namespace Py

variable {κ ν α : Type}

namespace Dict

def keys (d : Dict κ ν) : List κ := d.map (·.1)
def values (d : Dict κ ν) : List ν := d.map (·.2)

variable [DecidableEq κ]

/-- `d.get(key)`. -/
def get? : Dict κ ν → κ → Option ν
  | [], _ => none
  | (k, v) :: rest, key => if k = key then some v else get? rest key

/-- `d[key]`. -/
def get (d : Dict κ ν) (key : κ) : Result ν := orRaise (get? d key) .KeyError

/-- `d.get(key, default)`. -/
def getD (d : Dict κ ν) (key : κ) (default : ν) : ν := (get? d key).getD default

/-- `d` after `d[key] = value`. -/
def set : Dict κ ν → κ → ν → Dict κ ν
  | [], key, value => [(key, value)]
  | (k, v) :: rest, key, value =>
    if k = key then (k, value) :: rest else (k, v) :: set rest key value

/-- `d` without `key`. -/
def erase (d : Dict κ ν) (key : κ) : Dict κ ν := d.filter (·.1 ≠ key)

/-- `d` after `d.update(items)`. -/
def update (d : Dict κ ν) (items : List (κ × ν)) : Dict κ ν :=
  items.foldl (fun d item => set d item.1 item.2) d

/-- `dict(items)`. -/
def ofList (items : List (κ × ν)) : Dict κ ν := update [] items

/-- `collections.Counter(xs)`. -/
def tally (xs : List κ) : Dict κ Int := xs.foldl (fun d x => set d x (getD d x 0 + 1)) []

end Dict

namespace Set

variable [DecidableEq α]

/-- `s` after `s.add(x)`. -/
def add (s : Set α) (x : α) : Set α := if x ∈ s then s else s ++ [x]

/-- `s` after `s.discard(x)`. -/
def discard (s : Set α) (x : α) : Set α := s.filter (· ≠ x)

/-- `s.union(xs)`. -/
def union (s : Set α) (xs : List α) : Set α := xs.foldl add s

/-- `set(xs)`, in the order of first appearance. -/
def ofList (xs : List α) : Set α := union [] xs

def intersection (s : Set α) (xs : List α) : Set α := s.filter (· ∈ xs)
def difference (s : Set α) (xs : List α) : Set α := s.filter (· ∉ xs)

def symmetricDifference (s : Set α) (xs : List α) : Set α :=
  difference s xs ++ difference (ofList xs) s

/-- `==` on sets, and on the items of dicts: order does not count. -/
def same (a b : List α) : Bool := (∀ x ∈ a, x ∈ b) ∧ ∀ x ∈ b, x ∈ a

end Set

end Py
