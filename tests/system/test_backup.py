"""`tickstone backup` and `restore`, on real stacks. tests/compose restores into compose."""

import base64
import hashlib
import json
import os
import random
import resource
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from models import png
from support import BIN, HttpPlayer, Program, cli, quantity_of, wait_until
from support.stack import write_content

PLAYERS = 300
ICON = png(0, 255, 0)
OPTIONS = {"tick_ms": 200, "env": {"lease_ms": 1000, "house_agents": 0}}
ONLY_POSTGRES = ["store", "world", "tick", "duel", "gateway"]
DIGEST_BYTES = 32


def contents_of(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def events(stack, action):
    return stack.get(f"/v1/admin/audit-events?action={action}")["events"]


def with_checksum(data):
    return data + hashlib.sha256(data).digest()


@pytest.fixture(scope="module")
def source(new_module_stack, tmp_path_factory):
    """A stack that goes on running, and a backup of it from under a crowd."""
    stack = new_module_stack(**OPTIONS)
    digest = hashlib.sha256(ICON).hexdigest()
    stack.admin("assets", hash=digest, size=len(ICON), data=base64.b64encode(ICON).decode())
    stack.admin("content", overCurrent=True, files=[{"path": "models/icons/a.png", "hash": digest}])
    ada = stack.player("Ada")
    stack.admin("give", name="Ada", item="lobster", quantity=3)
    file = tmp_path_factory.mktemp("backups") / "world.backup"
    command = [BIN / "tickstone", "load", f"--players={PLAYERS}", "--seconds=900", "--compact", "--json"]
    load = Program(command, stack.folder / "load.log", {"data_dir": stack.data_dir})
    try:
        load.wait_for_output(f"{PLAYERS} players are in")
        wait_until(
            lambda: stack.sql("SELECT 1 FROM ledger WHERE destroyed > 0"), "the crowd to use things up"
        )
        stack.cli("backup", file)
    finally:
        assert load.stop() == 0, load.output
    assert json.loads(load.output.splitlines()[-1])["reconnects"] == 0
    later = stack.player("Later")
    stack.admin("give", name="Ada", item="lobster", quantity=1)
    return SimpleNamespace(stack=stack, file=file, ada=ada, later=later)


@pytest.fixture
def empty_stack(new_stack):
    stack = new_stack(start=False, **OPTIONS)
    shutil.rmtree(stack.data_dir)
    return stack


def assert_is_the_backup(stack, source):
    stack.cli("audit")
    assert stack.operator_token == source.stack.operator_token
    assert quantity_of(HttpPlayer(stack.url, "Ada", source.ada.token).me["inventory"], "lobster") == 3
    assert stack.http("GET", "/v1/assets/icons/a.png").body == ICON
    assert [move["quantity"] for move in stack.get("/v1/admin/items?name=Ada")["moves"]] == [3]
    assert stack.sql("SELECT count(*) FROM characters WHERE saved_tick IS NOT NULL")[0][0] > PLAYERS
    assert stack.inspect("store")["database"]["timeline"] == 1
    stack.account("Newer")
    assert stack.http("GET", "/v1/me", token=source.later.token).status == 401
    (made,) = (
        each for each in events(source.stack, "OPERATOR_BACKUP") if source.file.name in each["details"]
    )
    (restored,) = events(stack, "OPERATOR_RESTORE")
    checksums = {json.loads(each["details"])["checksum"] for each in (made, restored)}
    assert checksums == {source.file.read_bytes()[-DIGEST_BYTES:].hex()}


def test_a_backup_from_under_a_crowd_restores_into_an_empty_folder(source, empty_stack):
    assert source.file.stat().st_mode & 0o077 == 0
    left_by_a_killed_restore = ["up.lock", "restoring/0/postgres/PG_VERSION", "secrets/token-key.restored"]
    write_content(empty_stack.data_dir, dict.fromkeys(left_by_a_killed_restore, ""))
    assert "its ledger is exact" in empty_stack.cli("restore", source.file).stderr
    assert sorted(os.listdir(empty_stack.data_dir)) == ["postgres", "secrets", "up.lock"]
    assert {file.stat().st_mode & 0o077 for file in empty_stack.data_dir.glob("secrets/*")} == {0}

    before = contents_of(empty_stack.data_dir / "secrets"), sorted(os.listdir(empty_stack.data_dir))
    assert "is not empty" in empty_stack.cli("restore", source.file, status=1).stderr
    assert before == (contents_of(empty_stack.data_dir / "secrets"), sorted(os.listdir(empty_stack.data_dir)))

    # With the stack down, the backup starts the database for itself.
    again = empty_stack.folder / "again.backup"
    empty_stack.cli("backup", again)
    assert again.stat().st_size == pytest.approx(source.file.stat().st_size, rel=0.1)
    assert_is_the_backup(empty_stack.start(), source)


def test_a_backup_restores_through_a_pipe_into_a_database_of_the_same_identity(source, new_stack):
    """The tests' clusters are copies of one, so only the restore itself can say that a timeline must begin."""
    host = new_stack(without=ONLY_POSTGRES)
    options = OPTIONS | {"env": OPTIONS["env"] | {"database_url": host.database_url}}
    stack = new_stack(start=False, **options)
    env = {"database_url": host.database_url}
    assert "holds a world of its own" in stack.cli("restore", source.file, env=env, status=1).stderr
    shutil.rmtree(stack.data_dir / "postgres")
    stack.cli("secrets", "init")
    first_token, before = stack.operator_token, contents_of(stack.data_dir)

    host.sql("CREATE TABLE recipes (name text)")
    assert "public.recipes" in stack.cli("restore", source.file, env=env, status=1).stderr
    host.sql("DROP TABLE recipes")
    broken = stack.folder / "broken.backup"
    broken.write_bytes(with_checksum(source.file.read_bytes()[:-40000]))
    assert "pg_restore exited" in stack.cli("restore", broken, env=env, status=1).stderr
    assert host.sql("SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []
    assert contents_of(stack.data_dir) == before

    # pg_restore names each table's schema, so only the steps after it fail.
    host.sql("ALTER DATABASE tickstone SET search_path = nowhere")
    assert "drop it, and restore again" in stack.cli("restore", source.file, env=env, status=1).stderr
    assert contents_of(stack.data_dir) == before
    host.sql("ALTER DATABASE tickstone RESET search_path; DROP SCHEMA public CASCADE; CREATE SCHEMA public")

    (stack.data_dir / "secrets/token-key.replaced").write_text("of an earlier restore")
    with subprocess.Popen(["cat", source.file], stdout=subprocess.PIPE) as pipe:
        stack.cli("restore", "-", env=env, stdin=pipe.stdout)
    assert (stack.data_dir / "secrets/operator-token.replaced").read_text().strip() == first_token
    assert [(stack.data_dir / f"secrets/token-key.replaced{end}").read_bytes() for end in ("", "-2")] == [
        b"of an earlier restore",
        before[stack.data_dir / "secrets/token-key"],
    ]
    assert_is_the_backup(stack.start(), source)
    assert host.sql("SELECT server FROM timelines WHERE number = 1") == source.stack.sql(
        "SELECT server FROM timelines"
    )
    assert "TICKSTONE_DATABASE_URL" in stack.cli("backup", stack.folder / "x", status=1).stderr
    assert "stop it first" in stack.cli("restore", source.file, env=env, status=1).stderr
    stack.stop()


def test_a_cut_off_or_damaged_file_is_refused_and_nothing_changes(source, tmp_path):
    whole = source.file.read_bytes()
    rolls = random.Random(1)
    places = [0, 17, 30, len(whole) - DIGEST_BYTES - 1, len(whole) - 1, *rolls.sample(range(len(whole)), 5)]
    cases = [whole[:size] for size in [*places, 5, len(whole) - DIGEST_BYTES]] + [whole + b"\n"]
    cases += [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for case in cases:
        (tmp_path / "file").write_bytes(case)
        said = cli("restore", tmp_path / "file", "--data-dir", tmp_path / "data", status=1).stderr
        assert "damaged" in said or "is empty" in said
        assert os.listdir(tmp_path) == ["file"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"release": "99.0.0"}, "made by release 99.0.0"),
        ({"secrets": {}}, "lacks the secret"),
        ({"secrets": {"token-key": "00", "../outside": "00"}}, "wrong name"),
        ({"at": 5}, "incomplete"),
        ({}, "pg_restore exited"),
    ],
)
def test_a_file_with_a_right_checksum_and_wrong_contents_leaves_nothing(source, tmp_path, change, message):
    first, header, dump = source.file.read_bytes().split(b"\n", 2)
    lines = [first, json.dumps(json.loads(header) | change).encode(), dump[:-40000]]
    (tmp_path / "file").write_bytes(with_checksum(b"\n".join(lines)))
    assert message in cli("restore", tmp_path / "file", "--data-dir", tmp_path / "data", status=1).stderr
    assert os.listdir(tmp_path) == ["file"]


