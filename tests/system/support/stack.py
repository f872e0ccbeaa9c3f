"""A whole stack under `tickstone up`."""

import contextlib
import json
import os
import signal
from pathlib import Path
from urllib.parse import urlencode

import psycopg2

from support.players import HttpPlayer, SocketPlayer, unique_name
from support.programs import BIN, Program, cli, free_port, is_running, read_metrics
from support.waiting import wait_until
from support.web import NO_ANSWER, request

# The tests kill processes, never the machine, so PostgreSQL need not wait for the disk.
SETTINGS = {"postgres_setting": "fsync=off,shared_buffers=32MB"}


def write_content(folder, files):
    """Makes a content folder from {"npcs.json": value, text or bytes, ...}."""
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = value if isinstance(value, (str, bytes)) else json.dumps(value)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


class Stack:
    """A service is named by its role ("tick") or its instance ("tick-2", "gateway-0", "postgres")."""

    def __init__(self, folder, *, gateways=1, worlds=1, tick_ms=50, content=(), without=(), env=None):
        """Each of `content` is a folder, or the files of one as for write_content(). `env` has more settings."""
        self.folder = Path(folder)
        self.data_dir = self.folder / "data"
        self.port = free_port(gateways)
        self.urls = [f"http://127.0.0.1:{self.port + i}" for i in range(gateways)]
        self.url = self.urls[0]
        self.env = SETTINGS | {"tick_ms": tick_ms} | (env or {})
        self.arguments = [
            "--data-dir",
            self.data_dir,
            "--port",
            self.port,
            "--gateways",
            gateways,
            "--worlds",
            worlds,
        ]
        for index, layer in enumerate([content] if isinstance(content, (dict, str, Path)) else content):
            is_inline = isinstance(layer, dict)
            self.arguments += [
                "--content",
                write_content(self.folder / f"content-{index}", layer) if is_inline else layer,
            ]
        self.arguments += [f"--without={role}" for role in without]
        self._is_whole = not without
        self.up = None
        self._sockets = []
        self._spawned = []

    def start(self):
        """Waits until all is ready. With a service left out, it waits only until the rest have started."""
        self.up = Program([BIN / "tickstone", "up", *self.arguments], self.folder / "up.log", self.env)
        if self._is_whole:
            self.up.wait_for_output("Tickstone is running")
            self.wait_ready()
        else:
            self.up.wait_until(
                lambda: all(map(self._has_started, self._record()["children"])), "the services"
            )
        return self

    def _has_started(self, child):
        if child["name"] == "postgres":
            lines = (self.data_dir / "postgres/postmaster.pid").read_text()
            return lines.startswith(f"{child['pid']}\n") and "\nready" in lines and is_running(child["pid"])
        return (self.data_dir / "run" / f"{child['instance']}.url").exists()

    def stop(self):
        """Stops as Ctrl-C would, which must succeed."""
        self.close_sockets()
        while self._spawned:
            self._spawned.pop().stop()
        if self.up and self.up.process.poll() is None:
            assert self.up.stop() == 0, self.up.output[-4000:]

    def restart(self):
        self.stop()
        return self.start()

    def spawn(self, role, *arguments, env=None):
        """One more service on this stack's bus and database. It stops with the stack."""
        database = {"database_url": self.database_url} if role == "store" else {}
        self._spawned.append(
            Program.service(role, self.data_dir, *arguments, env=database | self.env | (env or {}))
        )
        return self._spawned[-1]

    # Processes

    def _record(self):
        return json.loads((self.data_dir / "up.json").read_text())

    def _child(self, service):
        return next(
            child for child in self._record()["children"] if service in (child["name"], child["instance"])
        )

    def pid(self, service):
        return wait_until(lambda: self._child(service)["pid"], f"{service} to run")

    def restarts(self, service):
        return self._child(service)["restarts"]

    def kill(self, service, how=signal.SIGKILL, *, wait=True):
        """`up` starts it again. With `wait`, returns when the whole stack is ready."""
        pid = self.pid(service)
        os.kill(pid, how)
        wait_until(lambda: not is_running(pid) and self._child(service)["pid"] != pid, f"{service} to end")
        if wait:
            self.wait_ready()

    @contextlib.contextmanager
    def frozen(self, service):
        """Holds a service still, and for postgres its workers too."""
        pid = self.pid(service)
        os.kill(pid, signal.SIGSTOP)
        workers = [int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
        try:
            for worker in workers:
                os.kill(worker, signal.SIGSTOP)
            yield
        finally:
            for each in [*workers, pid]:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(each, signal.SIGCONT)

    @contextlib.contextmanager
    def held_down(self, service, how=signal.SIGKILL):
        """Ends a service, and keeps `up` from starting it, or any other, until the block is left."""
        pid = self.pid(service)
        self.up.process.send_signal(signal.SIGSTOP)
        try:
            os.kill(pid, how)
            wait_until(lambda: not is_running(pid), f"{service} to end")
            yield
        finally:
            self.up.process.send_signal(signal.SIGCONT)

    def admin_url(self, service):
        path = self.data_dir / "run" / f"{self._child(service)['instance']}.url"
        return wait_until(path.read_text, f"the admin port of {service}", ignoring=OSError)

    def is_ready(self, service):
        try:
            if service == "postgres":
                return self._has_started(self._child(service))
            return request("GET", self.admin_url(service) + "/readyz").status == 200
        except NO_ANSWER:
            return False

    def wait_ready(self):
        names = [child["instance"] for child in self._record()["children"]]
        self.up.wait_until(lambda: all(map(self.is_ready, names)), f"the stack in {self.folder} to be ready")

    # Looking inside

    @property
    def operator_token(self):
        return (self.data_dir / "secrets/operator-token").read_text().strip()

    @property
    def database_url(self):
        return self._record().get("databaseUrl") or self.env["database_url"]

    def sql(self, statement, parameters=None):
        """The rows, if there are any."""
        with contextlib.closing(psycopg2.connect(self.database_url)) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement, parameters)
            return cursor.fetchall() if cursor.description else None

    def cli(self, *arguments, env=None, **options):
        return cli(*arguments, env={"data_dir": self.data_dir} | (env or {}), **options)

    def inspect(self, service, **query):
        url = f"{self.admin_url(service)}/inspect?{urlencode(query)}"
        return request("GET", url, token=self.operator_token).ok()

    def metrics(self, service):
        return read_metrics(self.admin_url(service))

    def logs(self, **wanted):
        return self.up.logs(**wanted)

    # Through a gateway

    def http(self, method, path, json=None, *, gateway=0, **options):
        return request(method, self.urls[gateway] + path, json, **options)

    def get(self, path):
        """The JSON of a call that must succeed; as the operator under /v1/admin."""
        return self.http(
            "GET", path, token=self.operator_token if path.startswith("/v1/admin") else None
        ).ok()

    def admin(self, action, /, **fields):
        """admin("give", name="ada", item="coins", quantity=5), which must succeed."""
        return self.http("POST", f"/v1/admin/{action}", fields, token=self.operator_token).ok()

    def tick(self, world=1):
        return next(each["tick"] for each in self.get("/v1/worlds")["worlds"] if each["id"] == world)

    def wait_ticks(self, count, world=1):
        last = self.tick(world) + count
        wait_until(lambda: self.tick(world) >= last, f"tick {last}")

    def account(self, name):
        """The token of a new or existing account."""
        return self.admin("accounts", names=[name], reuse=True)["tokens"][0]

    def player(self, name=None, *, gateway=0):
        """An HTTP player who has entered the world."""
        name = name or unique_name()
        player = HttpPlayer(self.urls[gateway], name, self.account(name))
        player.next()
        return player

    def socket(self, name=None, *, gateway=0, **options):
        """A WebSocket player who has its snapshot. It is closed when the test ends."""
        name = name or unique_name()
        self._sockets.append(SocketPlayer(self.urls[gateway], name, self.account(name), **options))
        return self._sockets[-1]

    def spectator(self, *, gateway=0, **options):
        self._sockets.append(SocketPlayer(self.urls[gateway], **options))
        return self._sockets[-1]

    def close_sockets(self):
        while self._sockets:
            self._sockets.pop().drop()
