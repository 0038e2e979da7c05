import asyncio

from harness import conversations as fixed
from planted import conversations as planted


async def start_two_at_once(index):
    for step in (index.read, index.write):
        await step("first")
        await step("second")
    return index.saved


def test_one_of_two_conversations_is_dropped():
    assert asyncio.run(start_two_at_once(planted.ConversationIndex())) == ["second"]
    assert asyncio.run(start_two_at_once(fixed.ConversationIndex())) == ["first", "second"]
