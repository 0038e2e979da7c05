import LeanProof.Lemmas.Control
import LeanProof.Lemmas.Dicts
import LeanProof.Lemmas.Text

/-! Tactics that take a claim about a model apart, down to goals about integers and lists. -/

namespace Py

/-- A numbered part of an invariant. The goals that stay open show which guesses were wrong. -/
def Guess (_number : Nat) (part : Prop) : Prop := part

/-- Restate a goal without exceptions and Python's operations, where a plain form exists. -/
macro (name := pySimp) "py_simp" location:(Lean.Parser.Tactic.location)? : tactic => `(tactic|
  simp only [
    ↓exists_ok_and, ↓exists_ok, ↓forall_ok, ↓eq_ok, ↓eq_error, ensures_or, ensures_ok, ensures_error,
    ensures_pure, ↓ensures_bind, ensures_andThen, ensures_map, ↓ensures_ite, ensures_ite, ensures_orRaise,
    ensures_get, Step.leaves_next, Step.leaves_exit,
    floorDiv, Py.mod, shiftLeft, shiftRight, Py.pow, bitOr, bitXor, Py.set, pop, Py.insert, remove,
    indexOf, setSlice, charAt, found, formatWidth,
    items_list, items_string, build_list, build_string, len_list, len_string, less_int,
    sliceTo, sliceFrom, slice, Py.reverse, times_eq, repeated_one, sorted, sorted_sorted,
    sorted_reverse, startsWith, endsWith, removePrefix, removeSuffix, contains_iff, find, rfind,
    partition, rpartition,
    strip, lstrip, rstrip, stripOf, lstripOf, rstripOf, dropWhile_twice, dropLastWhile_twice,
    dropWhile_stripped, ljust, rjust, center, centerLeft, Str.zfill, join, intercalate_nil,
    join_split_spelt, eq_self, replace_char, singleton_infix, string_eq_empty, utf8_append,
    Dict.get, Dict.getD, Dict.ofList, Set.ofList, Set.same, Set.discard, Set.intersection,
    Set.difference, Set.symmetricDifference, mem_range, remainder_mul_left, remainder_mul_right,
    String.toList_ofList, String.ofList_toList, String.toList_append, String.toList_singleton,
    String.reduceToList, List.isPrefixOf_iff_prefix, List.isSuffixOf_iff_suffix, List.subset_def,
    List.max?_eq_none_iff, List.min?_eq_none_iff, List.reverse_reverse, List.length_cons,
    List.length_nil, List.map_id', items_eq, decide_eq_true_eq, ne_eq, not_false_eq_true,
    true_and, and_true, or_false, false_or, implies_true, reduceCtorEq] $(location)?)

/-- Apply a loop's rule to the first occurrence of `loop` in the goal. Fails if there is none. -/
macro "py_loop " loop:term:max rule:term:max invariant:term:max : tactic => `(tactic|
  (generalize h : $loop = outcome at *
   -- What is assumed of the outcome has to be part of the goal again.
   revert outcome
   intro outcome h
   fail_if_success clear h outcome
   (first
     | refine $rule outcome h $invariant ?_ ?_
     | refine $rule outcome h $invariant ?_ ?_ ?_) <;> clear h outcome))

/-- Reason about the `for` loop in the goal by an invariant, `fun seen state => ...`. -/
macro (name := pyFor) "py_for " invariant:term:max : tactic => `(tactic| first
  | py_loop (List.foldl _ _ _) foldl_rule $invariant
  | py_loop (List.foldlM (m := Result) _ _ _) foldlM_rule $invariant
  | py_loop (forEach _ _ _) forEach_rule $invariant
  | py_loop (forEachM _ _ _) forEachM_rule $invariant)

/-- Reason about the `while` loop in the goal by an invariant, `fun state => ...`. -/
macro (name := pyWhile) "py_while " invariant:term:max : tactic => `(tactic|
  py_loop (whileLoop _ _ _) whileLoop_rule $invariant)

/-- Follow every path through the goal. `py_paths using tactic` tries the tactic at each step,
which is how a loop gets its invariant at the point where it appears. -/
syntax (name := pyPaths) "py_paths" (" using " tactic)? : tactic

macro_rules
  | `(tactic| py_paths) => `(tactic| py_paths using fail)
  | `(tactic| py_paths using $loop:tactic) => `(tactic|
    repeat' first
      | py_simp
      | with_reducible intro _
      | $loop:tactic
      | with_reducible refine And.intro ?_ ?_
      | with_reducible apply ensures_mapM
      | split)

end Py
