"""One declaration of a Lean file is replaced, and all else stays as a person wrote it."""

from pytest_leanproof.reprove.automation.blocks import blocks_of, with_block, without

FILE = """\
namespace m

/- An old attempt:
theorem a : False := sorry
-/

-- About a.
/-- Says
theorem b, in passing. -/
set_option maxRecDepth 99 in
theorem a : "/-" = "/-" := by
  rfl

@[simp] private theorem «end» : True := trivial

end m
"""


def test_blocks_cover_the_file_and_ignore_comments():
    blocks = blocks_of(FILE)
    assert "".join(each.text for each in blocks) == FILE
    assert [(each.name, each.first_line) for each in blocks if each.name] == [("a", 7), ("end", 14)]


def test_a_declaration_is_replaced_with_what_leads_up_to_it():
    old = FILE[FILE.index("-- About") : FILE.index("\n\n@[simp]")]
    assert with_block(FILE, "a", "NEW") == FILE.replace(old, "NEW")


def test_a_new_declaration_goes_inside_the_namespace():
    assert with_block(FILE, "b", "NEW").endswith("trivial\n\nNEW\n\nend m\n")


def test_a_declaration_is_removed():
    assert "«end»" not in without(FILE, lambda block: block.name == "end")
