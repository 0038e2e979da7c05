/-!
Python's types, as models and claims see them.

Pins name the definitions of this library without hashing their bodies, so a definition never
changes its meaning: a new meaning gets a new name.
-/

namespace Py

/-- An exception, by its exact class. Any class that is not listed is `custom "ClassName"`. -/
inductive Exception where
  | ArithmeticError | AssertionError | AttributeError | IndexError | KeyError | LookupError
  | NameError | NotImplementedError | OverflowError | RuntimeError | StopIteration | TypeError
  | UnboundLocalError | UnicodeDecodeError | UnicodeEncodeError | ValueError | ZeroDivisionError
  | custom (name : String)
  deriving DecidableEq, Repr, Inhabited

/-- What a call does: `.ok` is a return, `.error` an exception. -/
abbrev Result (α : Type) := Except Exception α

/-- `bytes`. -/
abbrev Bytes := List UInt8

/-- `dict`: its items in order. A value from Python holds each key once. -/
abbrev Dict (κ ν : Type) := List (κ × ν)

/-- `set` and `frozenset`: each member once, in any order. -/
abbrev Set (α : Type) := List α

deriving instance DecidableEq for Except

end Py
