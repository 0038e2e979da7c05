import LeanProof
import harness.globs.glob_match.Model

namespace harness.globs.escape

abbrev Sig := String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- matches_only_its_path; using: [glob_match] -/
def Claim.matches_only_its_path (f : Sig) : Prop :=
  ∀ (path : String) (other : String),
    ∃ result, f path = .ok result ∧ ∃ value, (_root_.harness.globs.glob_match.model result other : Py.Result Bool) = .ok value ∧ value = decide (other = path)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- folder_rule_covers_only_the_folder; using: [glob_match] -/
def Claim.folder_rule_covers_only_the_folder (f : Sig) : Prop :=
  ∀ (folder : String) (other : String),
    ∃ result, f folder = .ok result ∧ ∃ value, (_root_.harness.globs.glob_match.model (result ++ "/*") other : Py.Result Bool) = .ok value ∧ value = Py.startsWith other (folder ++ "/")

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == path; assuming: all((char not in SPECIAL for char in path)) -/
def Claim.leaves_plain_paths (f : Sig) : Prop :=
  ∀ (path : String),
    (∀ char ∈ Py.chars path, ¬(Py.contains "*?\\" char)) →
    ∃ result, f path = .ok result ∧ result = path

end harness.globs.escape
