"""PostgreSQL as it is deployed: a primary, a streaming standby, and a proxy or a pooler in front. All on loopback."""

import contextlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
from pathlib import Path

import psycopg2

from support.programs import Program, free_port
from support.waiting import wait_until


def url_of(*ports):
    return "postgresql://tickstone@" + ",".join(f"127.0.0.1:{port}" for port in ports) + "/tickstone"


def _user_for(path):
    """Neither PostgreSQL nor PgBouncer runs as root."""
    owner = pwd.getpwuid(path.stat().st_uid)
    return {"user": owner.pw_uid, "group": owner.pw_gid} if os.geteuid() == 0 else {}


class Proxy:
    """Passes TCP on to `target`, a port, which may be changed for the connections to come."""

    def __init__(self, target):
        self.target = target
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._links = []
        self._cut_at = None
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                try:
                    server = socket.create_connection(("127.0.0.1", self.target))
                except OSError:
                    client.close()
                    continue
                link = {"ends": (client, server), "silent": False}
                self._links.append(link)
                for source, sink in ((client, server), (server, client)):
                    source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=(link, source, sink), daemon=True).start()

    def _pump(self, link, source, sink):
        with contextlib.suppress(OSError):
            while chunk := source.recv(65536):
                if link["silent"]:
                    continue
                if (marker := self._cut_at) and marker in chunk:
                    chunk, link["silent"], self._cut_at = chunk[: chunk.index(marker)], True, None
                sink.sendall(chunk)
        if not link["silent"]:
            self._hang_up(link)

    def _hang_up(self, link):
        for end in link["ends"]:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def go_silent(self):
        """The open connections take bytes and pass nothing on, not even a hang-up. New ones work."""
        for link in list(self._links):
            link["silent"] = True

    def go_silent_at(self, marker):
        """The same for the next connection to carry these bytes, from just before them."""
        self._cut_at = marker
        wait_until(lambda: self._cut_at is None, f"{marker} to pass the proxy")

    def switch(self, target):
        """Ends the open connections too."""
        self.target = target
        for link in list(self._links):
            self._hang_up(link)

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self.switch(0)
        for link in self._links:
            for end in link["ends"]:
                end.close()


class Server:
    def __init__(self, template, folder, logs, follows=None):
        """A copy of the stopped cluster `template`; a standby of the port `follows`, if given."""
        subprocess.run(["cp", "-a", template, folder], check=True)
        self.port = free_port()
        self.url = url_of(self.port)
        settings = {"listen_addresses": "127.0.0.1", "port": self.port, "unix_socket_directories": ""}
        settings |= {"fsync": "off", "shared_buffers": "32MB", "wal_retrieve_retry_interval": 100}
        if follows:
            (folder / "standby.signal").touch()
            settings["primary_conninfo"] = f"host=127.0.0.1 port={follows} user=tickstone"
        version = (folder / "PG_VERSION").read_text().strip()
        program = shutil.which("postgres", path=f"/usr/lib/postgresql/{version}/bin") or "postgres"
        command = [program, "-D", folder, *(f"--{name}={value}" for name, value in settings.items())]
        self._program = Program(command, logs / f"{folder.name}.log", cwd=folder, **_user_for(folder))
        wait_until(lambda: self.sql("SELECT 1"), "PostgreSQL", ignoring=psycopg2.OperationalError)

    def sql(self, statement, parameters=None):
        with contextlib.closing(psycopg2.connect(self.url)) as connection:
            connection.autocommit = True
            cursor = connection.cursor()
            cursor.execute(statement, parameters)
            return cursor.fetchall() if cursor.description else None

    def crash(self):
        if self._program.process.poll() is None:
            self._program.stop(signal.SIGQUIT)


class Deployment:
    """`url` leads through `proxy` to `primary`, which `standby` follows asynchronously."""

    def __init__(self, template, logs, cleanup):
        self._logs, self._cleanup = logs, cleanup
        # Not under pytest's folder, which only its own user may enter.
        self._folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="tickstone-postgres-")))
        self._folder.chmod(0o755)
        self.primary = Server(template, self._folder / "primary", logs)
        cleanup.callback(self.primary.crash)
        self._replication = cleanup.enter_context(contextlib.closing(Proxy(self.primary.port)))
        self.standby = Server(template, self._folder / "standby", logs, follows=self._replication.port)
        cleanup.callback(self.standby.crash)
        self.proxy = cleanup.enter_context(contextlib.closing(Proxy(self.primary.port)))
        self.url = url_of(self.proxy.port)

    def catch_up(self):
        ((position,),) = self.primary.sql("SELECT pg_current_wal_lsn()::text")
        replayed = "SELECT pg_last_wal_replay_lsn() >= %s::pg_lsn"
        wait_until(lambda: self.standby.sql(replayed, [position])[0][0], "the standby to catch up")

    def stop_replicating(self):
        """What is committed before this survives a failover, and what is committed after it does not."""
        self.catch_up()
        self._replication.switch(0)

    def promote(self):
        assert self.standby.sql("SELECT pg_promote()") == [(True,)]

    def fail_over(self):
        self.primary.crash()
        self.promote()
        self.proxy.switch(self.standby.port)

    def start_pgbouncer(self):
        """In transaction mode, in front of `proxy`. Gives its URL."""
        port = free_port()
        (self._folder / "pgbouncer.ini").write_text(
            f"[databases]\ntickstone = host=127.0.0.1 port={self.proxy.port} user=tickstone\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\nserver_login_retry = 0.2\n"
        )
        command = [shutil.which("pgbouncer") or "/usr/sbin/pgbouncer", self._folder / "pgbouncer.ini"]
        program = Program(command, self._logs / "pgbouncer.log", **_user_for(self._folder / "primary"))
        self._cleanup.callback(program.stop)
        program.wait_for_output("process up")
        return url_of(port)
