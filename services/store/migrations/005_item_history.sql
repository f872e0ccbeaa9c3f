-- Item history: each change of an item's owner or place that a player could dispute.

-- A row is one line of one player's history, so a move between two players has two. It names players only by id,
-- and has no foreign key, since every commit would pay for the check.
CREATE TABLE item_moves (
    id bigint GENERATED ALWAYS AS IDENTITY,
    at timestamptz NOT NULL DEFAULT now(),
    tick bigint NOT NULL DEFAULT 0,
    quantity bigint NOT NULL CHECK (quantity > 0),
    -- Of the ground item or the grave, or the id of the duel.
    key bigint,
    account_id integer NOT NULL,
    other_id integer,
    world integer NOT NULL DEFAULT 0,
    x integer,
    z integer,
    item text NOT NULL,
    reason text NOT NULL,
    -- Each is world, player, other, ground, grave or escrow.
    moved_from text NOT NULL,
    moved_to text NOT NULL,
    -- With the item in the index, a search for one item reads no row of any other.
    PRIMARY KEY (account_id, id, item)
) WITH (autovacuum_vacuum_scale_factor = 0.02);
CREATE INDEX item_moves_by_age ON item_moves (at);

-- The player who dropped or lost it, or 0.
ALTER TABLE ground_items ADD source_account integer NOT NULL DEFAULT 0;

-- A tickstone.v1.ItemMove in JSON.
CREATE FUNCTION item_move_message(m item_moves) RETURNS json LANGUAGE sql STABLE
RETURN json_strip_nulls(json_build_object(
    'at', rfc3339(m.at), 'item', m.item, 'quantity', m.quantity, 'reason', m.reason,
    'other', (SELECT name FROM accounts WHERE id = m.other_id), 'source', m.moved_from, 'destination', m.moved_to,
    'world', m.world, 'tick', m.tick, 'key', m.key::text,
    'position', CASE WHEN m.x IS NOT NULL THEN json_build_object('x', m.x, 'z', m.z) END));

-- A backup from before there were timelines has just been restored: its first one must not pass for this server's.
UPDATE timelines SET server = server || ' (backed up)'
WHERE number = 0 AND EXISTS (SELECT FROM audit_events WHERE action = 'OPERATOR_RESTORE');
