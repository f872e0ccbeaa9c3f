"""Today's programs on a data folder that release 0.1.0 made. `make test-upgrade` builds that release."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import test_compatibility as checks
from support import ROOT, Program, Stack, wait_until

RELEASE = ROOT / "build/releases/0.1.0"
SETTINGS = {"house_agents": 0, "house_duels": 0, "lease_ms": 500}
PLAYING = ["world", "tick", "duel", "gateway"]

# What the recorded dumps are held to holds here too: items, levels, bans, passwords, tokens, duels and ratings.
stored = checks.stored
test_the_database_is_migrated_and_balances = checks.test_the_database_is_migrated_and_balances
test_an_unfinished_death_and_duel_give_their_items_back = (
    checks.test_an_unfinished_death_and_duel_give_their_items_back
)
test_players_log_in_to_all_that_they_had = checks.test_players_log_in_to_all_that_they_had
test_accounts_keep_their_standing_and_their_tokens = checks.test_accounts_keep_their_standing_and_their_tokens
test_history_is_whole = checks.test_history_is_whole
test_the_replay_verifies = checks.test_the_replay_verifies


@pytest.fixture(autouse=True)
def _no_crashes():
    yield
    Program.assert_none_crashed()


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The release's data folder, and what its players saw. Tests open copies."""
    assert (RELEASE / "built").exists(), "release 0.1.0 is not built: run `make test-upgrade`"
    folder = tmp_path_factory.mktemp("release")
    env = os.environ | {"PYTHONPATH": str(RELEASE / "tests/system"), "TICKSTONE_TEST_BIN": "build/bin"}
    subprocess.run(
        [sys.executable, Path(__file__).with_name("fill_data_folder.py"), folder], env=env, check=True
    )
    assert "started version 0.1.0" in (folder / "up.log").read_text()
    yield folder
    shutil.rmtree(folder / "data")


def copy_of(recorded, folder, **options):
    subprocess.run(["cp", "-a", recorded / "data", folder], check=True)
    return Stack(folder, tick_ms=20, env=SETTINGS, **options)


@pytest.fixture(scope="module")
def stack(recorded, tmp_path_factory):
    upgraded = copy_of(recorded, tmp_path_factory.mktemp("upgraded")).start()
    yield upgraded
    upgraded.stop()
    shutil.rmtree(upgraded.data_dir)


def test_the_operators_token_and_the_published_content_are_in_force(stack, stored):
    assert stack.operator_token == stored["operatorToken"]
    assert "old_helm" in {item["id"] for item in stack.get("/v1/content")["items"]}


def test_the_migrations_keep_every_cell_of_every_table(recorded, tmp_path):
    def cells():
        return {
            table: {row for (row,) in host.sql(f"SELECT ROW({columns})::text FROM {table}")}
            for table, columns in tables
        }

    host = copy_of(recorded, tmp_path, without=["store", *PLAYING]).start()
    try:
        assert host.sql("SELECT max(version) FROM schema_migrations") == [(2,)]
        tables = host.sql(
            "SELECT table_name, string_agg(quote_ident(column_name), ',') FROM information_schema.columns"
            " WHERE table_name IN (SELECT tablename FROM pg_tables WHERE schemaname = 'public') GROUP BY 1"
        )
        before = cells()
        host.spawn("store").wait_for_output("is up, with schema version")
        after = cells()
    finally:
        host.stop()
    # A clean stop has handed the stakes back.
    assert {table for table, rows in before.items() if not rows} <= {"escrows", "receipts"}
    assert {table: rows - after[table] for table, rows in before.items() if rows - after[table]} == {}


def test_a_backup_from_before_the_upgrade_restores_on_a_new_timeline(recorded, stored, tmp_path):
    copy_of(recorded, tmp_path).cli("backup", tmp_path / "old.backup")
    shutil.rmtree(tmp_path / "data")
    restored = Stack(tmp_path, tick_ms=20, env=SETTINGS)
    restored.cli("restore", tmp_path / "old.backup")
    try:
        restored.start().cli("audit")
        assert restored.inspect("store")["database"]["timeline"] == 1
        wait_until(
            lambda: restored.http("GET", "/v1/me", token=stored["token"]).status == 200, "an old token"
        )
    finally:
        restored.stop()
