-- A row for each stack, for operators and for the audit. The first four views can also be written to.

CREATE FUNCTION worn_slots() RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN '{weapon,shield,helmet,body,legs,boots,gloves,cape,amulet,ring,arrows}'::text[];

CREATE VIEW inventories AS
SELECT account_id, name, place::integer - 1 AS slot, item, quantity
FROM characters, unnest(inventory_items, inventory_quantities) WITH ORDINALITY s (item, quantity, place)
WHERE item IS NOT NULL;

CREATE VIEW equipment AS
SELECT account_id, name, (worn_slots())[place] AS slot, item, quantity
FROM characters, unnest(equipment_items, equipment_quantities) WITH ORDINALITY s (item, quantity, place)
WHERE item IS NOT NULL;

CREATE VIEW banks AS
SELECT account_id, name, place::integer - 1 AS slot, item, quantity
FROM stashes JOIN characters USING (account_id),
     unnest(items, quantities) WITH ORDINALITY s (item, quantity, place)
WHERE kind = 'bank' AND item IS NOT NULL;

CREATE VIEW claims AS
SELECT account_id, name, place::integer - 1 AS slot, item, quantity
FROM stashes JOIN characters USING (account_id),
     unnest(items, quantities) WITH ORDINALITY s (item, quantity, place)
WHERE kind = 'claims' AND item IS NOT NULL;

CREATE VIEW grave_items AS
SELECT world, key, account_id, name, item, quantity
FROM graves, unnest(items, quantities) s (item, quantity) WHERE item IS NOT NULL;

CREATE VIEW skills AS
SELECT account_id, name, skill, round(hundredths / 100.0, 2) AS xp
FROM characters, unnest('{attack,strength,defense,constitution,ranged,magic,prayer}'::text[], xp_hundredths)
     s (skill, hundredths)
WHERE hundredths IS NOT NULL;

-- Everywhere that an item can be.
CREATE VIEW holdings AS
SELECT 'inventory' AS place, account_id, item, quantity::bigint FROM inventories
UNION ALL SELECT 'equipment', account_id, item, quantity FROM equipment
UNION ALL SELECT kind, account_id, item, quantity FROM stashes, unnest(items, quantities) s (item, quantity)
          WHERE item IS NOT NULL
UNION ALL SELECT 'grave', account_id, item, quantity FROM grave_items
UNION ALL SELECT 'escrow', account_id, item, quantity FROM escrows, unnest(items, quantities) s (item, quantity)
          WHERE item IS NOT NULL
UNION ALL SELECT 'ground', NULL, item, quantity FROM ground_items
UNION ALL SELECT 'death_lock', player_id, e ->> 'itemId', (e ->> 'quantity')::bigint
          FROM death_locks, jsonb_array_elements(kept_items) e;

CREATE VIEW item_audit AS
SELECT item, sum(created)::bigint AS created, sum(destroyed)::bigint AS destroyed, sum(held)::bigint AS held,
       (sum(held) - sum(created) + sum(destroyed))::bigint AS difference
FROM (SELECT item, created, destroyed, 0 AS held FROM ledger
      UNION ALL SELECT item, 0, 0, coalesce(quantity, 0) FROM holdings) lines
GROUP BY item;

-- Assigning into an empty array would make it start at that index.
CREATE FUNCTION with_element(list anyarray, place integer, element anyelement) RETURNS anyarray
LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    IF cardinality(list) = 0 THEN
        list[1] := NULL;
    END IF;
    list[place] := element;
    RETURN list;
END $$;

-- With no item, it empties the slot.
CREATE FUNCTION put_stack(container text, account integer, slot text, item text, quantity integer)
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    place integer;
    room integer := CASE container WHEN 'inventories' THEN 28 WHEN 'equipment' THEN 11 ELSE 480 END;
BEGIN
    IF container = 'equipment' THEN
        place := array_position(worn_slots(), slot);
    ELSE
        place := slot::integer + 1;
    END IF;
    IF place IS NULL OR place < 1 OR (place > room AND item IS NOT NULL) THEN
        RAISE '% has no slot %', container, slot;
    ELSIF NOT EXISTS (SELECT FROM characters WHERE account_id = account AND saved_tick IS NOT NULL) THEN
        RAISE 'no saved character has that account_id or name';
    ELSIF container = 'inventories' THEN
        UPDATE characters SET inventory_items = with_element(inventory_items, place, item),
            inventory_quantities = with_element(inventory_quantities, place, quantity)
        WHERE account_id = account;
    ELSIF container = 'equipment' THEN
        UPDATE characters SET equipment_items = with_element(equipment_items, place, item),
            equipment_quantities = with_element(equipment_quantities, place, quantity)
        WHERE account_id = account;
    ELSE
        INSERT INTO stashes AS s
        VALUES (account, CASE container WHEN 'banks' THEN 'bank' ELSE 'claims' END,
                with_element('{}', place, item), with_element('{}', place, quantity))
        ON CONFLICT (account_id, kind) DO UPDATE
        SET items = with_element(s.items, place, item), quantities = with_element(s.quantities, place, quantity);
    END IF;
END $$;

CREATE FUNCTION edit_stack() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    taken boolean;
BEGIN
    IF TG_OP <> 'INSERT' THEN
        PERFORM put_stack(TG_TABLE_NAME, OLD.account_id, OLD.slot::text, NULL, NULL);
    END IF;
    IF TG_OP = 'DELETE' THEN
        RETURN OLD;
    END IF;
    IF NEW.item IS NULL OR coalesce(NEW.quantity, 0) < 1 THEN
        RAISE 'a stack needs an item and a quantity of at least 1';
    END IF;
    NEW.account_id := coalesce(NEW.account_id, account_named(NEW.name));
    EXECUTE format('SELECT EXISTS (SELECT FROM %I WHERE account_id = $1 AND slot = $2)', TG_TABLE_NAME)
    INTO taken USING NEW.account_id, NEW.slot;
    IF taken THEN
        RAISE 'slot % is taken', NEW.slot;
    END IF;
    PERFORM put_stack(TG_TABLE_NAME, NEW.account_id, NEW.slot::text, NEW.item, NEW.quantity);
    RETURN NEW;
END $$;

CREATE TRIGGER edit INSTEAD OF INSERT OR UPDATE OR DELETE ON inventories
FOR EACH ROW EXECUTE FUNCTION edit_stack();
CREATE TRIGGER edit INSTEAD OF INSERT OR UPDATE OR DELETE ON equipment
FOR EACH ROW EXECUTE FUNCTION edit_stack();
CREATE TRIGGER edit INSTEAD OF INSERT OR UPDATE OR DELETE ON banks
FOR EACH ROW EXECUTE FUNCTION edit_stack();
CREATE TRIGGER edit INSTEAD OF INSERT OR UPDATE OR DELETE ON claims
FOR EACH ROW EXECUTE FUNCTION edit_stack();
