-- The models and icons of content versions.

-- Each asset is kept once, under its SHA-256. It is cut into pieces, so that no statement is large enough to
-- delay a commit.
CREATE TABLE asset_pieces (
    hash text NOT NULL,
    start integer NOT NULL,
    asset_size integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (hash, start)
);
-- Most of their bytes are images, which are compressed already.
ALTER TABLE asset_pieces ALTER data SET STORAGE EXTERNAL;

-- The hashes of a version's assets. Their paths are in `packed`.
ALTER TABLE content_versions ADD assets text[] NOT NULL DEFAULT '{}';

-- Those of the hashes that lack any piece.
CREATE FUNCTION missing_assets(hashes text[]) RETURNS SETOF text LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT unnest(hashes)
    EXCEPT SELECT hash FROM asset_pieces WHERE hash = ANY (hashes)
    GROUP BY hash HAVING sum(octet_length(data)) = max(asset_size);
END;
