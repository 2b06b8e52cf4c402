CREATE TABLE uploads (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    file TEXT,  -- its name in tables/ID/, or NULL for a built-in table
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
CREATE TABLE analyses (
    id TEXT PRIMARY KEY,
    upload TEXT NOT NULL REFERENCES uploads,
    model TEXT REFERENCES analyses ON DELETE CASCADE,  -- for new cases: the map that predicts them
    reading TEXT NOT NULL,
    options TEXT NOT NULL,
    state TEXT NOT NULL DEFAULT 'queued' CHECK (state IN ('queued', 'running', 'done', 'failed', 'cancelled')),
    error TEXT,
    summary TEXT,
    created TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ'))
);
