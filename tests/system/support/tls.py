"""TLS in front of a gateway, as the edge gives it."""

import asyncio
import contextlib
import ssl
import subprocess
import threading


def certificate(folder, name):
    """A self-signed one with its key, for a name such as "IP:127.0.0.1" or "DNS:localhost"."""
    path = folder / f"{name.replace(':', '-')}.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout - -out -"
    names = ["-subj", f"/CN={path.stem}", "-addext", f"subjectAltName={name}"]
    path.write_bytes(subprocess.run([*request.split(), *names], check=True, capture_output=True).stdout)
    return path


class TlsFront:
    """`hear` is called with what clients send. `handshakes` counts those that have begun."""

    def __init__(self, gateway_port, pem):
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(pem)
        self.context.sni_callback = self._count
        self.handshakes = 0
        self.hear = lambda _: None
        self._gateway_port = gateway_port
        self._listening = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve()))

    def __enter__(self):
        self._thread.start()
        self._listening.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
        self._thread.join()

    def _count(self, *_):
        self.handshakes += 1

    async def _serve(self):
        self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
        server = await asyncio.start_server(self._relay, "127.0.0.1", 0, ssl=self.context)
        self.port = server.sockets[0].getsockname()[1]
        self._listening.set()
        await self._stop.wait()
        server.close()

    async def _relay(self, from_client, to_client):
        async def copy(reader, writer, hear):
            with contextlib.closing(writer), contextlib.suppress(OSError):
                while data := await reader.read(65536):
                    hear(data)
                    writer.write(data)

        from_gateway, to_gateway = await asyncio.open_connection("127.0.0.1", self._gateway_port)
        await asyncio.gather(copy(from_client, to_gateway, self.hear), copy(from_gateway, to_client, len))
