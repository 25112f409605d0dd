-- Only hashes are kept, so a copy of the database lets nobody in.
CREATE TABLE tokens (
    id         {{id}},
    hash       TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    scope      TEXT NOT NULL,
    created_at BIGINT NOT NULL
);

CREATE TABLE sessions (
    hash       TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
) {{clustered}};
