-- Times are milliseconds since 1970 UTC, with 0 for "never". Decimals are text.
-- Blobs hold JSON, compressed with zstd when long. What stands in double
-- braces is spelled by the dialect.

-- The plan: every process works from these rows, whatever their origin.
CREATE TABLE definitions (
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    origin   TEXT NOT NULL,
    position INTEGER NOT NULL,
    body     TEXT NOT NULL,
    PRIMARY KEY (kind, name)
);

CREATE TABLE counters (
    name  TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters (name, value) VALUES ('plan', 0), ('schedule', 0), ('thinned', 0), ('series visited', 0);

-- Random keys that the installation makes for itself, such as the one that signs links.
CREATE TABLE secrets (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- A target's row outlives its definition, and so does its history.
CREATE TABLE targets (
    id            {{id}},
    name          TEXT NOT NULL UNIQUE,
    revision      BIGINT NOT NULL DEFAULT 0,
    health        TEXT NOT NULL DEFAULT 'new',
    failures      INTEGER NOT NULL DEFAULT 0,
    error         TEXT NOT NULL DEFAULT '',
    warning       TEXT NOT NULL DEFAULT '',
    scanned_at    BIGINT NOT NULL DEFAULT 0,
    read_at       BIGINT NOT NULL DEFAULT 0,
    changed_at    BIGINT NOT NULL DEFAULT 0,
    due_at        BIGINT NOT NULL DEFAULT 0,
    not_before    BIGINT NOT NULL DEFAULT 0,
    snoozed_until BIGINT NOT NULL DEFAULT 0,
    paused        BOOLEAN NOT NULL DEFAULT FALSE,
    memory        TEXT NOT NULL DEFAULT '{}'
);
CREATE INDEX targets_snoozed ON targets (snoozed_until) WHERE snoozed_until > 0;

CREATE TABLE robots (
    origin      TEXT PRIMARY KEY,
    body        {{blob}} NOT NULL,
    unreachable BOOLEAN NOT NULL,
    expires     BIGINT NOT NULL
);

-- The senders' ids of pushed documents, so that a repeat is harmless.
CREATE TABLE receipts (
    target_id BIGINT NOT NULL REFERENCES targets (id),
    id_hash   BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    PRIMARY KEY (target_id, id_hash)
) {{clustered}};

CREATE TABLE states (
    target_id BIGINT PRIMARY KEY REFERENCES targets (id),
    body      {{blob}} NOT NULL
);

CREATE TABLE snapshots (
    id        {{id}},
    target_id BIGINT NOT NULL REFERENCES targets (id),
    at        BIGINT NOT NULL,
    extractor INTEGER NOT NULL,
    body      {{blob}} NOT NULL
);
CREATE INDEX snapshots_by_target ON snapshots (target_id, at);

-- Raw replies: those of stored snapshots, and, with no snapshot, of broken scans.
CREATE TABLE replies (
    id           {{id}},
    target_id    BIGINT NOT NULL REFERENCES targets (id),
    snapshot_id  BIGINT,
    at           BIGINT NOT NULL,
    url          TEXT NOT NULL,
    content_type TEXT NOT NULL,
    body         {{blob}} NOT NULL
);
CREATE INDEX replies_by_target ON replies (target_id, id);
CREATE INDEX replies_by_time ON replies (at);

CREATE TABLE scans (
    id          {{id}},
    target_id   BIGINT NOT NULL REFERENCES targets (id),
    at          BIGINT NOT NULL,
    duration_ms BIGINT NOT NULL,
    outcome     TEXT NOT NULL,
    http_status INTEGER NOT NULL,
    bytes       BIGINT NOT NULL,
    items       INTEGER NOT NULL,
    events      INTEGER NOT NULL,
    error       TEXT NOT NULL
);
CREATE INDEX scans_by_target ON scans (target_id, id);
CREATE INDEX scans_by_time ON scans (at);

-- What is left of old scan rows. A day is the start of a day in the user's zone.
CREATE TABLE scan_days (
    target_id   BIGINT NOT NULL REFERENCES targets (id),
    day         BIGINT NOT NULL,
    scans       BIGINT NOT NULL,
    failures    BIGINT NOT NULL,
    duration_ms BIGINT NOT NULL,
    bytes       BIGINT NOT NULL,
    PRIMARY KEY (target_id, day)
) {{clustered}};

-- Keys and paths are indexed by hash, since they can be longer than an index entry may be.
CREATE TABLE items (
    id         {{id}},
    target_id  BIGINT NOT NULL REFERENCES targets (id),
    key_hash   BIGINT NOT NULL,
    item       TEXT NOT NULL,
    first_seen BIGINT NOT NULL,
    left_at    BIGINT NOT NULL DEFAULT 0,
    -- The id of the first item of the story, for a repost.
    repost_of  BIGINT,
    fields     {{blob}} NOT NULL,
    raw        {{blob}} NOT NULL,
    UNIQUE (target_id, key_hash)
);
CREATE INDEX items_by_departure ON items (left_at, id) WHERE left_at > 0;
CREATE INDEX items_by_time ON items (first_seen);
CREATE INDEX items_by_story ON items (repost_of) WHERE repost_of IS NOT NULL;

-- Every key that ever left, so that a returning item is known after its row is gone.
CREATE TABLE tombstones (
    target_id BIGINT NOT NULL REFERENCES targets (id),
    key_hash  BIGINT NOT NULL,
    left_at   BIGINT NOT NULL,
    PRIMARY KEY (target_id, key_hash)
) {{clustered}};

-- The repost index. The week leads the key so that old weeks are deleted as one range.
CREATE TABLE story_keys (
    week    INTEGER NOT NULL,
    print   BIGINT NOT NULL,
    item_id BIGINT NOT NULL,
    PRIMARY KEY (week, print, item_id)
) {{clustered}};

CREATE TABLE spreads (
    story_id   BIGINT NOT NULL,
    group_name TEXT NOT NULL,
    PRIMARY KEY (story_id, group_name)
) {{clustered}};

CREATE TABLE series (
    id         {{id}},
    target_id  BIGINT NOT NULL REFERENCES targets (id),
    key_hash   BIGINT NOT NULL,
    field_hash BIGINT NOT NULL,
    item       TEXT NOT NULL,
    field      TEXT NOT NULL,
    UNIQUE (target_id, key_hash, field_hash)
);

CREATE TABLE points (
    series_id BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    value     TEXT,
    PRIMARY KEY (series_id, at)
) {{clustered}};

CREATE TABLE events (
    id        {{id}},
    target_id BIGINT NOT NULL REFERENCES targets (id),
    at        BIGINT NOT NULL,
    type      TEXT NOT NULL,
    item      TEXT NOT NULL,
    field     TEXT NOT NULL,
    level     INTEGER NOT NULL,
    body      {{blob}} NOT NULL
);
CREATE INDEX events_by_target ON events (target_id, id);
CREATE INDEX events_by_time ON events (at);

CREATE TABLE verdicts (
    event_id   BIGINT NOT NULL REFERENCES events (id),
    group_name TEXT NOT NULL,
    level      INTEGER NOT NULL,
    score      TEXT,
    tags       TEXT NOT NULL,
    -- Empty where it is the event's own reason.
    reason     TEXT NOT NULL,
    PRIMARY KEY (event_id, group_name)
) {{clustered}};
CREATE INDEX verdicts_by_group ON verdicts (group_name, event_id);

-- What readers did with an event; each kind counts once.
CREATE TABLE feedback (
    event_id BIGINT NOT NULL REFERENCES events (id),
    kind     TEXT NOT NULL,
    at       BIGINT NOT NULL,
    PRIMARY KEY (event_id, kind)
) {{clustered}};

-- The moving baseline of a group's scores, by the hour, and the keywords and members it was made with.
CREATE TABLE scorings (
    group_name TEXT PRIMARY KEY,
    rules      TEXT NOT NULL
);
CREATE TABLE scores (
    group_name TEXT NOT NULL,
    hour       BIGINT NOT NULL,
    items      BIGINT NOT NULL,
    total      DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (group_name, hour)
) {{clustered}};

CREATE TABLE channels (
    name          TEXT PRIMARY KEY,
    -- Raised whenever its sender has something new to look at.
    revision      BIGINT NOT NULL DEFAULT 0,
    blocked_until BIGINT NOT NULL DEFAULT 0,
    -- Why the latest try failed; empty once one succeeds.
    error         TEXT NOT NULL DEFAULT '',
    reported      BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE alerts (
    id          {{id}},
    uid         TEXT NOT NULL UNIQUE,
    channel     TEXT NOT NULL,
    kind        TEXT NOT NULL,
    level       INTEGER NOT NULL,
    title       TEXT NOT NULL,
    events      INTEGER NOT NULL,
    status      TEXT NOT NULL,
    attempts    INTEGER NOT NULL DEFAULT 0,
    retries     INTEGER NOT NULL DEFAULT 0,
    error       TEXT NOT NULL DEFAULT '',
    temporary   BOOLEAN NOT NULL DEFAULT FALSE,
    parts_sent  INTEGER NOT NULL DEFAULT 0,
    created_at  BIGINT NOT NULL,
    next_at     BIGINT NOT NULL,
    sent_at     BIGINT NOT NULL DEFAULT 0,
    lease_until BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX alerts_unsent ON alerts (channel, status) WHERE status <> 'sent';
CREATE INDEX alerts_by_time ON alerts (channel, created_at);

-- An alert's words, and the parts that they were rendered into, until it is sent.
CREATE TABLE letters (
    alert_id BIGINT PRIMARY KEY REFERENCES alerts (id),
    body     {{blob}} NOT NULL
);

CREATE TABLE deliveries (
    id         {{id}},
    event_id   BIGINT NOT NULL REFERENCES events (id),
    channel    TEXT NOT NULL,
    group_name TEXT NOT NULL,
    story_id   BIGINT,
    level      INTEGER NOT NULL,
    topic      TEXT NOT NULL,
    status     TEXT NOT NULL,
    hold       BIGINT NOT NULL,
    reminder   BOOLEAN NOT NULL,
    note       TEXT NOT NULL,
    alert_id   BIGINT REFERENCES alerts (id)
);
CREATE INDEX deliveries_waiting ON deliveries (channel, id) WHERE status = 'waiting';
CREATE INDEX deliveries_by_event ON deliveries (event_id);
CREATE INDEX deliveries_by_alert ON deliveries (alert_id) WHERE alert_id IS NOT NULL;
CREATE INDEX deliveries_by_story ON deliveries (story_id) WHERE story_id IS NOT NULL;

-- When a window, a merge or a storm last sent a message.
CREATE TABLE timers (
    channel TEXT NOT NULL,
    target  TEXT NOT NULL,
    name    TEXT NOT NULL,
    since   BIGINT NOT NULL,
    PRIMARY KEY (channel, target, name)
) {{clustered}};

-- Recent tries, for the rate limit.
CREATE TABLE sends (
    channel TEXT NOT NULL,
    at      BIGINT NOT NULL
);
CREATE INDEX sends_by_time ON sends (channel, at);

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

-- The inverted indexes, spelled by the dialect. An event's words include its
-- target, item, level and groups, so that any mix of filters is one look-up.
{{event_words}}
{{item_words}}

-- The ids of each hour's events. Ids follow commits, not clocks, so a span of time needs this to become a span of ids.
CREATE TABLE event_hours (
    hour     BIGINT PRIMARY KEY,
    first_id BIGINT NOT NULL,
    last_id  BIGINT NOT NULL
) {{clustered}};

CREATE INDEX items_by_target ON items (target_id, id);
CREATE INDEX alerts_by_channel ON alerts (channel, id);
CREATE INDEX alerts_unsent_by_status ON alerts (status, id) WHERE status <> 'sent';

-- The id of the last event that was read.
INSERT INTO counters (name, value) VALUES ('read', 0);

-- Where each group's daily and weekly reports have got to. Coverage goes by
-- event id, which a change of the clock cannot disturb.
CREATE TABLE report_cursors (
    group_name TEXT NOT NULL,
    period     TEXT NOT NULL,
    event_id   BIGINT NOT NULL,
    at         BIGINT NOT NULL,
    PRIMARY KEY (group_name, period)
) {{clustered}};

-- Running totals for the statistics, since a week can hold a million rows. A day
-- is as in scan_days, and the counters hold the last item and alert that were added in.
INSERT INTO counters (name, value) VALUES ('tallied items', 0), ('tallied alerts', 0);

CREATE TABLE item_days (
    day       BIGINT NOT NULL,
    target_id BIGINT NOT NULL REFERENCES targets (id),
    items     BIGINT NOT NULL,
    reposts   BIGINT NOT NULL,
    PRIMARY KEY (day, target_id)
) {{clustered}};

-- The empty keyword stands for all of a group's events.
CREATE TABLE alert_days (
    day        BIGINT NOT NULL,
    group_name TEXT NOT NULL,
    keyword    TEXT NOT NULL,
    alerts     BIGINT NOT NULL,
    events     BIGINT NOT NULL,
    PRIMARY KEY (day, group_name, keyword)
) {{clustered}};

CREATE INDEX scans_for_counting ON scans (target_id, at);
CREATE INDEX feedback_for_counting ON feedback (at);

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
