"""The built-in agent, as the hook gives it. The SDK is imported only once it is needed."""

from contextlib import AbstractContextManager

from pytest_leanproof.reprove.agent.interface import AgentUnavailable, Conversation, Session


class Claude:
    def start(self, session: Session) -> AbstractContextManager[Conversation]:
        try:
            from pytest_leanproof.reprove.agent.claude import conversation_in
        except ImportError as error:
            raise AgentUnavailable(
                f"its SDK is not installed ({error}). Run: pip install 'pytest-leanproof[agent]'"
            ) from error
        return conversation_in(session)
