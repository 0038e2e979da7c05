/-
Written by pytest-leanproof, so that this folder opens in the Lean editor extension and builds with
`lake build`. The gate does not read it. It names no function and no path, so it never changes.
-/
import Lake
open Lake DSL System

/-- Asked each time that Lake starts. `run_io` would keep its first answer. -/
def now {α} [Inhabited α] (ask : IO α) : α :=
  (unsafe unsafeIO ask).toOption.getD default

/-- The sources of `LeanProof`, which come with the Python package. -/
def library : FilePath := now do
  let line (text : String) : FilePath := text.trimAscii.toString
  try
    let noted := line (← IO.FS.readFile (__dir__ / ".lake" / "leanproof-library"))
    discard (noted / "LeanProof.lean").metadata
    return noted
  catch _ =>
    try return line (← IO.Process.run { cmd := "leanproof", args := #["library"] })
    catch _ => return "LeanProof is missing. Run `leanproof editor`"

def modules : Array Glob := now do
  (← FilePath.readDir __dir__).filterMapM fun entry => do
    let name := Lean.Name.mkSimple (entry.path.fileStem.getD "")
    if entry.fileName.startsWith "." || name == `lakefile then return none
    if ← entry.path.isDir then return some (.submodules name)
    return if entry.path.extension == some "lean" then some (.one name) else none

package proofs where
  leanOptions := #[⟨`autoImplicit, false⟩]

lean_lib LeanProof where
  srcDir := library

@[default_target]
lean_lib Proofs where
  roots := #[]
  globs := modules
