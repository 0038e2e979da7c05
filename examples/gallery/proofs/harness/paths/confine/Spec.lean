import LeanProof

namespace harness.paths.confine

abbrev Sig := String → String → Py.Result String

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- is_within(root, result) -/
def Claim.stays_under_root (f : Sig) : Prop :=
  ∀ (root : String) (path : String),
    ∃ path', f root path = .ok path' ∧ (let value : Bool := (
      (
        let start : List String := (
          List.foldl
            (fun (names : List String) (part : String) =>
              if part = ".." then
                Py.sliceTo names (-1)
              else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
            [] (Py.split root "/") : List String)
        let value : List String := (
          List.foldl
            (fun (names : List String) (part : String) =>
              if part = ".." then
                Py.sliceTo names (-1)
              else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
            [] (Py.split path' "/") : List String)
        decide (Py.sliceTo value (Py.len start) = start) : Bool)); value)

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- segments(result) == segments(root) + segments(path) -/
def Claim.leads_to_the_path (f : Sig) : Prop :=
  ∀ (root : String) (path : String),
    ∃ path', f root path = .ok path' ∧ (let value : List String := (
      (
        List.foldl
          (fun (names : List String) (part : String) =>
            if part = ".." then
              Py.sliceTo names (-1)
            else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
          [] (Py.split path' "/") : List String)); (let value' : List String := (
      (
        List.foldl
          (fun (names : List String) (part : String) =>
            if part = ".." then
              Py.sliceTo names (-1)
            else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
          [] (Py.split root "/") : List String)); (let value'' : List String := (
      (
        List.foldl
          (fun (names : List String) (part : String) =>
            if part = ".." then
              Py.sliceTo names (-1)
            else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
          [] (Py.split path "/") : List String)); value = value' ++ value'')))

-- Derived from the claim's Python. `pytest --reprove` rewrites it when that changes.
/-- result == '/' + '/'.join(segments(result)) -/
def Claim.is_normal (f : Sig) : Prop :=
  ∀ (root : String) (path : String),
    ∃ path', f root path = .ok path' ∧ (let value : List String := (
      (
        List.foldl
          (fun (names : List String) (part : String) =>
            if part = ".." then
              Py.sliceTo names (-1)
            else if ¬(part = "" ∨ part = ".") then names ++ [part] else names)
          [] (Py.split path' "/") : List String)); path' = "/" ++ Py.join "/" value)

end harness.paths.confine
