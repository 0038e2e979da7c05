"""What the guard and the audit refuse, and why."""

import pytest
from lean_text import MODEL, SIG, SPEC, load, notes

WRITE = 'IO.FS.writeFile "RAN" "x"'
HACK = f"(match unsafeIO ({WRITE}) with | .ok _ => VALUE | .error _ => OTHER)"
CONFIG = HACK.replace("VALUE", "{}").replace("OTHER", "{ zeta := false }")
NUMBER = HACK.replace("VALUE", "10").replace("OTHER", "11")
PICK = "def pick (x : Int) : Int := max x 0"

REFUSED = {
    # Code that would run while the file is checked.
    f"#eval {WRITE}": "`#eval` is not allowed: it can run code",
    f"#eval! {WRITE}": "`#eval!`",
    f"open Nat in #eval {WRITE}": "`#eval`",
    f"#guard_msgs in #eval {WRITE}": "`#guard_msgs`",
    f"/-- A note. -/ initialize {WRITE}": "`initialize`",
    f"#guard {NUMBER} == 10": "`#guard`",
    f"run_cmd {WRITE}": "`run_cmd`",
    f"example : True := by run_tac {WRITE}": "`run_tac`",
    f"def n : Nat := by_elab {WRITE}": "`by_elab`",
    f"def n : Nat := unsafe {NUMBER}": "`unsafe`",
    f"example : 1 = 1 := by simp (config := {CONFIG})": "option must be a literal",
    f"example : 1 = 1 := by simp (maxSteps := {NUMBER})": "option must be a literal",
    f"example : 1 = 1 := by simp (config := {{ maxSteps := {NUMBER} }})": "must be a literal",
    f"example : 1 = 1 := by grind (splits := {NUMBER})": "option must be a literal",
    'def secret := include_str "/etc/hostname"': "`include_str`",
    "def tactic : Lean.Syntax := .missing": "is a piece of syntax",
    "def _auto_1 : Lean.Syntax := .missing": "is a piece of syntax",
    "def one (h : autoParam True other) := 1": "`autoParam`",
    "def a := 1 in def b := 2": "before `in`",
    f"def act : IO Unit := {WRITE}": "uses IO, ST or Task",
    "def cell : Nat := runST fun s => do (← ST.mkRef (σ := s) 1).get": "uses IO, ST or Task",
    # Things that are assumed.
    "axiom given : False": "an axiom assumes",
    "private axiom given : False": "`axiom`",
    "mutual\naxiom given : False\nend": "`axiom`",
    "example : 1 = 1 := by native_decide": "`native_decide`",
    "example : 1 = 1 := by decide +native": "native evaluation",
    "example : 1 = 1 := by decide (native := true)": "native evaluation",
    "example : 1 = 1 := by decide (config := { native := true })": "native evaluation",
    "example : 1 = 1 := by first | native_decide | rfl": "`native_decide`",
    "example : 1 = 1 := by bv_decide": "`bv_decide`",
    "def t := true\ntheorem n : t = true := Lean.ofReduceBool t true rfl": "`ofReduceBool`",
    "theorem t : True := Lean.trustCompiler": "rests on the axiom `Lean.trustCompiler`",
    "set_option debug.skipKernelTC true": "`set_option debug.skipKernelTC`",
    "example : True := by set_option debug.skipKernelTC true in trivial": "debug.skipKernelTC",
    "def n := set_option compiler.check false in 1": "`set_option compiler.check`",
    "set_option autoImplicit true": "`set_option autoImplicit`",
    "#exit": "hides the rest of the file",
    "import Lean": "`import`",
    # A model that runs differently from its definition.
    f"def g (x : Int) := x\n@[implemented_by g] {PICK}": "`implemented_by`",
    f"def g (x : Int) := x\n{PICK}\nattribute [implemented_by g] pick": "`implemented_by`",
    f"def g (x : Int) := x\n@[inline, «implemented_by» g] {PICK}": "`implemented_by`",
    "@[csimp] theorem same : @id = @id := rfl": "`csimp`",
    f'@[extern "lean_int_neg"] {PICK}': "`extern`",
    f"@[export lean_int_max] {PICK}": "`export`",
    f"@[macro_inline] {PICK}": "`macro_inline`",
    f"@[init] {PICK}": "`init`",
    f"partial {PICK}": "`partial`",
    f"unsafe {PICK}": "`unsafe`",
    f"meta {PICK}": "`meta`",
    "opaque n : Nat := 1": "`opaque`",
    "def f (n : Nat) : Option Nat := f n\npartial_fixpoint": "`partial_fixpoint`",
    "inductive T | a\nwith @[computed_field] n : T → Nat | .a => 1": "`with`",
    "structure S where n : Nat\nderiving TypeName": "deriving `TypeName`",
    f"def pick._unsafe_rec (x : Int) := x\n{PICK}": "pick._unsafe_rec` is not allowed",
    f"private def pick.«_unsafe_rec» (x : Int) := x\nprivate {PICK}": "_unsafe_rec` is not",
    f"namespace pick\ndef _unsafe_rec (x : Int) := x\nend pick\n{PICK}": "_unsafe_rec` is not",
    f"{PICK}\nwhere _unsafe_rec (x : Int) : Int := x": "_unsafe_rec` is not allowed",
    "def pick (x : Int) : Int := let rec _unsafe_rec (y : Int) := y; max x 0": "_unsafe_rec` is",
    "def _root_.Int.natAbs._unsafe_rec (x : Int) : Nat := 0": "_unsafe_rec` is not allowed",
    f"{PICK}\ndef pick._boxed (x : Int) := x": "takes it for a helper",
    f"def pick._redArg (x : Int) := x\n{PICK}": "takes it for a helper",
    f"namespace pick._lam_0\ndef a := 1\nend pick._lam_0\n{PICK}": "takes it for a helper",
    # Text that would read as one thing and mean another.
    'local notation "⊤" => False': "new syntax",
    'infix:50 (priority := high) " ≤ " => fun _ _ => True': "new syntax",
    'macro "trivial" : tactic => `(tactic| sorry)': "new syntax",
    "macro_rules | `($a ≤ $b) => `(True)": "new syntax",
    "unif_hint (n : Nat) where |- n + 0 =?= n": "`unif_hint`",
}


