-- Matches that have no result yet, and the counts that their limits go by.

CREATE TABLE matches (
    id bigint PRIMARY KEY,
    -- The incarnation of the process that runs it; 0 once that process is known not to have it.
    host bigint NOT NULL,
    -- An invitation that came to nothing is kept for a while as 'lapsed', so that its sides can learn so.
    state text NOT NULL CHECK (state IN ('invited', 'running', 'lapsed')),
    first_account integer NOT NULL,
    -- 0 for a bot.
    second_account integer NOT NULL,
    opened_at timestamptz NOT NULL DEFAULT now(),
    turn_ms bigint NOT NULL,
    bank_ms bigint NOT NULL,
    -- A packed tickstone.v1.Duel, without the id or the accounts' names: what is stored if it is cancelled.
    record bytea NOT NULL
);
CREATE INDEX matches_by_first ON matches (first_account);
CREATE INDEX matches_by_second ON matches (second_account) WHERE second_account <> 0;

CREATE FUNCTION close_match() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM matches WHERE id = NEW.id;
    RETURN NULL;
END $$;
CREATE TRIGGER close_match AFTER INSERT ON duels FOR EACH ROW WHEN (NEW.world = 0) EXECUTE FUNCTION close_match();

-- Matches begun in each of the last 60 minutes. Account 0 counts them all.
CREATE TABLE match_counts (
    account_id integer,
    minute timestamptz,
    count integer NOT NULL,
    PRIMARY KEY (account_id, minute)
) WITH (fillfactor = 50);

-- One row: the next id of the block that matches have taken from duel_ids.
CREATE TABLE match_ids (next bigint NOT NULL, remaining integer NOT NULL, timeline integer NOT NULL);
INSERT INTO match_ids VALUES (0, 0, 0);

-- A block from an earlier timeline may have been used further than this database knows.
CREATE FUNCTION take_match_id() RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    taken bigint;
BEGIN
    UPDATE match_ids SET next = nextval('duel_ids'), remaining = 256, timeline = current_timeline()
    WHERE remaining = 0 OR timeline <> current_timeline();
    UPDATE match_ids SET next = next + 1, remaining = remaining - 1 RETURNING next - 1 INTO taken;
    RETURN taken;
END $$;

-- These run for every match. They are in PL/pgSQL, which keeps its plans.

-- An invitation counts against whoever sent it, and against the other side only once that has accepted.
CREATE FUNCTION matches_of(account integer) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT count(*) FROM matches WHERE first_account = account AND state <> 'lapsed')
         + (SELECT count(*) FROM matches WHERE second_account = account AND second_account <> 0 AND state = 'running');
END $$;

CREATE FUNCTION matches_in_last_hour(account integer) RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (SELECT coalesce(sum(count), 0) FROM match_counts
            WHERE account_id = account AND minute > now() - interval '1 hour');
END $$;

CREATE FUNCTION count_match(account integer) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO match_counts AS c VALUES (account, date_trunc('minute', now()), 1)
    ON CONFLICT (account_id, minute) DO UPDATE SET count = c.count + 1;
END $$;

-- A tickstone.bus.v1.MatchOpened in JSON.
CREATE FUNCTION match_opened_message(wanted bigint) RETURNS json LANGUAGE plpgsql AS $$
DECLARE
    sides integer[] := (SELECT ARRAY[first_account, second_account] FROM matches WHERE id = wanted);
BEGIN
    RETURN (SELECT json_build_object(
        'id', wanted, 'names', json_agg(name ORDER BY id <> sides[1]), 'othersRunning', max(matches_of(id)) - 1,
        'standings', json_agg(json_build_object('account', id, 'barred', banned, 'muted', muted) ORDER BY id <> sides[1]))
    FROM accounts WHERE id IN (sides[1], sides[2]));
END $$;

-- The functions below name what stands in the way, or give NULL. services/store/matches explains each name.

CREATE FUNCTION account_obstacle(account integer, at_once bigint, hourly bigint) RETURNS text LANGUAGE sql
RETURN CASE WHEN matches_of(account) >= at_once THEN 'account_at_once'
            WHEN matches_in_last_hour(account) >= hourly THEN 'account_hourly' END;

-- The lock makes the limits exact, whichever hosts ask.
CREATE FUNCTION open_match(account integer, account_at_once bigint, account_hourly bigint,
                           all_at_once bigint, all_hourly bigint, opponent text, new_host bigint,
                           new_turn_ms bigint, new_bank_ms bigint, new_record bytea,
                           OUT obstacle text, OUT opened json) LANGUAGE plpgsql AS $$
DECLARE
    other integer := CASE WHEN opponent = '' THEN 0 ELSE
        (SELECT id FROM accounts WHERE id = account_named(opponent) AND NOT house AND NOT banned) END;
    match_id bigint;
BEGIN
    PERFORM pg_advisory_xact_lock(7380, 16);
    obstacle := coalesce(account_obstacle(account, account_at_once, account_hourly), CASE
        WHEN other IS NULL THEN 'no_opponent'
        WHEN other = account THEN 'oneself'
        WHEN (SELECT count(*) FROM matches WHERE state <> 'lapsed') >= all_at_once THEN 'all_at_once'
        WHEN matches_in_last_hour(0) >= all_hourly THEN 'all_hourly' END);
    IF obstacle IS NULL THEN
        match_id := take_match_id();
        INSERT INTO matches VALUES (match_id, new_host, CASE WHEN other = 0 THEN 'running' ELSE 'invited' END,
                                    account, other, now(), new_turn_ms, new_bank_ms, new_record);
        PERFORM count_match(account), count_match(0);
        opened := match_opened_message(match_id);
    END IF;
END $$;

CREATE FUNCTION start_match(account integer, account_at_once bigint, account_hourly bigint,
                            wanted bigint, OUT obstacle text, OUT opened json) LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_advisory_xact_lock(7380, 16);
    obstacle := CASE (SELECT state FROM matches WHERE id = wanted AND second_account = account)
        WHEN 'running' THEN NULL
        WHEN 'invited' THEN account_obstacle(account, account_at_once, account_hourly)
        ELSE 'lapsed' END;
    UPDATE matches SET state = 'running' WHERE id = wanted AND state = 'invited' AND obstacle IS NULL;
    IF FOUND THEN
        PERFORM count_match(account);
    END IF;
    opened := CASE WHEN obstacle IS NULL THEN match_opened_message(wanted) END;
END $$;
