-- Ids are never used twice, so an open page cannot delete a newcomer by mistake.
CREATE TABLE contributors (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    flagged INTEGER NOT NULL DEFAULT 0
);
-- The receipt is a pad's own id for a drawing. The points come last, so listing does not read them.
CREATE TABLE drawings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    contributor INTEGER NOT NULL REFERENCES contributors ON DELETE CASCADE,
    receipt TEXT,
    fingerprint TEXT NOT NULL,
    flagged INTEGER NOT NULL DEFAULT 0,
    label TEXT NOT NULL,
    outline TEXT NOT NULL,
    lengths BLOB NOT NULL,
    points BLOB NOT NULL,
    UNIQUE (contributor, receipt)
);
CREATE INDEX drawings_by_fingerprint ON drawings (fingerprint);
CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    fingerprint TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    outline TEXT NOT NULL,
    lengths BLOB NOT NULL,
    points BLOB NOT NULL
);
-- One row. Labels are a JSON list, or null for the usual prompts.
CREATE TABLE sketch_settings (labels TEXT, live INTEGER NOT NULL, revision INTEGER NOT NULL);
INSERT INTO sketch_settings VALUES (NULL, 0, 0);
