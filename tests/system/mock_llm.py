"""An LLM server on loopback with a way of answering for each first part of the path."""

import contextlib
import json
import select
import threading
from collections import defaultdict
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

TAUNT = "Mocked, and well."
PLAN = {"approach": "aggressive", "eat_below_percent": 5}


def choice(content, **more):
    message = {"role": "assistant", "content": content, **more}
    return {
        "choices": [{"message": message, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 7, "completion_tokens": 3},
    }


def is_plan(request):
    return "Short taunt" not in request["messages"][-1]["content"]


def fitting_answer(request):
    return json.dumps(PLAN) if is_plan(request) else f'"{TAUNT}"'


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        mode = self.path.split("/")[1]
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests[mode].append({"path": self.path, "headers": self.headers, **request})
        with contextlib.suppress(OSError):
            getattr(self, f"answer_{mode}")(request)

    def reply(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(data)

    def answer_plain(self, request):
        self.reply(choice(fitting_answer(request)))

    def answer_picky(self, request):
        """As OpenAI's reasoning models refuse parameters."""
        if "max_tokens" in request:
            self.reply(
                {"error": {"message": "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'."}},
                400,
            )
        elif "temperature" in request:
            self.reply({"error": {"message": "Unsupported value: 'temperature'"}}, 400)
        else:
            self.reply(choice(f"weighing it up</think>{fitting_answer(request)}"))

    def answer_anthropic(self, request):
        blocks = [{"type": "thinking", "thinking": "Hmm"}, {"type": "text", "text": fitting_answer(request)}]
        self.reply(
            {"content": blocks, "stop_reason": "end_turn", "usage": {"input_tokens": 7, "output_tokens": 3}}
        )

    def answer_stall(self, _):
        self.server.closing.wait()

    def answer_tongue_tied(self, request):
        (self.answer_plain if is_plan(request) else self.answer_stall)(request)

    def answer_drip(self, _):
        self.send_response(200)
        self.end_headers()
        while not self.server.closing.wait(0.1):
            self.wfile.write(b" ")

    def answer_limited(self, _):
        self.reply(
            {"error": {"message": f"Slow down, {self.headers['Authorization']}"}}, 429, Retry_After=600
        )

    def answer_hidden_error(self, _):
        self.reply({"error": {"message": "No credit", "code": 402}})

    def answer_null(self, _):
        self.reply(choice(None, reasoning="Let me think"))

    def answer_reasoning(self, _):
        self.reply(choice("<think>Let me think</think>"))

    def spend_all_on_reasoning(self):
        answer = choice("", reasoning="Okay, the user wants")
        answer["choices"][0]["finish_reason"] = "length"
        self.reply(answer)

    def answer_thinker(self, request):
        """It reasons unless it is told not to, and "minimal" is the least that it allows."""
        effort = request.get("reasoning_effort")
        if effort == "none":
            self.reply({"error": {"message": "Unsupported value: 'none'"}}, 400)
        elif effort:
            self.answer_plain(request)
        else:
            self.spend_all_on_reasoning()

    answer_told = answer_thinker

    def answer_stubborn(self, _):
        self.spend_all_on_reasoning()

    def answer_loader(self, request):
        """As Ollama does, it loads its model for the first caller, and gives up if that one hangs up."""
        with self.server.loading:
            while not (self.server.may_load.wait(0.02) or self.server.closing.is_set()):
                if select.select([self.connection], [], [], 0)[0]:
                    self.server.loads_given_up += 1
                    return
        self.answer_plain(request)

    def answer_bad_utf8(self, _):
        self.reply(json.dumps(choice("Ha?")).encode().replace(b"?", b"\xff"))

    def answer_huge(self, _):
        self.reply(choice("Ha", padding="a" * 10_000_000))

    def answer_markup(self, _):
        self.reply(choice("<img src=x onerror=alert(1)>"))

    def answer_redirect(self, _):
        self.reply({}, 307, Location="/followed/chat/completions")


@contextlib.contextmanager
def mock_llm():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = defaultdict(list)
        server.closing = threading.Event()
        server.loading, server.may_load, server.loads_given_up = threading.Lock(), threading.Event(), 0
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
