"""The check of a `roles` argument, which matches and training environments share."""

from collections.abc import Sequence


def role_pair(roles: Sequence[str]) -> tuple[str, str]:
    """One role for each side. A role that is left out becomes "", which means that it is drawn at random."""
    if isinstance(roles, str) or len(roles) > 2:
        raise ValueError(f"roles must be a pair such as ('melee', 'mage'), not {roles!r}")
    first, second, *_ = *roles, "", ""
    return first, second
