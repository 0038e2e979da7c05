from harness import content as fixed
from planted import content as planted


def test_characters_of_several_bytes_break_the_cap():
    output = "日本語" * 100
    assert len(planted.truncate(output, 100).encode()) == 262
    assert len(fixed.truncate(output, 100).encode()) == 100
