from pytest_leanproof import proves


@proves("fits", "the result takes at most limit bytes in UTF-8")
@proves("is_prefix", "the result is a prefix of text, so no character is cut in half")
@proves("is_longest", "no longer prefix of text would fit")
def cap_bytes(text: str, limit: int) -> str:
    return text.encode()[: max(limit, 0)].decode(errors="ignore")