def test_a_running_stack_or_a_folder_with_other_files_is_refused(source, tmp_path):
    assert "is not empty" in source.stack.cli("restore", source.file, status=1).stderr
    assert source.ada.me["name"] == "Ada"
    (tmp_path / "notes.txt").write_text("mine")
    assert "it holds notes.txt" in cli("restore", source.file, "--data-dir", tmp_path, status=1).stderr
    assert os.listdir(tmp_path) == ["notes.txt"]
    assert "no database" in cli("backup", tmp_path / "x", "--data-dir", tmp_path, status=1).stderr
    assert os.listdir(tmp_path) == ["notes.txt"]


def test_a_backup_that_runs_out_of_room_keeps_the_earlier_ones(source, tmp_path):
    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10000, 10000))

    earlier = tmp_path / "tickstone-2020-01-01T000000Z.backup"
    earlier.write_text("earlier")
    for target in ([earlier], [tmp_path, "--keep", 1]):
        said = source.stack.cli("backup", *target, status=1, preexec_fn=leave_little_room).stderr
        assert "cannot write the backup" in said
        assert contents_of(tmp_path) == {earlier: b"earlier"}
    assert not events(source.stack, "OPERATOR_BACKUP")[0]["success"]


def test_a_schedule_keeps_the_newest_and_touches_no_other_file(source, tmp_path):
    old = [f"tickstone-2020-01-0{day}T000000Z.backup" for day in (1, 2, 3)]
    others = ["before-the-upgrade.backup", old[0] + ".gpg"]
    for name in [*old, *others, old[0] + ".partial-AbCdEf"]:
        (tmp_path / name).write_text("x")
        os.utime(tmp_path / name, (0, 0))
    command = [BIN / "tickstone", "backup", tmp_path, "--keep=2", "--every-minutes=60"]
    schedule = Program(command, source.stack.folder / "schedule.log", {"data_dir": source.stack.data_dir})
    try:
        schedule.wait_for_output("Backed up")
        wait_until(lambda: len(os.listdir(tmp_path)) == 4, "the old ones to go")
    finally:
        schedule.stop()
    (made,) = set(os.listdir(tmp_path)) - {old[2], *others}
    data = (tmp_path / made).read_bytes()
    assert data == with_checksum(data[:-DIGEST_BYTES])
    assert schedule.output.count("Backed up") == 1
    assert "need a folder" in source.stack.cli("backup", tmp_path / made, "--keep=2", status=2).stderr


