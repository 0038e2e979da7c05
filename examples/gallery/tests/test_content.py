from harness.content import elide_middle, truncate


def test_the_notice_counts_and_no_character_is_split():
    assert truncate("naïve text", 6, "…") == "na…"


def test_a_long_log_keeps_both_ends():
    assert elide_middle(list("abcdefg"), 4) == ["a", "b", "[4 lines omitted]", "g"]
