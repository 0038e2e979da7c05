from harness.globs import escape, glob_match
from planted.globs import pattern_for


def test_approving_one_file_approves_another():
    assert glob_match(pattern_for("*.env"), "prod.env")
    assert not glob_match(escape("*.env"), "prod.env")
