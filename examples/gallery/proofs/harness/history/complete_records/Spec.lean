import LeanProof

namespace harness.history.complete_records

abbrev Sig := String → Py.Result (List String)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- reads_what_was_written; assuming: '\n' not in torn and all(('\n' not in each for each in records)) -/
def Claim.reads_what_was_written (f : Sig) : Prop :=
  ∀ (records : List String) (torn : String),
    ¬(Py.contains torn "\u000a") ∧ (∀ each ∈ records, ¬(Py.contains each "\u000a")) →
    ∃ result, f (Py.join "" (List.map (fun (record : String) => record ++ "\u000a") records) ++ torn) = .ok result ∧ result = records

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- never_takes_back -/
def Claim.never_takes_back (f : Sig) : Prop :=
  ∀ (data : String) (appended : String),
    ∃ before, f data = .ok before ∧ ∃ result, f (data ++ appended) = .ok result ∧ Py.sliceTo result (Py.len before) = before

end harness.history.complete_records
