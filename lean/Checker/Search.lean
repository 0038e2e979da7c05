import Lean

/-! Finds lemmas and definitions by words in their names, or in the names that their types use. -/

open Lean Meta

namespace Checker

def isWorthListing (env : Environment) (name : Name) : Bool :=
  !(name.isInternalDetail || [`Lean, `Std].contains name.getRoot || isAuxRecursor env name ||
    Linter.isDeprecated env name)

/-- The best matches with their types, and how many there are in all. -/
def search (env : Environment) (words : Array String) (most : Nat) : IO Json := do
  let lowered (name : Name) := (name.toString (escape := false)).toLower
  let words := words.map (·.toLower)
  let found := env.constants.fold (init := #[]) fun found name info => Id.run do
    let own := lowered name
    -- A word that ends in a dot is a namespace: `Py.` is not to find `copy.get`.
    if words.any fun word => word.endsWith "." && !s!".{own}".contains s!".{word}" then return found
    let missing := words.filter (!own.contains ·)
    if missing.size == words.size || !isWorthListing env name then return found
    let used := if missing.isEmpty then #[] else info.type.getUsedConstants.map lowered
    unless missing.all fun word => used.any (·.contains word) do return found
    return found.push (missing.size * 1000 + own.length, name)
  let best := (found.qsort fun a b => a.1 < b.1 || a.1 == b.1 && a.2.lt b.2).take most
  let printed : MetaM (Array String) := best.mapM fun (_, name) => do
    let signature := (← PrettyPrinter.ppSignature name).fmt.pretty 200
    -- Only the library's docstrings are short, and they say which Python an operation is.
    let doc ← if name.getRoot == `Py then findDocString? env name else pure none
    return doc.elim signature (s!"{signature} -- {·}")
  let context : Core.Context := { fileName := "search", fileMap := default, maxHeartbeats := 0 }
  let (lines, _) ← printed.run'.toIO context { env }
  return json% { lines: $(lines), count: $(found.size) }

end Checker