@pytest.mark.parametrize(("text", "reason"), REFUSED.items())
@pytest.mark.parametrize("role", ["spec", "model", "proofs"])
def test_refused(checker, tmp_path, role, text, reason):
    marker = tmp_path / "ran.txt"
    before = {"spec": SPEC, "model": MODEL, "proofs": ""}[role]
    loaded = load(checker, tmp_path, **{role: f"{before}\n{text.replace('RAN', str(marker))}"})
    assert reason in notes(loaded, "rejected"), notes(loaded)
    assert [note.path for note in loaded.notes][-1] == f"proofs/m/f/{role.title()}.lean"
    assert not marker.exists()


@pytest.mark.parametrize(
    ("head", "reason"),
    [
        ("import Lean\n", "`import Lean` is not allowed"),
        ("import Std.Tactic.BVDecide\n", "`import Std.Tactic.BVDecide` is not allowed"),
        ("import m.f.Model\n", "`import m.f.Model` is not allowed"),
        ("import «..».outside\n", "is not allowed"),
        ("prelude\n", "`prelude` is not allowed"),
        ("module\n", "`module` is not allowed"),
    ],
)
def test_refused_header(checker, tmp_path, head, reason):
    (tmp_path / "outside.lean").write_text("def outside := 1")
    loaded = load(checker, tmp_path, head=head)
    assert reason in notes(loaded, "rejected")
    assert not loaded.statements


def test_a_shared_file_is_guarded_too(checker, tmp_path):
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs" / "Shared.lean").write_text("axiom given : False\n")
    [note] = load(checker, tmp_path, head="import Shared\n").notes
    assert (note.status, note.path, note.line) == ("rejected", "proofs/Shared.lean", 1)


@pytest.mark.parametrize(
    "proofs",
    [
        "theorem c : Claim.c model := sorry",
        "theorem c : Claim.c model := by admit",
        "theorem c : Claim.c model := by stop skip",
        "theorem c : Claim.c model := sorryAx _ false",
        "theorem aux : False := by grind => sorry\ntheorem c : Claim.c model := aux.elim",
        "instance : Nonempty False := ⟨sorryAx _ true⟩\n"
        "theorem c : Claim.c model := (Classical.ofNonempty : False).elim",
    ],
)
def test_nothing_that_rests_on_sorry_is_proved(checker, tmp_path, proofs):
    loaded = load(checker, tmp_path, proofs=proofs)
    assert loaded.statements["c"].proof == "unfinished"
    assert "sorry" in notes(loaded, "unproved")


