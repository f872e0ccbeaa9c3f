"""Fixtures of the system tests, which run the real programs. A crash or sanitizer report in any of them fails
the test that was running. `make system` builds and runs them."""

import contextlib
import shutil
import subprocess

import pytest
from support import DATA, Program, Stack


def pytest_collection_modifyitems(config, items):
    """Marks the tests that use a browser. Those that use `data` are left out without TICKSTONE_TEST_DATA."""
    for item in items:
        if "new_visitor" in item.fixturenames:
            item.add_marker("browser")
    # The files with a browser take longest. Started last, they would leave the other workers idle.
    items.sort(key=lambda item: not item.path.name.startswith("test_web"))
    if DATA is None:
        config.hook.pytest_deselected(items=[item for item in items if "data" in item.fixturenames])
        items[:] = [item for item in items if "data" not in item.fixturenames]


@pytest.fixture(scope="session")
def data():
    """The folder of outside test data."""
    return DATA


@pytest.fixture(autouse=True)
def _no_crashes():
    yield
    Program.assert_none_crashed()


@pytest.fixture(scope="session")
def template_cluster(tmp_path_factory):
    """An empty PostgreSQL cluster. Copying it is much quicker than making another."""
    stack = Stack(tmp_path_factory.mktemp("template"), without=["store", "world", "tick", "duel", "gateway"])
    stack.start().stop()
    yield stack.data_dir / "postgres"
    shutil.rmtree(stack.data_dir)


@contextlib.contextmanager
def _stacks(tmp_path_factory, template_cluster):
    def finish(stack):
        try:
            stack.stop()
        finally:
            shutil.rmtree(stack.data_dir / "postgres", ignore_errors=True)

    def make(*, start=True, **options):
        stack = Stack(tmp_path_factory.mktemp("stack"), **options)
        stack.data_dir.mkdir()
        subprocess.run(["cp", "-a", template_cluster, stack.data_dir], check=True)
        cleanup.callback(finish, stack)
        return stack.start() if start else stack

    with contextlib.ExitStack() as cleanup:
        cleanup.callback(Program.assert_none_crashed)
        yield make


@pytest.fixture
def new_stack(tmp_path_factory, template_cluster):
    """new_stack(gateways=2, content={...}, env={...}) starts a stack for this test alone. See Stack."""
    with _stacks(tmp_path_factory, template_cluster) as make:
        yield make


@pytest.fixture(scope="module")
def new_module_stack(tmp_path_factory, template_cluster):
    """The same for a fixture that one file's tests share."""
    with _stacks(tmp_path_factory, template_cluster) as make:
        yield make


@pytest.fixture(scope="module")
def _shared_stack(new_module_stack):
    return new_module_stack(gateways=2)


@pytest.fixture
def stack(_shared_stack):
    """Two gateways and the shipped content, shared by one file's tests: use fresh names and break nothing."""
    yield _shared_stack
    _shared_stack.close_sockets()


@pytest.fixture
def new_service(tmp_path):
    """new_service("tick", "--world", 2, env={...}) starts one service. One test's services share a bus."""
    with contextlib.ExitStack() as cleanup:

        def make(role, *arguments, env=None):
            program = Program.service(role, tmp_path / "data", *arguments, env=env)
            cleanup.callback(program.stop)
            return program

        yield make
