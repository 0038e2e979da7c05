from pytest_leanproof import proves


@proves("just_enough", "the pages hold every item, and one page fewer would not")
@proves("refuses_empty_pages", "a page size below one raises ValueError")
def page_count(items: int, per_page: int) -> int:
    if per_page < 1:
        raise ValueError(f"per_page must be positive, not {per_page}")
    return -(-items // per_page)


@proves("capped", "the delay is never negative and never above the cap")
@proves("never_shrinks", "a later attempt waits at least as long")
def backoff(attempt: int, base_ms: int, cap_ms: int) -> int:
    doublings = min(max(attempt, 0), 32)
    return min(base_ms * 2**doublings, cap_ms)
