-- Surviving a failover that loses commits, and names that cannot pass for one another.

CREATE INDEX characters_by_name ON characters (name);

-- `revision` counts the transactions that have changed the world, and `timeline` is that of the last.
ALTER TABLE worlds ADD revision bigint NOT NULL DEFAULT 0, ADD timeline integer NOT NULL DEFAULT 0;

-- A timeline begins whenever the database may have lost commits: a standby was promoted, or a backup restored.
-- Numbers that were given out in the lost part are unknown, so each timeline takes its own from higher up.
CREATE TABLE timelines (
    number integer PRIMARY KEY,
    server text NOT NULL,
    began_at timestamptz NOT NULL DEFAULT now()
);

-- The cluster, this database in it, and PostgreSQL's own timeline, which each promotion raises.
CREATE FUNCTION server_identity() RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    database_id oid := (SELECT oid FROM pg_database WHERE datname = current_database());
BEGIN
    RETURN concat_ws('/', (pg_control_system()).system_identifier, database_id,
                     left(pg_walfile_name(pg_current_wal_lsn()), 8));
EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR object_not_in_prerequisite_state THEN
    -- Some hosted servers hide these. Store then has only its own memory to notice a loss by.
    RETURN database_id::text;
END $$;

INSERT INTO timelines VALUES (0, server_identity());

CREATE FUNCTION current_timeline() RETURNS integer LANGUAGE sql STABLE
RETURN (SELECT max(number) FROM timelines);

-- Begins each of store's transactions, so that none runs on a standby, or before a new timeline has begun.
CREATE FUNCTION require_timeline(wanted integer) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    latest timelines := (SELECT t FROM timelines t ORDER BY number DESC LIMIT 1);
BEGIN
    IF current_setting('transaction_read_only')::boolean THEN
        RAISE read_only_sql_transaction USING MESSAGE = 'it is a standby, or read-only';
    ELSIF latest.number < wanted OR latest.server <> server_identity() THEN
        RAISE 'the database has been replaced, and its new timeline has not yet begun';
    END IF;
    RETURN latest.number;
END $$;

-- Gives the timeline, after beginning a new one if the server has changed or `wanted` is above the latest.
-- `seen` is the highest that the caller has seen, which this database may have lost too.
CREATE FUNCTION follow_timeline(seen integer, wanted integer) RETURNS integer LANGUAGE plpgsql AS $$
DECLARE
    latest timelines := (SELECT t FROM timelines t ORDER BY number DESC LIMIT 1);
    begun bigint := greatest(latest.number, seen) + 1;
BEGIN
    IF latest.server = server_identity() THEN
        IF latest.number < seen THEN
            RAISE 'it is a former primary or an old copy, on timeline % after %; restart store to use it',
                latest.number, seen;
        ELSIF latest.number >= wanted THEN
            RETURN latest.number;
        END IF;
    END IF;
    INSERT INTO timelines VALUES (begun, server_identity()) ON CONFLICT DO NOTHING;
    IF FOUND THEN
        -- These two have only 31 and 32 bits, so they skip a stretch. The others start from a fixed base.
        PERFORM setval(s, nextval(s) + (begun - latest.number) * 1048576)
        FROM unnest(ARRAY[pg_get_serial_sequence('accounts', 'id'), 'duel_ids']::regclass[]) s;
        PERFORM setval(s, greatest(nextval(s), begun << 40))
        FROM unnest(ARRAY[pg_get_serial_sequence('audit_events', 'id'), pg_get_serial_sequence('duels', 'number'),
                          'standing_versions']::regclass[]) s;
        INSERT INTO audit_events (action, details) VALUES ('TIMELINE_BEGUN', jsonb_build_object('timeline', begun));
    END IF;
    RETURN begun;
END $$;

-- Names with one key differ only in case, and in their runs of spaces, underscores and hyphens.
CREATE FUNCTION name_key(name text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN regexp_replace(lower(name COLLATE "C"), '[ _-]+', ' ', 'g');
-- Names with one shape may also differ in I, l and 1, in O and 0, and in what stands before or after them.
CREATE FUNCTION name_shape(name text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN translate(btrim(name_key(name)), 'i10', 'llo');

-- Not unique, since accounts from before this rule keep their names.
CREATE INDEX accounts_by_key ON accounts (name_key(name));
CREATE INDEX house_accounts_by_shape ON accounts (name_shape(name)) WHERE house;

-- The names of house agents are reserved as well. An operator may add and delete rows.
CREATE TABLE reserved_names (name text PRIMARY KEY);
CREATE INDEX reserved_names_by_shape ON reserved_names (name_shape(name));
INSERT INTO reserved_names
SELECT unnest('{admin,administrator,mod,moderator,operator,staff,support,system,server,tickstone,unknown}'::text[]);

-- The name that keeps a new account from being called `wanted`, or NULL.
CREATE FUNCTION name_in_the_way(wanted text) RETURNS text LANGUAGE sql STABLE
RETURN coalesce((SELECT min(name) FROM accounts WHERE name_key(name) = name_key(wanted)),
                (SELECT min(name) FROM accounts WHERE house AND name_shape(name) = name_shape(wanted)),
                (SELECT min(name) FROM reserved_names WHERE name_shape(name) = name_shape(wanted)));
