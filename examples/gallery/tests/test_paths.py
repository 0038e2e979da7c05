from harness.globs import escape, glob_match
from harness.paths import confine, is_within


def test_a_path_cannot_climb_out_of_the_workspace():
    assert confine("/app", "src/../../../etc/passwd") == "/app/etc/passwd"
    assert not is_within("/app", "/app-secrets/key")


def test_approving_a_file_with_a_star_in_its_name_approves_no_other():
    assert glob_match("*.env", "prod.env")
    assert not glob_match(escape("*.env"), "prod.env")
