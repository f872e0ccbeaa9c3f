"""How much anonymous readers delay the players' updates, and what they cost a gateway in memory.

For each kind of read, 256 readers on 8 loopback addresses ask as fast as they are answered, which is within every
limit of the gateway. `make load-readers` runs this."""

import argparse
import asyncio
import contextlib
import itertools
import json
import multiprocessing
import random
import socket
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import websockets
from models import pack
from run import resident_kib
from support import Stack, wait_until
from support.history import many_duels, many_items
from support.stack import write_content

ADDRESSES = 8
READERS = 256
REQUESTS_PER_SECOND = 1900  # for each address
SLOW_READERS = 300
PLAYERS = 4
TICK_MS = 50
TARGET_MS = 50
MODELS = 8
MODEL_BYTES = 31 << 20


def get(path, headers=""):
    return f"GET {path} HTTP/1.1\r\nHost: readers\r\n{headers}\r\n".encode()


def mcp(method, **params):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
    return f"POST /mcp HTTP/1.1\r\nHost: readers\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()


def zones(x):
    return get(f"/v1/zones?minX={x}&minZ=-128&maxX={x + 247}&maxZ=127")


# Those called "varied" seldom ask for the same thing twice, so a cache is of little help.
READS = {
    "nothing": None,
    "replay": lambda duels: get(f"/v1/duels/{duels[0]}/replay"),
    "varied replays": lambda duels: get(f"/v1/duels/{random.choice(duels)}/replay"),
    "zones": lambda _: zones(-128),
    "varied zones": lambda _: zones(random.randrange(-9000, 9000)),
    "duels": lambda _: get("/v1/duels?limit=500"),
    "varied duels": lambda _: get(f"/v1/duels?limit={random.randint(250, 500)}"),
    "content": lambda _: get("/v1/content"),
    "three.js": lambda _: get("/three/build/three.module.js", "Accept-Encoding: gzip\r\n"),
    "model": lambda _: get("/v1/assets/0.glb"),
    "varied models": lambda _: get(f"/v1/assets/{random.randrange(MODELS)}.glb"),
    "absent models": lambda _: get(f"/v1/assets/{random.random()}.glb"),
    "route": lambda _: get("/v1/route?fromX=0&fromZ=0&toX=63&toZ=77"),
    "MCP tools": lambda _: mcp("tools/list"),
    "MCP leaderboard": lambda _: mcp("tools/call", name="leaderboard", arguments={"limit": 50}),
}


def connect(port, number):
    connection = socket.socket()
    connection.bind((f"127.0.0.{2 + number % ADDRESSES}", 0))
    connection.connect(("127.0.0.1", port))
    return connection


async def read_for(seconds, port, make_request):
    """The number of answers with each status."""
    loop = asyncio.get_running_loop()
    space = bytearray(1 << 20)
    statuses = {}

    async def reader(number):
        with connect(port, number) as connection:
            connection.setblocking(False)
            for count in itertools.count():
                await asyncio.sleep(began + count * READERS / ADDRESSES / REQUESTS_PER_SECOND - loop.time())
                await loop.sock_sendall(connection, make_request())
                head, _, body = (await loop.sock_recv(connection, 4096)).partition(b"\r\n\r\n")
                left = int(head.partition(b"Content-Length: ")[2].split()[0]) - len(body)
                while left > 0:
                    left -= await loop.sock_recv_into(connection, space) or left
                statuses[head[9:12].decode()] = statuses.get(head[9:12].decode(), 0) + 1

    began = loop.time()
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*map(reader, range(READERS))), seconds)
    return statuses


def read(name, seconds, port, duels):
    return asyncio.run(read_for(seconds, port, lambda: READS[name](duels))) if READS[name] else {}


