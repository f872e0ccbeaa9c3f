-- Duels that can be searched, ratings kept apart by kit set and clock, and models that the operator stands for.

-- A match has the world 0.
ALTER TABLE duels ADD kit_set text NOT NULL DEFAULT '', ADD label text NOT NULL DEFAULT '',
    ADD first_model text NOT NULL DEFAULT '', ADD second_model text NOT NULL DEFAULT '';

-- The bytes of each length-delimited field of a packed message that has this number. Store wrote the fields in order.
CREATE FUNCTION packed_fields(packed bytea, wanted integer) RETURNS bytea[] LANGUAGE plpgsql IMMUTABLE AS $$
DECLARE
    found bytea[] := '{}';
    place integer := 0;
    tag bigint;
    number bigint;
    shift integer;
BEGIN
    WHILE place < length(packed) LOOP
        number := 0;
        shift := 0;
        LOOP
            number := number | ((get_byte(packed, place) & 127)::bigint << shift);
            shift := shift + 7;
            place := place + 1;
            EXIT WHEN get_byte(packed, place - 1) < 128;
        END LOOP;
        EXIT WHEN tag IS NULL AND number >> 3 > wanted;
        IF tag IS NULL AND number & 7 IN (1, 5) THEN
            place := place + CASE number & 7 WHEN 1 THEN 8 ELSE 4 END;
        ELSIF tag IS NULL THEN
            tag := number;
        ELSE
            IF tag = wanted * 8 + 2 THEN
                found := found || substr(packed, place + 1, number::integer);
            END IF;
            place := place + CASE tag & 7 WHEN 2 THEN number ELSE 0 END;
            tag := NULL;
        END IF;
    END LOOP;
    RETURN found;
END $$;
CREATE FUNCTION packed_text(packed bytea, wanted integer) RETURNS text LANGUAGE sql STABLE
RETURN coalesce(convert_from((packed_fields(packed, wanted))[1], 'UTF8'), '');

-- The numbers are those of Duel.kit_set, Duel.fighters and Fighter.model.
UPDATE duels SET kit_set = packed_text(record, 15), (first_model, second_model) =
    (SELECT packed_text(fighters[1], 4), packed_text(fighters[2], 4) FROM packed_fields(record, 4) fighters);
DROP FUNCTION packed_text, packed_fields;

CREATE INDEX duels_by_time ON duels (finished_at, number);
CREATE INDEX duels_by_kit_set ON duels (kit_set, number);
CREATE INDEX duels_by_label ON duels (label, number) WHERE label <> '';
CREATE INDEX duels_by_first_model ON duels (first_model, number) WHERE first_model <> '';
CREATE INDEX duels_by_second_model ON duels (second_model, number) WHERE second_model <> '';

-- A match's replay is written before its duel, so that the ratings are locked only for the small rows.
ALTER TABLE replays ADD unrated_match boolean NOT NULL DEFAULT false,
    ALTER CONSTRAINT replays_duel_fkey DEFERRABLE INITIALLY DEFERRED;
CREATE INDEX replays_of_unrated_matches ON replays (stored_at) WHERE unrated_match;

-- A board is a kit set and a clock, with '' for all of them together. The `proven` columns are a second rating,
-- made only of duels against the house and its bots.
ALTER TABLE ratings ADD kit_set text NOT NULL DEFAULT '', ADD clock text NOT NULL DEFAULT '',
    ADD proven_rating double precision NOT NULL DEFAULT 1500,
    ADD proven_deviation double precision NOT NULL DEFAULT 350,
    ADD proven_volatility double precision NOT NULL DEFAULT 0.06,
    ADD proven_duels integer NOT NULL DEFAULT 0,
    DROP CONSTRAINT ratings_pkey, ADD PRIMARY KEY (kind, name, kit_set, clock);
DROP INDEX ratings_by_rank;
CREATE INDEX ratings_by_rank ON ratings (kit_set, clock, kind, (rating - 2 * deviation) DESC, name);

-- The models that house agents have fought with.
CREATE TABLE house_models (name text PRIMARY KEY);
INSERT INTO house_models SELECT 'house-tactics' UNION
SELECT m.model FROM duels, LATERAL (VALUES (first_account, first_model), (second_account, second_model)) m (account, model)
JOIN accounts a ON a.id = m.account WHERE a.house AND m.model <> '';

-- The operator's word that an account runs a model.
CREATE TABLE vouches (
    account_id integer REFERENCES accounts ON DELETE CASCADE,
    model text,
    vouched_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (account_id, model)
);

CREATE VIEW verified_models AS SELECT name FROM house_models UNION SELECT model FROM vouches;

-- Call it with the ratings locked, before a model becomes verified: what claims gave it must not carry over.
CREATE FUNCTION forget_claims(claimed text) RETURNS void LANGUAGE sql
BEGIN ATOMIC
    DELETE FROM ratings WHERE kind = 'model' AND name = claimed AND claimed NOT IN (TABLE verified_models);
END;
