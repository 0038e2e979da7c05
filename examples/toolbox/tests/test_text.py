from toolbox.text import cap_bytes


def test_a_character_is_kept_whole_or_not_at_all():
    assert cap_bytes("naïve", 3) == "na"
    assert cap_bytes("naïve", 4) == "naï"
