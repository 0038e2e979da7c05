from harness.paging import Page, read_page


def test_the_last_page_has_no_next_offset():
    lines = ["a", "b", "c"]
    assert read_page(lines, 0, 2) == Page(["a", "b"], 2)
    assert read_page(lines, 2, 2) == Page(["c"], None)
