"""No client sends loopback traffic to a proxy that its environment names."""

import os
import socketserver
import subprocess
import threading

import pytest
from mock_llm import mock_llm
from support import BIN, ROOT, unique_name, wait_until
from support.programs import environment
from support.tls import TlsFront, certificate
from support.waiting import PATIENCE_S

SDK_PYTHON = ROOT / "build/python/venv/bin/python"
SDK_SCRIPT = """
import asyncio, sys, tickstone

async def main():
    async with tickstone.connect(sys.argv[1], "a long password", url=sys.argv[2]) as agent:
        await agent.stop()

asyncio.run(main())
"""


@pytest.fixture
def proxy():
    """It notes each request's first line, and passes nothing on. `env` names it in every way."""

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            self.server.asked.append(self.rfile.readline().decode())
            self.wfile.write(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        url = f"http://127.0.0.1:{server.server_address[1]}"
        others = {name: value for name, value in environment().items() if not name.lower().endswith("_proxy")}
        server.env = others | dict.fromkeys(["http_proxy", "https_proxy", "all_proxy"], url)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def stack(new_module_stack):
    return new_module_stack(tick_ms=10)


@pytest.fixture(params=["http", "https"])
def url(request, stack, proxy, tmp_path):
    pem = certificate(tmp_path, "DNS:localhost")
    proxy.env["SSL_CERT_FILE"] = str(pem)
    with TlsFront(stack.port, pem) as front:
        yield stack.url if request.param == "http" else f"https://localhost:{front.port}"


def run(proxy, *command):
    return subprocess.run(
        command, env=proxy.env, capture_output=True, text=True, timeout=PATIENCE_S, check=False
    )


def test_a_client_that_takes_no_care_does_go_to_the_proxy(proxy, url):
    run(proxy, "curl", url)
    assert len(proxy.asked) == 1


def test_the_command(stack, proxy, url):
    proxy.env["TICKSTONE_OPERATOR_TOKEN"] = stack.operator_token
    done = run(proxy, BIN / "tickstone", "audit", "--url", url)
    assert (done.returncode, proxy.asked) == (0, []), done.stderr


def test_the_python_package(proxy, url):
    done = run(proxy, SDK_PYTHON, "-c", SDK_SCRIPT, unique_name(), url)
    assert (done.returncode, proxy.asked) == (0, []), done.stderr


def test_the_example_agent(stack, proxy):
    done = run(proxy, SDK_PYTHON, ROOT / "examples/agent.py", unique_name(), "a long password", stack.url)
    assert ("won by" in done.stdout, proxy.asked) == (True, []), done.stderr


def test_the_house_agents(new_stack, proxy, monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("all_proxy", proxy.env["all_proxy"])
    with mock_llm() as server:
        new_stack(tick_ms=25, env={"llm_url": f"{server.url}/plain"})
        wait_until(lambda: server.requests["plain"] or proxy.asked, "a call to the model")
    assert proxy.asked == []
