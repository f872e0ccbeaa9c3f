"""Recording what one version of Tickstone does, and holding later ones to it. See docs/compatibility.md."""

from support import ROOT

SETS = ROOT / "tests/compatibility"


def recorded_sets():
    """Their folders, oldest first."""
    return sorted(SETS.iterdir(), key=lambda folder: [int(part) for part in folder.name.split(".")])
