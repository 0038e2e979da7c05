import Checker.Trusted.Allowed

/-! Admits or refuses one parsed command, before it is elaborated. -/

open Lean

namespace Checker

/-- Where, and why. -/
abbrev Guarded := Except (Syntax × String)

structure Guard where
  /-- Each kind of command, term, tactic and attribute that the parser knows. -/
  categorised : NameSet
  allowed : Std.HashSet String

def Guard.new (env : Environment) : Guard where
  categorised := (Parser.parserExtension.getState env).categories.foldl (init := {})
    fun kinds _ category => category.kinds.foldl (fun kinds kind _ => kinds.insert kind) kinds
  allowed := .ofList
    (Allowed.commands ++ Allowed.attributeSyntax ++ Allowed.terms ++ Allowed.tactics)

partial def firstWord : Syntax → Option String
  | .atom _ word => word.trimAscii.copy
  | .ident _ _ name _ => name.toString
  | .node _ kind args =>
    if kind == ``Parser.Command.docComment then none else args.findSome? firstWord
  | .missing => none

def runsCode := "it can run code while the file is checked"
def splitsModel := "it lets the model that runs differ from the model that is proved"
def trustsCompiler := "it trusts compiled code in place of the kernel. Use `decide`, or \
  `decide +kernel`, or declare the claim with `bounded=`"

def reasonFor (word : String) : String :=
  let among (names : String) := (Allowed.words names).contains word
  if among "axiom" then "an axiom assumes what should be proved"
  else if among "#exit" then "it hides the rest of the file from Lean"
  else if among "native_decide bv_decide native ofReduceBool ofReduceNat reduceBool reduceNat" then
    trustsCompiler
  else if among "partial unsafe opaque implemented_by csimp extern export with macro_inline \
      partial_fixpoint computed_field" then splitsModel
  else if among "macro macro_rules notation syntax infix infixl infixr prefix postfix local \
      scoped" then "new syntax can make a statement mean something other than it says"
  else if among "#eval #eval! #guard run_cmd run_meta run_elab run_tac by_elab elab elab_rules \
      initialize init simproc dsimproc include_str autoParam" then runsCode
  else "it is not among the constructs that the guard admits"

def refuse (stx : Syntax) (what word : String) : Guarded Unit :=
  throw (stx, s!"{what} is not allowed: {reasonFor word}")

def guardOption (stx : Syntax) : Guarded Unit := do
  let name := stx[1].getId.toString
  let turnsOff := stx[3].getAtomVal == "false"
  unless Allowed.options.contains name || name.startsWith "pp." ||
      turnsOff && (Allowed.optionsOff.contains name || name.startsWith "linter.") do
    refuse stx s!"`set_option {name}`" name

/-- Lean compiles and runs the value of a tactic's option, even an unsafe one. -/
partial def guardSetting (stx : Syntax) : Guarded Unit := do
  let named (name : Syntax) : Guarded Unit :=
    if name.getId.components.contains `native then refuse stx "native evaluation" "native"
    else pure ()
  let kind := stx.getKind
  if kind == ``Parser.Term.structInstLVal then named stx[0]
  else if stx.isIdent then
    unless [`true, `false].contains stx.getId do
      throw (stx, s!"a tactic's option must be a literal: otherwise {runsCode}")
  else if kind == ``Parser.Term.dotIdent || stx.isNatLit?.isSome then pure ()
  else match kind with
    | .str _ "posConfigItem" | .str _ "negConfigItem" => named stx[1]
    | .str _ "valConfigItem" => named stx[1]; guardSetting stx[3]
    | .str _ "app" | .str _ "term[_]" | .str _ "config" | .str _ "structInst"
    | .str _ "structInstFields" | .str _ "structInstField"
    | .str _ "structInstFieldDef" | .str _ "optEllipsis" | `null => stx.getArgs.forM guardSetting
    | _ => unless stx.isAtom do
      throw (stx, s!"a tactic's option must be a literal: otherwise {runsCode}")

/-- What may stand before `in`. Anything else would declare things that no audit has yet seen. -/
def scopeCommands : List Name := [
  ``Parser.Command.open, ``Parser.Command.set_option, ``Parser.Command.omit,
  ``Parser.Command.include, ``Parser.Command.variable, ``Parser.Command.attribute,
  ``Parser.commandUnseal__, ``Parser.commandSeal__]

def guardNode (guard : Guard) (stx : Syntax) : Guarded Unit := do
  let kind := stx.getKind
  let listed := guard.categorised.contains kind ||
    [`Lean.Parser.Command, `Lean.Parser.Termination].contains kind.getPrefix
  if listed && !guard.allowed.contains kind.toString then
    let word := (firstWord stx).getD kind.toString
    refuse stx s!"`{word}`" word
  match kind with
  | ``Parser.Command.set_option | ``Parser.Term.set_option | ``Parser.Tactic.set_option =>
    guardOption stx
  | ``Parser.Attr.simple =>
    let name := stx[0].getId.toString
    unless Allowed.attributes.contains name do refuse stx s!"the attribute `{name}`" name
  | ``Parser.Command.eraseAttr =>
    let name := stx[1].getId.toString
    unless ["simp", "grind", "instance"].contains name do refuse stx s!"erasing `{name}`" name
  | ``Parser.Command.derivingClass =>
    let name := stx[1].getId.toString
    unless Allowed.derivable.contains name do refuse stx s!"deriving `{name}`" name
  | ``Parser.Command.sectionHeader =>
    unless stx[3].isNone do refuse stx "`meta`" "meta"
  | ``Parser.Command.in =>
    unless scopeCommands.contains stx[0].getKind do refuse stx[1] "a declaration before `in`" "in"
  | .str _ "posConfigItem" | .str _ "negConfigItem" | .str _ "valConfigItem"
  | ``Parser.Tactic.config => guardSetting stx
  | _ => pure ()

/-- Through these, the kernel or the elaborator runs a constant. -/
def evaluatingNames : List String :=
  ["reduceBool", "reduceNat", "ofReduceBool", "ofReduceNat", "autoParam"]

partial def Guard.admit (guard : Guard) (stx : Syntax) : Guarded Unit := do
  match stx with
  | .ident _ _ name _ =>
    for part in name.components do
      let word := part.toString (escape := false)
      if evaluatingNames.contains word then refuse stx s!"`{word}`" word
  | .node _ _ args => guardNode guard stx; args.forM guard.admit
  | _ => pure ()

/-- The modules that a header imports, apart from the library. -/
def guardHeader (header : Syntax) : Guarded (Array (Syntax × Name)) := do
  if let some word := firstWord header[0] <|> firstWord header[1] then
    refuse header s!"`{word}`" word
  let imports := header[2].getArgs.map fun line => (line, (line.find? (·.isIdent)).getD .missing)
  let named := imports.map fun (line, name) => (line, name.getId)
  return named.filter fun (_, name) => name != `LeanProof && name != `Init

end Checker
