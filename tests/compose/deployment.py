"""A compose project of this test's own, published on loopback."""

import json
import os
import shutil
import subprocess

from support import ROOT, HttpPlayer, SocketPlayer, free_port, request, unique_name, wait_until
from support.web import NO_ANSWER

PROFILES = ["--profile", "world-2", "--profile", "metrics", "--profile", "backups"]


def run(*command, env=None, check=True, **streams):
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    done = subprocess.run(command, cwd=ROOT, env=env, text=True, timeout=1200, check=False, **streams)
    assert done.returncode == 0 or not check, (
        f"{command}:\n{(done.stdout or '')[-4000:]}{done.stderr[-4000:]}"
    )
    return done


def compose_command():
    has_plugin = run("docker", "compose", "version", check=False).returncode == 0
    return ["docker", "compose"] if has_plugin or not shutil.which("docker-compose") else ["docker-compose"]


def base_images():
    """Stand-ins made from Debian's packages, unless TICKSTONE_TEST_IMAGES is "official"."""
    if os.environ.get("TICKSTONE_TEST_IMAGES") == "official":
        return {}
    return dict(line.split("=") for line in run("deploy/base-images/make.sh").stdout.splitlines())


class Deployment:
    def __init__(self):
        self.project = unique_name("tstest")
        self.port = free_port(2)
        self.url = f"http://127.0.0.1:{self.port}"
        self.prometheus_url = f"http://127.0.0.1:{self.port + 1}"
        self.env = (
            os.environ
            | base_images()
            | {
                "TICKSTONE_IMAGE": "tickstone:test",
                "TICKSTONE_PUBLISH": f"127.0.0.1:{self.port}",
                "TICKSTONE_PROMETHEUS_PORT": str(self.port + 1),
                "COMPOSE_HTTP_TIMEOUT": "300",
            }
        )
        self._command = [
            *compose_command(),
            "--env-file",
            "deploy/settings.env",
            "--project-name",
            self.project,
        ]
        self.operator_token = None

    def compose(self, *arguments, **options):
        return run(*self._command, *arguments, env=self.env, **options)

    def up(self, *arguments):
        self.compose("up", "--detach", *arguments)
        wait_until(lambda: request("GET", self.url + "/readyz").status == 200, "the edge", 180, NO_ANSWER)
        self.operator_token = self.cli("secrets", "token").strip()

    def scale(self, count, service="gateway"):
        self.compose("up", "--detach", "--no-recreate", "--no-deps", "--scale", f"{service}={count}", service)

    def restore(self, file, **options):
        with file.open("rb") as backup:
            return self.compose("run", "--rm", "-T", "restore", "-", stdin=backup, **options)

    def remove(self):
        self.compose(*PROFILES, "down", "--volumes", "--remove-orphans", "--timeout", "2")

    def containers(self, service=None):
        """The running ones, as `docker inspect` describes them."""
        labels = [f"project={self.project}", *([f"service={service}"] if service else [])]
        ids = run(
            "docker", "ps", "--quiet", *(f"--filter=label=com.docker.compose.{label}" for label in labels)
        )
        return json.loads(run("docker", "inspect", *ids.stdout.split()).stdout) if ids.stdout else []

    def cli(self, *arguments, service="world"):
        return run("docker", "exec", self.containers(service)[0]["Id"], "tickstone", *arguments).stdout

    def admin(self, action, /, **fields):
        return request("POST", f"{self.url}/v1/admin/{action}", fields, token=self.operator_token).ok()

    def get(self, path):
        return request("GET", self.url + path, token=self.operator_token).ok()

    def instances(self, role):
        return sorted(
            each["instance"] for each in self.get("/v1/admin/services")["services"] if each["name"] == role
        )

    def players_by_gateway(self):
        return [
            self.get(f"/v1/admin/inspect?service=gateway&instance={name}")["webSockets"]["players"]
            for name in self.instances("gateway")
        ]

    def account(self):
        name = unique_name()
        return name, self.admin("accounts", names=[name])["tokens"][0]

    def socket(self, **options):
        return SocketPlayer(self.url, *self.account(), **options)

    def player(self):
        return HttpPlayer(self.url, *self.account())
