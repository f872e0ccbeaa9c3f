-- What keeps a gift from being had twice, and a ground spawn from filling early, across a restart.

ALTER TABLE characters
    -- The `once` ids of the responses that it has chosen.
    ADD chosen_once text[] NOT NULL DEFAULT '{}',
    -- Where it was saved, a way led to the starter's spawn. If there is none at its next login, it is moved.
    ADD had_way_home boolean NOT NULL DEFAULT false;

-- The item at a spawn is no holding: it is created as it is taken. A row whose tick has passed means nothing.
CREATE TABLE spawn_waits (
    world integer,
    item text,
    x integer,
    z integer,
    returns_tick bigint NOT NULL,
    PRIMARY KEY (world, item, x, z)
) WITH (fillfactor = 40);
