"""A checkout has the committed bytes even where Git is set to write CRLF, as it is on Windows."""

import shutil
import subprocess

from support import ROOT

# What the image is built from, and the fixtures.
SAMPLED = [
    ".dockerignore",
    "Makefile",
    "VERSION",
    "clients/web",
    "content",
    "deploy",
    "make",
    "proto",
    "services",
]
FIXTURES = ["tests/compatibility", "tests/fuzz/seeds"]


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def changed_by_checkout(tmp_path, names):
    """Adds the files to a new repository and checks them out again, both with core.autocrlf=true."""
    source, checkout = tmp_path / "source", tmp_path / "checkout"
    source.mkdir()
    for name in names:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    git = ["git", "-c", "core.autocrlf=true", "-c", "core.safecrlf=false", f"--git-dir={tmp_path / 'git'}"]
    for command in [["init"], ["add", "--force", "."], ["checkout-index", "--all", f"--prefix={checkout}/"]]:
        subprocess.run([*git, "--work-tree=.", *command], cwd=source, check=True, capture_output=True)
    after = files_in(checkout)
    return {str(name) for name, before in files_in(source).items() if after[name] != before}


def test_no_byte_changes(tmp_path):
    assert changed_by_checkout(tmp_path, [".gitattributes", *SAMPLED, *FIXTURES]) == set()


def test_without_the_attributes_the_build_would_break(tmp_path):
    assert changed_by_checkout(tmp_path, SAMPLED) >= {"VERSION", "deploy/setup.sh"}
