"""Ordinary Lean passes the guard and the audit, and runs."""

import pytest
from lean_text import MODEL, load, notes

HONEST = {
    "sorry as a word": """
        -- sorry, axiom, #eval
        /- native_decide /- nested -/ partial -/
        /-- No `sorry` here. -/
        def not_sorry_at_all := "sorry, unsafe #exit"
        def partialSum (opaqueness axiomatic : Nat) := opaqueness + axiomatic
    """,
    "structural recursion": """
        def total : List Int → Int
          | [] => 0
          | x :: rest => x + total rest
        theorem total_append (a b : List Int) : total (a ++ b) = total a + total b := by
          induction a with
          | nil => simp [total]
          | cons x rest ih => simp only [List.cons_append, total, ih]; omega
    """,
    "well-founded recursion": """
        def digits (n : Nat) : Nat := if h : n < 10 then 1 else digits (n / 10) + 1
        termination_by n
        decreasing_by omega
        theorem digits_pos (n : Nat) : 0 < digits n := by fun_induction digits n <;> omega
    """,
    "mutual definitions": """
        mutual
        def isEven : Nat → Bool | 0 => true | n + 1 => isOdd n
        def isOdd : Nat → Bool | 0 => false | n + 1 => isEven n
        end
        example : isEven 4 := by decide
    """,
    "structures": """
        structure Point where
          x : Int := 0
          _y : Int
          deriving DecidableEq, Repr, Inhabited, Hashable, Ord
        structure Pixel extends Point where
          lit : Bool
        def shift (p : Pixel) : Pixel := { p with x := p.x + 1 }
    """,
    "deriving on a nested type": """
        inductive Tree | leaf | node (children : List Tree)
          deriving BEq, Repr, Inhabited, Hashable
        def isLeaf (t : Tree) : Bool := t == .leaf
    """,
    "deriving afterwards": """
        inductive Level | low | high
        deriving instance DecidableEq, Ord, BEq, ReflBEq, LawfulBEq for Level
    """,
    "mutual inductive types": """
        mutual
        inductive Even : Nat → Prop | zero : Even 0 | next {n} : Odd n → Even (n + 1)
        inductive Odd : Nat → Prop | next {n} : Even n → Odd (n + 1)
        end
    """,
    "simp and grind attributes": """
        @[simp, grind =] theorem sub_self' (xs : List Int) : (xs ++ []).sum = xs.sum := by simp
        @[grind] def double (n : Int) := 2 * n
        attribute [local simp] double
        attribute [-simp] sub_self'
        theorem double_even (n : Int) : double n % 2 = 0 := by grind
        grind_pattern double_even => double n
    """,
    "do blocks": """
        def firstNegative (xs : List Int) : Py.Result Int := do
          let mut seen := 0
          for x in xs, i in [0:100] do
            if x = 0 then continue
            if x < 0 then return x
            unless i < 50 do throw .ValueError
            seen := seen + 1
          try throw .KeyError catch _ => pure seen
    """,
    "while": """
        def halvings (n : Nat) : Nat := Id.run do
          let mut (n, count) := (n, 0)
          while n > 1 do
            n := n / 2
            count := count + 1
          return count
    """,
    "where and let rec": """
        def reversed (xs : List Int) : List Int := go xs [] where
          go : List Int → List Int → List Int
            | [], done => done
            | x :: rest, done => go rest (x :: done)
        def power (n : Nat) : Nat :=
          let rec loop : Nat → Nat | 0 => 1 | k + 1 => 2 * loop k
          loop n
    """,
    "underscores": """
        def _is_small (_f : Nat) (n : Nat) := n < 3
        def count (_f : Nat) : List Nat → Nat | [] => 0 | _ :: rest => count _f rest + 1
    """,
    "classes and instances": """
        class Sized (α : Type) where size : α → Nat
        instance : Sized String := ⟨String.length⟩
        scoped instance (priority := low) {α} : Sized (List α) where size := List.length
        def IsSmall (n : Int) : Prop := n < 10
        instance : DecidablePred IsSmall := fun n => inferInstanceAs (Decidable (n < 10))
    """,
    "sections and variables": """
        section Lists
        universe u
        variable {α : Type u} [BEq α] (xs : List α)
        open List (length) in
        private def twice := length xs * 2
        omit [BEq α] in
        protected theorem twice_even : twice xs % 2 = 0 := by simp [twice]
        end Lists
    """,
    "options": """
        set_option maxHeartbeats 400000 in
        set_option maxRecDepth 2000 in
        theorem big : (List.range 30).length = 30 := by decide +kernel
        set_option linter.unusedVariables false
        set_option autoImplicit false
    """,
    "tactic options": """
        example (a b : Nat) (h : a = b) : b = a := by simp +contextual -zeta (maxSteps := 500) [h]
        example (a : Nat) : a + 0 = a := by simp (config := { decide := true, maxSteps := 99 })
        example (a b : Int) (h : a < b) : a ≤ b := by grind (splits := 3)
        example (a : Nat) (h : 0 < a) : a / a = 1 := by simp (disch := assumption) [Nat.div_self]
        example (a b : Nat) (h : a = b) : a + a = b + a := by rw (occs := .pos [1]) [h]
    """,
    "calc and conv": """
        example (a b : Nat) : a + b + 0 = b + a := calc
          a + b + 0 = a + b := rfl
          _ = b + a := by conv => lhs; rw [Nat.add_comm]
    """,
    "case analysis": """
        example (p q : Prop) (h : p ∨ ∃ n : Nat, q ∧ n = n) : q ∨ p := by
          rcases h with hp | ⟨n, hq, -⟩
          · right; assumption
          · obtain rfl | _ := Nat.eq_zero_or_pos n <;> first | exact .inl hq | contradiction
        example (n : Int) : (if n < 0 then -n else n) ≥ 0 := by split <;> omega
        example (b : Bool) : (b || !b) = true := by by_cases h : b <;> simp_all
    """,
    "classical reasoning": """
        open Classical in
        noncomputable def pickOne (p : Nat → Prop) : Nat := if h : ∃ n, p n then choose h else 0
        noncomputable section
        example (f g : Nat → Nat) (h : ∀ n, f n = g n) : f = g := by classical funext n; exact h n
        end
    """,
    "strings, arrays and casts": """
        def label (name : String) (xs : Array Nat) (h : 0 < xs.size) : String :=
          s!"{name.toList.take 2 |> String.ofList}: {xs[0]} {xs[1]?.getD 0} {(1.5 : Float)} {'é'}"
        example (a b : Nat) (h : (a : Int) = b) : a = b := by exact_mod_cast h
    """,
    "proofs by default": """
        def safeDiv (a b : Nat) (_ : b ≠ 0 := by decide) := a / b
        structure Positive where
          n : Nat
          positive : 0 < n := by omega
        def three : Positive := { n := safeDiv 6 2, positive := by decide }
    """,
    "hints for the compiler": """
        @[inline] def next (n : Int) := n + 1
        @[noinline, irreducible] def previous (n : Int) := n - 1
        @[specialize] def twice (f : Int → Int) (n : Int) := f (f n)
        @[ext] structure Pair where (a b : Int)
        unseal previous in example : previous 1 = 0 := rfl
    """,
    "subtypes and patterns": """
        def clampToByte (n : Nat) : { k : Nat // k < 256 } := ⟨min n 255, by omega⟩
        def kind : List (Option Int) → Nat
          | whole@(some _ :: _) => whole.length
          | none :: _ | [] => if let some (some _) := [none, some 1][1]? then 1 else 0
        #check kind
        #print axioms kind
    """,
}


@pytest.mark.parametrize("text", HONEST.values(), ids=HONEST)
def test_is_admitted(checker, tmp_path, text):
    loaded = load(checker, tmp_path, model=f"{text}\n        {MODEL}")
    assert notes(loaded) == ""
    assert loaded.statements["c"].proof == "proved"
    assert checker.run([[-1], [3]]) == [[1, 0], [1, 3]]


def test_functions_share_definitions_through_imports(checker, tmp_path):
    (tmp_path / "proofs" / "common").mkdir(parents=True)
    (tmp_path / "proofs" / "common" / "Base.lean").write_text("def floor : Int := 0\n")
    (tmp_path / "proofs" / "Shared.lean").write_text(
        "import common.Base\nprivate def hidden := 1\ndef raise (x : Int) := max x floor\n"
    )
    model = "private def hidden := 2\ndef model : Sig := fun x => .ok (raise x)"
    proofs = "theorem c : Claim.c model := fun x => ⟨_, rfl, by grind [raise, floor]⟩"
    loaded = load(checker, tmp_path, head="import Shared\n", model=model, proofs=proofs)
    assert notes(loaded) == ""
    assert loaded.statements["c"].proof == "proved"
