import LeanProof.Types

/-! Loops, fuel, and the outcomes that no Python call has. -/

namespace Py

variable {α β σ ρ : Type}

/-- The model gave up on a loop or a recursion. No Python class has this name, so it equals no
real exception, no translated `except` catches it, and no `raises` allows it. -/
@[match_pattern] def Exception.outOfFuel : Exception := .custom "<out of fuel>"

/-- The code yields a value that its declared type cannot hold, such as `None` for an `int`. -/
@[match_pattern] def Exception.unmodelled : Exception := .custom "<unmodelled>"

/-- Fuel for `measure` steps. The spare keeps a model right where its measure is only a guess;
a proof cannot use it, since inputs are unbounded. -/
def fuel (measure : Int) : Nat := measure.toNat + 10000000

/-- Fuel for a recursion `measure` calls deep. The spare is more than Python's stack holds. -/
def depth (measure : Int) : Nat := measure.toNat + 2000

/-- How one pass through a loop ends: on to the next, or out by `break` or `return`. -/
inductive Step (σ ρ : Type) where
  | next (state : σ)
  | exit (value : ρ)

/-- A `for` loop that can end early. `.next` means that it ran to its end. -/
def forEach (body : σ → α → Step σ ρ) (state : σ) : List α → Step σ ρ
  | [] => .next state
  | x :: xs =>
    match body state x with
    | .next state => forEach body state xs
    | .exit value => .exit value

/-- A `for` loop that can end early or raise. -/
def forEachM (body : σ → α → Result (Step σ ρ)) (state : σ) : List α → Result (Step σ ρ)
  | [] => .ok (.next state)
  | x :: xs =>
    match body state x with
    | .ok (.next state) => forEachM body state xs
    | other => other

/-- Repeat `body` until it exits, at most `fuel` times. -/
def iterate (body : σ → Result (Step σ ρ)) : (fuel : Nat) → σ → Result ρ
  | 0, _ => .error .outOfFuel
  | fuel + 1, state =>
    match body state with
    | .ok (.next state) => iterate body fuel state
    | .ok (.exit value) => .ok value
    | .error e => .error e

/-- A `while` loop. A proof shows that each pass lowers `measure`. -/
def whileLoop (measure : σ → Int) (body : σ → Result (Step σ ρ)) (state : σ) : Result ρ :=
  iterate body (fuel (measure state)) state

/-- The value, or `e` where Python would meet `None` or find nothing. -/
def orRaise (value : Option α) (e : Exception) : Result α :=
  match value with
  | some a => .ok a
  | none => .error e

/-- A comprehension whose items can raise. -/
def mapM (f : α → Result β) : List α → Result (List β)
  | [] => .ok []
  | x :: xs => do
    let y ← f x
    return y :: (← mapM f xs)

/-- The first `some` that `find` gives. It stops there, as a generator would. -/
def firstM (find : α → Result (Option β)) : List α → Result (Option β)
  | [] => .ok none
  | x :: xs =>
    match find x with
    | .ok none => firstM find xs
    | other => other

/-- `any`, where the test can raise. -/
def anyM (test : α → Result Bool) : List α → Result Bool
  | [] => .ok false
  | x :: xs =>
    match test x with
    | .ok false => anyM test xs
    | other => other

/-- `all`, where the test can raise. -/
def allM (test : α → Result Bool) : List α → Result Bool
  | [] => .ok true
  | x :: xs =>
    match test x with
    | .ok true => allM test xs
    | other => other

end Py
