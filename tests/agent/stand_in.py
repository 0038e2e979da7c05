"""A scripted stand-in for the Messages API on 127.0.0.1. The real SDK and its CLI talk to it."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = "It is all proved."
SILENCE = object()


@dataclass
class Call:
    """`{folder}` in a `file_path` is the agent's working folder."""

    name: str
    arguments: dict


def read(*names):
    return [Call("Read", {"file_path": f"{{folder}}/{name}"}) for name in names]


def write(name, content):
    return Call("Write", {"file_path": f"{{folder}}/{name}", "content": content})


def edit(name, old, new):
    return Call("Edit", {"file_path": f"{{folder}}/{name}", "old_string": old, "new_string": new})


def tool(name, **arguments):
    return Call(f"mcp__leanproof__{name}", arguments)


def _text(content):
    if isinstance(content, str):
        return content
    return "\n".join(_text(part.get("text") or part.get("content") or "") for part in content)


class StandIn(ThreadingHTTPServer):
    """Each request takes the next step of the script, and the last step repeats.

    A step is a text that ends the turn, a call, a list of calls, an HTTP status, SILENCE, or a
    function that returns one of these.
    """

    daemon_threads = True

    def __init__(self, *script, output_tokens=100):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.output_tokens = list(script), output_tokens
        self.requests = []
        self.asked, self.closing = threading.Event(), threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def environment(self):
        return {
            "LEANPROOF_AGENT": "claude",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{self.server_port}",
            "ANTHROPIC_API_KEY": "not-a-key",
        }

    def told(self, number=-1):
        """The harness's messages in a request, in order: one for each try."""
        messages = (each for each in self.requests[number]["messages"] if each["role"] == "user")
        return [
            _text(each["content"])
            for each in messages
            if isinstance(each["content"], str)
            or all(part["type"] == "text" for part in each["content"])
        ]

    def results(self, number=-1):
        """What each call so far has given back."""
        return [
            _text([part])
            for message in self.requests[number]["messages"]
            if isinstance(message["content"], list)
            for part in message["content"]
            if part["type"] == "tool_result"
        ]


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        step = server.script.pop(0) if len(server.script) > 1 else server.script[0]
        step = step() if callable(step) else step
        if step is SILENCE:
            server.asked.set()
            server.closing.wait()
        elif isinstance(step, int):
            error = {"type": "error", "error": {"type": "api_error", "message": "as scripted"}}
            self._send(step, "application/json", json.dumps(error))
        else:
            events = self._events(request, [step] if isinstance(step, str | Call) else step)
            lines = (f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)
            self._send(200, "text/event-stream", "".join(lines))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def _events(self, request, parts):
        folder = re.search(r"Working directory: (.*)", _text(request["system"]))[1]
        number = len(self.server.requests)
        message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "content": []}
        usage = {"input_tokens": 100, "output_tokens": 1}
        yield {
            "type": "message_start",
            "message": {**message, "model": request["model"], "usage": usage},
        }
        for index, part in enumerate(parts):
            if isinstance(part, str):
                block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": part}
            else:
                name = f"toolu_{number}_{index}"
                block = {"type": "tool_use", "id": name, "name": part.name, "input": {}}
                arguments = json.dumps(part.arguments).replace("{folder}", folder)
                delta = {"type": "input_json_delta", "partial_json": arguments}
            yield {"type": "content_block_start", "index": index, "content_block": block}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn" if isinstance(parts[-1], str) else "tool_use"},
            "usage": {"output_tokens": self.server.output_tokens},
        }
        yield {"type": "message_stop"}
