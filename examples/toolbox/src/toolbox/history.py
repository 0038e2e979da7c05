from pytest_leanproof import proves


@proves("no_repeats", "each message appears once, and none is lost or invented")
@proves("prefix_stable", "the result for a history is a prefix of the result for a longer one")
def deduplicate(messages: list[str]) -> list[str]:
    """Keeps the first of each, so that a cache keyed by the start of the list stays valid."""
    return list(dict.fromkeys(messages))
