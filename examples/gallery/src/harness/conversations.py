"""The list of a project's conversations. Starting one reads the list, and later writes it."""

from pytest_leanproof import proves

START = ["read", "write"]


def none_lost(self: "ConversationIndex", name: list[str]) -> bool:
    return all(each in self.saved for each in name)


@proves("none_lost", none_lost, interleaving=[START, START], unchecked="each step is atomic")
@proves("never_forgets", lambda before, after: all(name in after.saved for name in before.saved))
class ConversationIndex:
    def __init__(self) -> None:
        self.saved: list[str] = []
        self._drafts: dict[str, list[str]] = {}

    async def read(self, name: str) -> None:
        """A conversation that starts takes a copy of the list, with itself added."""
        self._drafts[name] = [*self.saved, name]

    async def write(self, name: str) -> None:
        """Others may have written since, so its copy is merged in."""
        draft = self._drafts.get(name, [])
        self.saved = self.saved + [each for each in draft if each not in self.saved]