def test_a_file_that_the_shell_made_for_the_output_becomes_private(source, tmp_path):
    command = f"umask 022; '{BIN}/tickstone' backup - --data-dir '{source.stack.data_dir}' > shell.backup"
    subprocess.run(command, shell=True, check=True, cwd=tmp_path)
    assert (tmp_path / "shell.backup").stat().st_mode & 0o777 == 0o600


def test_no_password_is_in_the_arguments_of_pg_dump(source, tmp_path):
    spy = tmp_path / "pg_dump"
    spy.write_text(
        f'#!/bin/sh\necho "$@" >{tmp_path}/arguments\necho "$PGPASSWORD" | cat - "$PGSERVICEFILE" >{tmp_path}/secrets\n'
        'exec pg_dump --table=worlds "$@"\n'
    )
    spy.chmod(0o755)

    def back_up(query, status=0):
        env = {"database_url": f"{source.stack.database_url}&{query}"}
        return source.stack.cli(
            "backup", tmp_path / "file", "--postgres-bin", tmp_path, env=env, status=status
        )

    back_up("password=first&sslpassword=sec%20ond")
    assert "password=" not in (tmp_path / "arguments").read_text()
    assert (tmp_path / "secrets").read_text() == "first\n[tickstone]\nsslpassword=sec ond\n"
    for unfit in ("a%0Ab", "a%20"):
        assert "an sslpassword cannot" in back_up(f"sslpassword={unfit}", status=1).stderr


def test_the_dump_can_be_read_with_postgresqls_own_tools(source):
    listing = subprocess.run(
        f"'{BIN}/tickstone' backup - --data-dir '{source.stack.data_dir}' | tail -n +3 | pg_restore --list",
        shell=True,
        check=True,
        capture_output=True,
        text=True,
    )
    assert "TABLE DATA public asset_pieces" in listing.stdout
