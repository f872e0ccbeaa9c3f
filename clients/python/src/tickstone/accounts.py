"""Asking a person for a password."""

from getpass import getpass


def ask_new_password() -> str:
    """Asks at the terminal until the same password has been typed twice."""
    prompt = "New password: "
    while (password := getpass(prompt)) != getpass("The same again: "):
        prompt = "The two differ. New password: "
    return password
