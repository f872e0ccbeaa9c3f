-- Accounts, worlds, items, duels and content. A released migration never changes: add the next number.

CREATE SEQUENCE standing_versions;

CREATE TABLE accounts (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL,
    password_hash text,
    house boolean NOT NULL DEFAULT false,
    -- It starts from the clock, so that after a restore an old token cannot open a new account of the same id.
    token_generation bigint NOT NULL DEFAULT floor(extract(epoch FROM now())),
    banned boolean NOT NULL DEFAULT false,
    muted boolean NOT NULL DEFAULT false,
    standing_version bigint,
    login_attempts integer NOT NULL DEFAULT 0,
    login_attempts_since timestamptz NOT NULL DEFAULT now(),
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX accounts_by_name ON accounts (lower(name COLLATE "C"));
CREATE INDEX accounts_by_standing ON accounts (standing_version) WHERE standing_version IS NOT NULL;

CREATE FUNCTION account_named(wanted text) RETURNS integer LANGUAGE sql STABLE
RETURN (SELECT id FROM accounts WHERE lower(name COLLATE "C") = lower(wanted COLLATE "C"));

-- The lock makes versions appear in order, so a world that has seen one has seen all before it.
CREATE FUNCTION number_standing() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(7380, 4);
    NEW.standing_version := nextval('standing_versions');
    RETURN NEW;
END $$;
CREATE TRIGGER number_standing BEFORE UPDATE OF token_generation, banned, muted ON accounts
FOR EACH ROW EXECUTE FUNCTION number_standing();

CREATE TABLE worlds (
    id integer PRIMARY KEY,
    epoch bigint NOT NULL DEFAULT 0,
    -- The last committed tick.
    tick bigint NOT NULL DEFAULT 0,
    state text NOT NULL DEFAULT 'closed' CHECK (state IN ('closed', 'open', 'fenced')),
    incarnation bigint NOT NULL DEFAULT 0,
    lease_ms bigint NOT NULL DEFAULT 0,
    address text NOT NULL DEFAULT '',
    next_key bigint NOT NULL DEFAULT 1,
    players integer NOT NULL DEFAULT 0,
    committed_at timestamptz
);

-- One row holds all that changes in a fight. Pages are kept half empty, so that a whole page can be
-- rewritten in place without touching an index.
CREATE TABLE characters (
    account_id integer PRIMARY KEY REFERENCES accounts,
    name text NOT NULL,
    -- The last world. It holds the character while `epoch` is set.
    world integer NOT NULL,
    epoch bigint,
    -- Unset until the first save.
    saved_tick bigint,
    x integer NOT NULL DEFAULT 0,
    z integer NOT NULL DEFAULT 0,
    hp integer NOT NULL DEFAULT 0,
    prayer bigint NOT NULL DEFAULT 0,
    style integer NOT NULL DEFAULT 0,
    autocast text NOT NULL DEFAULT '',
    defensive_autocast boolean NOT NULL DEFAULT false,
    running boolean NOT NULL DEFAULT false,
    auto_retaliate boolean NOT NULL DEFAULT false,
    xp_hundredths bigint[] NOT NULL DEFAULT '{}',
    -- By slot, with NULL for an empty one.
    inventory_items text[] NOT NULL DEFAULT '{}',
    inventory_quantities integer[] NOT NULL DEFAULT '{}',
    equipment_items text[] NOT NULL DEFAULT '{}',
    equipment_quantities integer[] NOT NULL DEFAULT '{}'
) WITH (fillfactor = 40);
CREATE INDEX characters_held ON characters (world) WHERE epoch IS NOT NULL;

CREATE TABLE stashes (
    account_id integer REFERENCES characters,
    kind text CHECK (kind IN ('bank', 'claims')),
    items text[] NOT NULL,
    quantities integer[] NOT NULL,
    PRIMARY KEY (account_id, kind)
) WITH (fillfactor = 70);

CREATE TABLE receipts (
    account_id integer PRIMARY KEY,
    packed bytea NOT NULL
) WITH (fillfactor = 40);

CREATE TABLE graves (
    world integer,
    key bigint,
    account_id integer NOT NULL,
    name text NOT NULL,
    x integer NOT NULL,
    z integer NOT NULL,
    message text NOT NULL,
    expires_tick bigint NOT NULL,
    items text[] NOT NULL,
    quantities integer[] NOT NULL,
    PRIMARY KEY (world, key)
);

CREATE TABLE ground_items (
    world integer,
    key bigint,
    item text NOT NULL,
    quantity integer NOT NULL CHECK (quantity > 0),
    x integer NOT NULL,
    z integer NOT NULL,
    owner_account integer NOT NULL,
    owner_name text NOT NULL,
    public_tick bigint NOT NULL,
    expires_tick bigint NOT NULL,
    PRIMARY KEY (world, key)
);

CREATE TABLE escrows (
    duel bigint,
    account_id integer REFERENCES characters,
    world integer NOT NULL,
    items text[] NOT NULL,
    quantities integer[] NOT NULL,
    PRIMARY KEY (duel, account_id)
);

CREATE TABLE death_locks (
    player_id integer PRIMARY KEY REFERENCES characters,
    gravestone_id text NOT NULL,
    position jsonb NOT NULL,
    zone_type text NOT NULL CHECK (zone_type IN ('safe_area', 'wilderness')),
    item_count integer GENERATED ALWAYS AS (jsonb_array_length(items)) STORED,
    -- Both are lists of {"itemId", "quantity"}. The lock holds `kept_items`, and only records `items`.
    items jsonb NOT NULL,
    kept_items jsonb NOT NULL,
    killed_by text NOT NULL,
    recovered boolean NOT NULL,
    created_at timestamptz NOT NULL
);

-- Each world counts apart, so that worlds never wait for one another.
CREATE TABLE ledger (
    world integer,
    item text,
    reason text,
    created bigint NOT NULL CHECK (created >= 0),
    destroyed bigint NOT NULL CHECK (destroyed >= 0),
    PRIMARY KEY (world, item, reason)
) WITH (fillfactor = 40);

CREATE TABLE audit_events (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    action text NOT NULL,
    player text NOT NULL DEFAULT '',
    world integer NOT NULL DEFAULT 0,
    tick bigint NOT NULL DEFAULT 0,
    success boolean NOT NULL DEFAULT true,
    details jsonb NOT NULL DEFAULT '{}'
);
CREATE INDEX audit_events_by_player ON audit_events (lower(player COLLATE "C"), id);
CREATE INDEX audit_events_by_action ON audit_events (action, id);

-- Worlds take ids a block at a time.
CREATE SEQUENCE duel_ids INCREMENT 256 MAXVALUE 4294967040;

CREATE TABLE duels (
    id bigint PRIMARY KEY,
    -- The order of finishing.
    number bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    world integer NOT NULL,
    finished_at timestamptz NOT NULL,
    first_account integer NOT NULL,
    second_account integer NOT NULL,
    winner text NOT NULL,
    reason text NOT NULL,
    -- A packed tickstone.v1.Duel.
    record bytea NOT NULL
);
CREATE INDEX duels_by_first ON duels (first_account, number);
CREATE INDEX duels_by_second ON duels (second_account, number);

-- Joined and unpacked, a replay's `packed` and its content's are a tickstone.v1.Replay. Both are zstd.
CREATE TABLE replay_contents (
    hash bytea PRIMARY KEY,
    packed bytea NOT NULL
);
CREATE TABLE replays (
    duel bigint PRIMARY KEY REFERENCES duels ON DELETE CASCADE,
    house_only boolean NOT NULL,
    stored_at timestamptz NOT NULL DEFAULT now(),
    content_hash bytea NOT NULL REFERENCES replay_contents,
    packed bytea NOT NULL
);
ALTER TABLE replay_contents ALTER packed SET STORAGE EXTERNAL;
ALTER TABLE replays ALTER packed SET STORAGE EXTERNAL;
CREATE INDEX replays_of_the_house ON replays (stored_at) WHERE house_only;

CREATE TABLE ratings (
    kind text CHECK (kind IN ('agent', 'model')),
    name text,
    rating double precision NOT NULL,
    deviation double precision NOT NULL,
    volatility double precision NOT NULL,
    wins integer NOT NULL,
    losses integer NOT NULL,
    draws integer NOT NULL,
    -- The model that an agent last fought with.
    model text NOT NULL,
    rated_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (kind, name)
);

CREATE INDEX ratings_by_rank ON ratings (kind, (rating - 2 * deviation) DESC, name);

CREATE TABLE content_versions (
    version integer PRIMARY KEY,
    hash text NOT NULL,
    note text NOT NULL,
    published_at timestamptz NOT NULL DEFAULT now(),
    packed bytea NOT NULL
);

CREATE FUNCTION rfc3339(moment timestamptz) RETURNS text LANGUAGE sql STABLE
RETURN to_char(moment AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"');

-- A list of tickstone.v1.Stack in JSON, from a pair of arrays or from a death lock's list; and that list.
CREATE FUNCTION stacks(items text[], quantities integer[]) RETURNS jsonb LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(jsonb_agg(jsonb_build_object('item', item, 'quantity', quantity) ORDER BY place), '[]')
        FROM unnest(items, quantities) WITH ORDINALITY s (item, quantity, place) WHERE item IS NOT NULL);
CREATE FUNCTION stacks(list jsonb) RETURNS jsonb LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(jsonb_agg(jsonb_build_object('item', e -> 'itemId', 'quantity', e -> 'quantity')
                                  ORDER BY place), '[]')
        FROM jsonb_array_elements(list) WITH ORDINALITY s (e, place));
CREATE FUNCTION death_items(items text[], quantities integer[]) RETURNS jsonb LANGUAGE sql IMMUTABLE
RETURN (SELECT coalesce(jsonb_agg(jsonb_build_object('itemId', item, 'quantity', quantity) ORDER BY place), '[]')
        FROM unnest(items, quantities) WITH ORDINALITY s (item, quantity, place));

-- A tickstone.v1.DeathLock in JSON.
CREATE FUNCTION death_lock_message(l death_locks) RETURNS jsonb LANGUAGE sql STABLE
RETURN jsonb_build_object(
    'player', (SELECT name FROM accounts WHERE id = l.player_id), 'gravestoneId', l.gravestone_id,
    'position', l.position - 'y', 'zoneType', l.zone_type, 'items', stacks(l.items),
    'keptItems', stacks(l.kept_items), 'killedBy', l.killed_by, 'recovered', l.recovered,
    'createdAt', rfc3339(l.created_at));
