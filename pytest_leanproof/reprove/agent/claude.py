"""The built-in agent: Claude, through claude-agent-sdk. Only this file knows the SDK."""

import asyncio
import json
import math
import os
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import claude_agent_sdk as sdk

from pytest_leanproof.reprove.agent.interface import AgentUnavailable, Session, Tool

_SERVER = "leanproof"
_PREFIX = f"mcp__{_SERVER}__"
_DAY = 24 * 3600  # Lean's own limits bound the hook and the tools
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "DISABLE_AUTOUPDATER": "1",
    "DISABLE_ERROR_REPORTING": "1",
    "DISABLE_TELEMETRY": "1",
    "ENABLE_TOOL_SEARCH": "false",
    "MCP_TOOL_TIMEOUT": str(_DAY * 1000),
}
# Left to itself, Claude Code tries a dead endpoint for three minutes.
_RETRIES = "2"
# Times `silence_seconds`. An endpoint that has answered is real, and a model may think for long.
_PATIENCE_ONCE_KNOWN, _PATIENCE_WITHIN_ANSWER = 4, 40
_TOO_LONG = "output token maximum"
_SIGN_IN = "Set ANTHROPIC_API_KEY or sign in to Claude Code"


@contextmanager
def conversation_in(session: Session) -> Iterator["_Conversation"]:
    with asyncio.Runner() as runner:
        conversation = _Conversation(session, runner)
        try:
            yield conversation
        finally:
            runner.run(conversation.close())


