"""PLANTED BUG: of two conversations that start at once, one is dropped.

The fix is `harness.conversations.ConversationIndex`.
"""

from harness import conversations
from harness.conversations import START, none_lost

from pytest_leanproof import proves


@proves(
    "none_lost",
    none_lost,
    interleaving=[START, START],
    unchecked="each step is atomic",
    known_bug="planted: the last write wins",
)
class ConversationIndex(conversations.ConversationIndex):
    async def write(self, name: str) -> None:
        self.saved = list(self._drafts.get(name, self.saved))