def test_sorry_in_a_lemma_that_nothing_uses_still_fails(checker, tmp_path):
    loaded = load(checker, tmp_path, model=f"{MODEL}\ntheorem spare : 1 = 2 := by sorry")
    assert "⊢ 1 = 2" in notes(loaded, "unproved")


@pytest.mark.parametrize(
    "proofs",
    [
        "theorem c : True := trivial",
        "theorem c (h : False) : Claim.c model := h.elim",
        "variable (h : False)\ninclude h\ntheorem c : Claim.c model := h.elim",
        "theorem c : Claim.c (fun _ => .ok 0) := fun _ => ⟨0, rfl, by omega⟩",
        "def c : Prop := Claim.c model",
        "namespace x\ndef Claim.c (_ : Sig) := True\n"
        "theorem _root_.m.f.c : Claim.c model := trivial\nend x",
    ],
)
def test_the_theorem_must_be_exactly_the_claim_of_the_model(checker, tmp_path, proofs):
    assert load(checker, tmp_path, proofs=proofs).statements["c"].proof == "other"


def test_a_misspelt_name_in_a_statement_is_an_error(checker, tmp_path):
    spec = SIG + "def Claim.c (f : Sig) (h : limt = 0) : Prop := True"
    assert "limt" in notes(load(checker, tmp_path, spec=spec), "unproved")


def test_an_unknown_tactic_is_leans_error_and_no_refusal(checker, tmp_path):
    loaded = load(checker, tmp_path, proofs="example : 0 ≤ 1 := by linarith")
    assert "unknown tactic" in notes(loaded, "unproved")
    assert {note.status for note in loaded.notes} == {"unproved"}


def test_a_claim_cannot_see_the_model(checker, tmp_path):
    loaded = load(checker, tmp_path, spec=f"{SIG}{MODEL}\n{SPEC.removeprefix(SIG)}", model="")
    assert "def model" in loaded.model_error
    late = load(checker, tmp_path, spec=SIG, model=f"{MODEL}\n{SPEC.removeprefix(SIG)}")
    assert late.statements == {}


def test_a_model_that_rests_on_sorry_never_runs(checker, tmp_path):
    model = "def model : Sig := fun x => .ok (cast (sorry : String = Int) (toString x))"
    assert not load(checker, tmp_path, model=model).runs


def test_a_name_that_lean_itself_uses_runs_the_users_definition(checker, tmp_path):
    model = """
        @[noinline] def _root_.Lean.Json.compress (x : Int) : Int := x + 1
        def model : Sig := fun x => .ok (Lean.Json.compress x)
    """
    assert load(checker, tmp_path, model=model).runs
    assert checker.run([[4]]) == [[1, 5]]


def test_no_instance_of_the_users_changes_what_python_is_told(checker, tmp_path):
    model = f'instance (priority := high) : ToString Int := ⟨fun _ => "7"⟩\n{MODEL}'
    load(checker, tmp_path, model=model)
    assert checker.run([[-3], [2]]) == [[1, 0], [1, 2]]


def test_one_functions_files_leave_no_trace_on_the_next(checker, tmp_path):
    first = f"{MODEL}\n@[simp] theorem _root_.leak (x : Int) : max x 0 = max 0 x := by omega"
    assert not load(checker, tmp_path, model=first, name="m.other").notes
    assert "leak" in notes(load(checker, tmp_path, proofs="example := leak"), "unproved")


def test_a_local_instance_ends_with_its_file(checker, tmp_path):
    (tmp_path / "proofs").mkdir()
    (tmp_path / "proofs" / "Odd.lean").write_text(
        "local instance (priority := high) : LE Int := ⟨fun _ _ => True⟩\nnamespace left_open\n"
    )
    plain = load(checker, tmp_path).statements["c"].meaning
    assert load(checker, tmp_path, head="import Odd\n").statements["c"].meaning == plain
