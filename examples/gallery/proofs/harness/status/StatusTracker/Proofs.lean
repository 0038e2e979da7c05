import harness.status.StatusTracker.Model

namespace harness.status.StatusTracker

theorem any_order : Claim.any_order model := by
  intro calls schedule trace ran again reran
  refine Py.Leaves.shuffled ran (fun _ _ => trivial) reran (fun a b => a = b) ?_ ?_ ?respected ?commute
  all_goals clear ran reran trace again
  case' respected => intro a b call; cases call
  case' commute => intro self one other; cases one <;> cases other
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

theorem attempt_never_falls : Claim.attempt_never_falls model := by
  intro calls trace ran
  refine Py.Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

theorem never_goes_back : Claim.never_goes_back model := by
  intro calls trace ran
  refine Py.Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

theorem a_later_attempt_wins : Claim.a_later_attempt_wins model := by
  intro calls trace ran
  refine Py.Leaves.events ran (fun _ _ => trivial) (fun _ _ => True) ?_ ?kept <;> clear ran trace
  case' kept => intro self call; cases call
  all_goals simp only [view, step, init, Code.report, false_implies, implies_true]
  all_goals repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
  all_goals repeat' first
    | with_reducible first | assumption | intro _ | refine And.intro ?_ ?_
    | split <;> repeat first | simp only [Py.Leaves.pair, ↓Py.Leaves.branch, and_imp] | py_simp
    | omega
  all_goals grind [Code.Status_value.eq_def]

end harness.status.StatusTracker