class _Conversation:
    def __init__(self, session: Session, runner: asyncio.Runner) -> None:
        self.session, self.runner, self.dollars = session, runner, 0.0
        self._client = sdk.ClaudeSDKClient(self._options())
        self._connected = False
        self._stderr: deque[str] = deque(maxlen=3)
        # Since when the endpoint has been silent and how long it may be, while it owes an answer.
        self._silence: tuple[float, float] | None = None
        self._has_answered = False
        # The last failure that Claude Code is trying again after.
        self._retried: dict[str, Any] = {}

    def _options(self) -> sdk.ClaudeAgentOptions:
        session = self.session
        server = sdk.create_sdk_mcp_server(_SERVER, tools=list(map(_sdk_tool, session.tools)))
        hook = sdk.HookMatcher(hooks=[self._before_tool], timeout=_DAY, on_failure="block")
        retries = os.environ.get("CLAUDE_CODE_MAX_RETRIES", _RETRIES)
        return sdk.ClaudeAgentOptions(
            cwd=session.folder,
            system_prompt=session.instructions,
            model=session.model,
            # Only `tools` removes a tool. None is allowed in advance: the hook grants each call.
            tools=list(session.file_tools),
            allowed_tools=[],
            permission_mode="dontAsk",
            hooks={"PreToolUse": [hook]},
            mcp_servers={_SERVER: server},
            strict_mcp_config=True,
            setting_sources=[],
            verbatim_prompts=True,
            include_partial_messages=True,
            extra_args={"restricted": None, "no-session-persistence": None},
            max_turns=session.requests,
            max_budget_usd=session.dollars,
            max_buffer_size=16 << 20,
            env={**_ENVIRONMENT, "CLAUDE_CODE_MAX_RETRIES": retries},
            stderr=lambda line: self._stderr.append(line),
        )

    async def _before_tool(self, call: Any, *_: object) -> sdk.HookJSONOutput:
        name, arguments = call["tool_name"].removeprefix(_PREFIX), call["tool_input"]
        refusal = await asyncio.to_thread(self.session.refusal, name, arguments)
        return {
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "allow" if refusal is None else "deny",
                "permissionDecisionReason": refusal or "",
            }
        }

    def send(self, message: str) -> None:
        try:
            self.runner.run(self._watch(message))
        except AgentUnavailable:
            raise
        except Exception as error:  # the SDK also raises plain `Exception`
            # Ctrl-C reaches Claude Code too, which may end before the run has taken note.
            deadline = time.monotonic() + 2
            while time.monotonic() < deadline and not self.session.must_stop():
                time.sleep(0.05)
            if not self.session.must_stop():
                said = " ".join(" ".join([str(error), *self._stderr]).split())
                raise AgentUnavailable(f"Claude Code failed: {said[:300]}") from error

    async def _watch(self, message: str) -> None:
        turn = asyncio.create_task(self._turn(message))
        while not (await asyncio.wait([turn], timeout=0.1))[0]:
            since, patience = self._silence or (0, math.inf)
            if self.session.must_stop() or time.monotonic() - since > patience:
                await self._interrupt(turn)
                if self.session.must_stop():
                    return
                if self._retried:
                    raise _failure(self._retried.get("error_status"), self._retried.get("error"))
                raise AgentUnavailable(
                    f"the endpoint gave no answer in {patience:g} s. Check the "
                    "network and ANTHROPIC_BASE_URL, or raise run.silence_seconds in the policy"
                )
        turn.result()

    async def _interrupt(self, turn: "asyncio.Task[None]") -> None:
        """The turn's result, which says what it cost, comes even so."""
        with suppress(Exception):
            async with asyncio.timeout(3):
                await self._client.interrupt()
                await turn
        turn.cancel()
        await asyncio.gather(turn, return_exceptions=True)

    async def _turn(self, message: str) -> None:
        if not self._connected:
            await self._client.connect()
            self._connected = True
        await self._client.query(message)
        async for received in self._client.receive_response():
            if isinstance(received, sdk.ResultMessage):
                return self._conclude(received)
            if isinstance(received, sdk.SystemMessage):
                self._note_status(received)
            elif isinstance(received, sdk.StreamEvent):
                self._silence, self._retried, self._has_answered = None, {}, True
                if received.event.get("type") not in ("message_delta", "message_stop"):
                    self._await_endpoint(_PATIENCE_WITHIN_ANSWER)
            elif isinstance(received, sdk.AssistantMessage | sdk.UserMessage):
                self._silence = None
                self._transcribe(received)
        raise ConnectionError("it ended in the middle of a turn")

    def _await_endpoint(self, patience: float) -> None:
        self._silence = self._silence or (time.monotonic(), patience * self.session.silence_seconds)

    def _note_status(self, message: sdk.SystemMessage) -> None:
        data = message.data
        if message.subtype == "init":
            granted = {*self.session.file_tools, *(_PREFIX + t.name for t in self.session.tools)}
            if extra := set(data["tools"]) - granted:
                raise AgentUnavailable(
                    f"Claude Code offers tools that the policy does not: {', '.join(sorted(extra))}"
                )
        elif message.subtype == "status" and data.get("status") == "requesting":
            self._await_endpoint(_PATIENCE_ONCE_KNOWN if self._has_answered else 1)
        elif message.subtype == "status":  # such as compacting, of which nothing is streamed
            self._silence = None
        elif message.subtype == "api_retry":
            self._retried = data

    def _transcribe(self, message: sdk.AssistantMessage | sdk.UserMessage) -> None:
        for block in message.content:
            if isinstance(block, sdk.TextBlock):
                self.session.record("agent", block.text)
            elif isinstance(block, sdk.ToolUseBlock):
                arguments = "\n".join(f"{name}: {value}" for name, value in block.input.items())
                self.session.record(f"call {block.name.removeprefix(_PREFIX)}", arguments)
            elif isinstance(block, sdk.ToolResultBlock):
                parts = block.content if isinstance(block.content, list) else []
                text = "\n".join(part.get("text") or json.dumps(part) for part in parts)
                self.session.record("result", text or str(block.content))

    def _conclude(self, result: sdk.ResultMessage) -> None:
        self._silence = None
        self.dollars = max(self.dollars, result.total_cost_usd or 0)
        if (result.terminal_reason or "").startswith("aborted"):
            raise InterruptedError("its turn was interrupted")
        # A failure of the API arrives as a success that is an error. A limit has its own subtype.
        cut_short = result.stop_reason in ("max_tokens", "refusal") or _TOO_LONG in str(
            result.result
        )
        if result.is_error and result.subtype == "success" and not cut_short:
            raise _failure(result.api_error_status, result.result)

    async def close(self) -> None:
        with suppress(Exception):
            await self._client.disconnect()


def _sdk_tool(tool: Tool) -> sdk.SdkMcpTool[Any]:
    async def handle(arguments: dict[str, Any]) -> dict[str, Any]:
        return {
            "content": [{"type": "text", "text": await asyncio.to_thread(tool.call, arguments)}]
        }

    return sdk.tool(tool.name, tool.description, dict(tool.parameters))(handle)


def _failure(status: int | None, said: str | None) -> AgentUnavailable:
    said = " ".join((said or "no reason given").split())[:200]
    if status in (401, 403):
        line = f"the API refused the credentials ({status}). {_SIGN_IN}"
    elif status == 429:
        line = "the API's rate limit is reached (429). Run again later"
    elif status is not None:
        line = f"the API failed with status {status}: {said}"
    elif "/login" in said:
        line = f"not signed in. {_SIGN_IN}"
    else:
        line = f"the API cannot be reached ({said}). Check the network and ANTHROPIC_BASE_URL"
    return AgentUnavailable(line)
