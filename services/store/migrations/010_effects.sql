-- A character's boosted levels, special energy and running effects, as the JSON of the bus's SavedEffects.
-- NULL while it has none.
ALTER TABLE characters ADD COLUMN effects jsonb;
