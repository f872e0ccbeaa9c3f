"""A stack with as much content and history as one that has been in use for a while."""

from support.waiting import wait_until


def many_items(count, name="Sword"):
    """A content folder, as for write_content()."""
    sword = {"type": "weapon", "weaponType": "sword", "bonuses": {"attack": 7, "strength": 6}}
    return {"items.json": [{"id": f"sword_{n}", "name": f"{name} {n}"} | sword for n in range(count)]}


def many_duels(stack, count):
    """Waits for a house duel, and copies it and its replay. Gives the ids of the copies."""
    duel = wait_until(lambda: stack.sql("SELECT min(duel) FROM replays")[0][0], "a house duel")
    ids = range(3_000_000_000, 3_000_000_000 + count)
    for table, key in [("duels", "id"), ("replays", "duel")]:
        listed = stack.sql(
            """SELECT column_name FROM information_schema.columns
            WHERE table_name = %s AND column_name <> %s AND is_identity = 'NO' AND is_generated = 'NEVER'""",
            [table, key],
        )
        columns = ", ".join(name for (name,) in listed)
        stack.sql(
            f"""INSERT INTO {table} ({key}, {columns})
            SELECT copy, {columns} FROM {table}, generate_series(%s, %s) AS copy WHERE {key} = %s""",
            [ids[0], ids[-1], duel],
        )
    stack.sql(
        """INSERT INTO ratings (kind, name, rating, deviation, volatility, wins, losses, draws, model)
        SELECT kind, 'rated' || n, 1500 + n, 60, 0.06, n, n, 1, 'model'
        FROM generate_series(1, %s) AS n, unnest(ARRAY['agent', 'model']) AS kind""",
        [count],
    )
    return ids
