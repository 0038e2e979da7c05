from dataclasses import dataclass
from enum import IntEnum

from pytest_leanproof import proves


class Access(IntEnum):
    NONE = 0
    READ = 1
    WRITE = 2


@dataclass(frozen=True)
class Permissions:
    files: Access
    network: bool
    tools: frozenset[str]


@proves("never_more", "the child gets no more than the parent has, and no more than it asked for")
@proves("nothing_withheld", "whatever both sides allow, the child gets")
def merge(parent: Permissions, requested: Permissions) -> Permissions:
    return Permissions(
        files=min(parent.files, requested.files),
        network=parent.network & requested.network,
        tools=parent.tools & requested.tools,
    )