async def delays_ms(url, tokens, seconds):
    """From the start of each tick to its update's arrival."""
    delays = []

    async def player(token):
        async with websockets.connect(url.replace("http", "ws", 1) + "/v1/ws") as connection:
            await connection.send(json.dumps({"hello": {"token": token}}))
            await connection.recv()
            end = time.monotonic() + seconds
            while time.monotonic() < end:
                text = await connection.recv()
                delays.append(time.time() * 1000 - json.loads(text)["startedAtMs"])

    await asyncio.gather(*map(player, tokens))
    return sorted(delays)


def memory_of_slow_readers(stack):
    def answered():
        return stack.metrics("gateway")['tickstone_gateway_requests_total{status="2xx"}']

    size = len(stack.http("GET", "/v1/content").body)
    before, first = resident_kib(stack.pid("gateway")), answered()
    with contextlib.ExitStack() as connections:
        for number in range(SLOW_READERS):
            connection = connections.enter_context(connect(stack.port, number))
            connection.sendall(get("/v1/content"))
        wait_until(lambda: answered() >= first + SLOW_READERS, "the answers")
        grown = (resident_kib(stack.pid("gateway")) - before) / 1024
    print(
        f"{SLOW_READERS} stalled readers of {size / 2**20:.1f} MiB of content: the gateway grew by {grown:.1f} MiB"
    )


def publish_models(stack, tokens):
    """Nearly as many bytes as a version may have. Gives the p99 of the delays meanwhile."""
    files = {
        f"models/{n}.glb": pack({"asset": {"version": "2.0"}}, random.randbytes(MODEL_BYTES))
        for n in range(MODELS)
    }
    folder = write_content(stack.folder / "art", files)
    began, delays, behind = time.monotonic(), [], 0
    with ThreadPoolExecutor(1) as thread:
        publishing = thread.submit(stack.cli, "content", "publish", "--over-current", folder, timeout=300)
        while not publishing.done():
            delays += asyncio.run(delays_ms(stack.url, tokens, 0.5))
            behind = max(behind, stack.metrics("tick")["tickstone_uncommitted_ticks"])
        publishing.result()
    delays.sort()
    p99 = delays[len(delays) * 99 // 100]
    print(
        f"publishing {MODELS * MODEL_BYTES >> 20} MiB of models: {time.monotonic() - began:.0f} s, p99 {p99:.1f} ms,"
        f" most {delays[-1]:.1f} ms, at most {behind:.0f} ticks seen uncommitted"
    )
    return p99


def run(stack, pool, options):
    duels = many_duels(stack, 600)
    tokens = [stack.account(f"player{number}") for number in range(PLAYERS)]
    memory_of_slow_readers(stack)
    wants_models = any("model" in name for name in options.only or READS)
    worst = publish_models(stack, tokens) if wants_models else 0
    print(f"{'readers of':<16}{'p50 ms':>8}{'p99 ms':>8}{'most':>8}{'MiB':>6}  answers by status")
    for name in options.only or READS:
        reading = pool.apply_async(read, (name, options.seconds + 0.5, stack.port, duels))
        delays = asyncio.run(delays_ms(stack.url, tokens, options.seconds))
        p50, p99 = (delays[len(delays) * share // 100] for share in (50, 99))
        mib = resident_kib(stack.pid("gateway")) / 1024
        print(f"{name:<16}{p50:8.1f}{p99:8.1f}{delays[-1]:8.1f}{mib:6.0f}  {reading.get()}", flush=True)
        worst = max(worst, p99)
        wait_until(lambda: stack.inspect("gateway")["openRequests"] == 0, "the readers to be gone")
    return worst


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=10, help="for each kind of read")
    parser.add_argument("--only", action="append", choices=READS)
    options = parser.parse_args()
    with multiprocessing.Pool(1) as pool, tempfile.TemporaryDirectory(prefix="tickstone-readers-") as folder:
        stack = Stack(Path(folder), tick_ms=TICK_MS, content=many_items(2000))
        try:
            worst = run(stack.start(), pool, options)
        finally:
            stack.stop()
    sys.exit(0 if worst < TARGET_MS else f"the worst p99 is over {TARGET_MS} ms")


if __name__ == "__main__":
    main()
