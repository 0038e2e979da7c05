"""The end of a running command's output, in bounded memory."""

from pytest_leanproof import proves


@proves("bounded", lambda self: len(self.text) <= self.limit)
@proves("drops_only_when_full", lambda self: self.dropped == 0 or len(self.text) == self.limit)
@proves("dropped_never_falls", lambda before, after: before.dropped <= after.dropped)
@proves("is_the_tail", "text is all that was written, without its first `dropped` characters")
class TailBuffer:
    def __init__(self, limit: int) -> None:
        if limit < 0:
            raise ValueError("the limit must not be negative")
        self.limit = limit
        self.text = ""
        self.dropped = 0

    def write(self, chunk: str) -> None:
        text = self.text + chunk
        excess = max(len(text) - self.limit, 0)
        self.text = text[excess:]
        self.dropped += excess
