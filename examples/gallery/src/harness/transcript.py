"""A live conversation, and the log that it is saved as."""

from harness.history import Entry, resolve_deletions
from pytest_leanproof import proves


@proves("log_only_grows", lambda before, after: after.log[: len(before.log)] == before.log)
class Transcript:
    def __init__(self) -> None:
        self.log: list[Entry] = []
        self.messages: list[Entry] = []

    @proves("id_is_new", lambda before, result: all(entry.id != result for entry in before.log))
    def append(self, text: str) -> int:
        """Returns the id of the message."""
        entry = Entry(len(self.log), text)
        self.log.append(entry)
        self.messages.append(entry)
        return entry.id

    def delete(self, message: int) -> None:
        # Without this, deleting an id ahead of time would hide that message after a reload.
        if all(entry.id != message for entry in self.messages):
            raise KeyError(message)
        self.log.append(Entry(len(self.log), deletes=message))
        self.messages = [entry for entry in self.messages if entry.id != message]

    @proves("reload_equals_live", lambda before, after: after.messages == before.messages)
    def reload(self) -> None:
        """What a restart does: it has only the log."""
        self.messages = resolve_deletions(self.log)
