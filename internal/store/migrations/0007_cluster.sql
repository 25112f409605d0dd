-- Raised by the health probe, which has to write to find out whether it can.
INSERT INTO counters (name, value) VALUES ('probe', 0);

-- What the processes on one PostgreSQL know together of a host:port. Both tables stay empty on SQLite.
CREATE TABLE hosts (
    name       TEXT PRIMARY KEY,
    started_at BIGINT NOT NULL DEFAULT 0,
    held_until BIGINT NOT NULL DEFAULT 0
);

-- One row for each request in progress.
CREATE TABLE host_turns (
    host        TEXT NOT NULL,
    token       TEXT NOT NULL,
    lease_until BIGINT NOT NULL,
    PRIMARY KEY (host, token)
);
