"""Asking a person at a terminal for a password."""

from getpass import getpass

from tickstone.api import Api
from tickstone.errors import RefusedError


def ask_new_password() -> str:
    """Asks until the same password has been typed twice."""
    prompt = "New password: "
    while (password := getpass(prompt)) != getpass("The same again: "):
        prompt = "The two differ. New password: "
    return password


async def ask_password(name: str, url: str | None = None) -> str:
    """A password for `connect`. It is asked for twice if it would register the name.

    If it is an operator's one-time password, a new one is asked for, set and returned.
    """
    api, password = Api(url), getpass()
    try:
        entered = await api.log_in_fully(name, password)
    except RefusedError as refused:
        prompt = f"No account has that name and password. To register {name}, type the password again: "
        if refused.code != "bad_credentials" or getpass(prompt) != password:
            raise
        return password
    while entered.change_password_by:
        chosen = ask_new_password()
        try:
            await api.change_password(entered.token, password, chosen)
        except RefusedError as refused:
            if refused.code != "bad_password":
                raise
            print(refused.message)
        else:
            return chosen
    return password
