-- Named operators, bans for a time and by address, one-time passwords, and erased accounts.

CREATE TABLE operator_tokens (
    name text PRIMARY KEY,
    -- BLAKE2b. A token is 256 random bits, so it needs no slow hash.
    hash bytea NOT NULL,
    read_only boolean NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX operator_tokens_by_name ON operator_tokens (lower(name COLLATE "C"));

-- Store sets this for each transaction that an operator asked for, so no statement has to name the operator.
CREATE FUNCTION acting_operator() RETURNS text LANGUAGE sql STABLE
RETURN coalesce(current_setting('tickstone.operator', true), '');

ALTER TABLE audit_events ADD operator text NOT NULL DEFAULT '';
ALTER TABLE audit_events ALTER operator SET DEFAULT acting_operator();
CREATE INDEX audit_events_by_operator ON audit_events (lower(operator COLLATE "C"), id) WHERE operator <> '';

-- Store lifts a ban or a mute when its time comes. NULL is for good.
ALTER TABLE accounts ADD banned_until timestamptz, ADD muted_until timestamptz;
CREATE INDEX accounts_by_ban_end ON accounts (banned_until) WHERE banned_until IS NOT NULL;
CREATE INDEX accounts_by_mute_end ON accounts (muted_until) WHERE muted_until IS NOT NULL;

CREATE TABLE address_bans (
    network cidr PRIMARY KEY,
    reason text NOT NULL DEFAULT '',
    until timestamptz
);

-- Where each account last played from, so that an operator can tell which address to ban.
CREATE TABLE account_addresses (
    account_id integer PRIMARY KEY,
    address text NOT NULL,
    seen_at timestamptz NOT NULL DEFAULT now()
);

-- Set while the password is one that an operator gave. It logs in once, and then serves only to choose another.
ALTER TABLE accounts ADD password_expires_at timestamptz, ADD password_spent boolean NOT NULL DEFAULT false;

-- An erased account keeps its row, so that its id is still known to duels and its tokens stay refused. It is
-- `erasing` from the request until no world holds anything of it; then its other rows and its name go.
ALTER TABLE accounts ADD erased_at timestamptz, ADD erasing boolean NOT NULL DEFAULT false;
CREATE INDEX accounts_being_erased ON accounts (id) WHERE erasing;

CREATE OR REPLACE FUNCTION account_named(wanted text) RETURNS integer LANGUAGE sql STABLE
RETURN (SELECT id FROM accounts WHERE lower(name COLLATE "C") = lower(wanted COLLATE "C") AND erased_at IS NULL);

-- No player can choose such a name.
CREATE FUNCTION erased_name(account integer) RETURNS text LANGUAGE sql IMMUTABLE
RETURN '(erased ' || account::text || ')';

-- By the clock, so that a generation which a failover has lost is not given out again.
CREATE FUNCTION next_generation(generation bigint) RETURNS bigint LANGUAGE sql STABLE
RETURN greatest(generation + 1, floor(extract(epoch FROM now())));

-- NULL for 0 seconds.
CREATE FUNCTION seconds_from_now(seconds bigint) RETURNS timestamptz LANGUAGE sql STABLE
RETURN now() + make_interval(secs => nullif(seconds, 0));
