"""Loads Lean declarations straight into the checker."""

from projects import lean_files

from pytest_leanproof.store.folder import Folder, Texts

SIG = "abbrev Sig := Int → Py.Result Int\n"
SPEC = SIG + "def Claim.c (f : Sig) : Prop := ∀ x, ∃ r, f x = .ok r ∧ 0 ≤ r"
MODEL = "def model : Sig := fun x => .ok (max x 0)"
PROOFS = "theorem c : Claim.c model := fun x => ⟨_, rfl, by omega⟩"


def load(checker, root, *, spec=SPEC, model=MODEL, proofs=PROOFS, name="m.f", head="", **options):
    """`head` goes before the first line of Spec.lean."""
    files = lean_files(name, spec=spec, model=model, proofs=proofs)
    texts = Texts(head + files["Spec"], files["Model"], files["Proofs"])
    return checker.load(Folder(root, root / "proofs", name), texts, ["c"], **options)


def notes(loaded, status=None):
    return "\n".join(note.message for note in loaded.notes if status in (None, note.status))
