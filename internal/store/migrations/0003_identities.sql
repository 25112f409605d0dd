-- The steps that SQL cannot take follow in format3.go.

-- The one feed that a token opens, such as targets/kettle. Empty for a token that opens them all.
ALTER TABLE tokens ADD COLUMN feed TEXT NOT NULL DEFAULT '';

-- Raised to make a commit that takes the earlier ones to the disk.
INSERT INTO counters (name, value) VALUES ('synced', 0);

-- What people last called a target or a channel, for the history of one that is removed. Empty if that is its id.
ALTER TABLE targets ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE channels ADD COLUMN title TEXT NOT NULL DEFAULT '';

-- Digests of the entry that a target was imported from, by which a later import knows it after any edit.
ALTER TABLE targets ADD COLUMN imported_as TEXT NOT NULL DEFAULT '';

-- Where a series starts anew, because its field was corrected to read something else. The earlier points stay.
CREATE TABLE series_starts (
    series_id BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    PRIMARY KEY (series_id, at)
) {{clustered}};

-- The id of the item that began the story. It also joins reworded headlines, while repost_of joins copies alone.
ALTER TABLE items ADD COLUMN story_id BIGINT;
UPDATE items SET story_id = repost_of WHERE repost_of IS NOT NULL;
CREATE INDEX items_in_story ON items (story_id) WHERE story_id IS NOT NULL;

-- The last day's titles, which every process can read without decoding their items.
CREATE TABLE headlines (
    item_id   BIGINT PRIMARY KEY,
    target_id BIGINT NOT NULL,
    story_id  BIGINT NOT NULL,
    at        BIGINT NOT NULL,
    title     TEXT NOT NULL
) {{clustered}};

-- What a group has heard of a story, as bits: 1 that it has spread, 2 that it climbs, 4 that it has peaked.
ALTER TABLE spreads ADD COLUMN told INTEGER NOT NULL DEFAULT 1;

-- What the latest steps of the counters 'plan' and 'schedule' were about, so that a process rereads only that.
CREATE TABLE changes (
    counter    TEXT NOT NULL,
    generation BIGINT NOT NULL,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    PRIMARY KEY (counter, generation, kind, name)
) {{clustered}};

-- The little of each state that a table of all targets needs, and what shops are compared by.
CREATE TABLE summaries (
    target_id BIGINT PRIMARY KEY REFERENCES targets (id),
    price     TEXT,
    currency  TEXT NOT NULL,
    sold_out  BOOLEAN NOT NULL,
    gtin      TEXT NOT NULL,
    unsettled BOOLEAN NOT NULL,
    -- The currency and id of the shop that was last found to be the cheapest for this target's product.
    cheapest  TEXT NOT NULL DEFAULT '',
    body      {{blob}} NOT NULL
);
CREATE INDEX summaries_by_gtin ON summaries (gtin) WHERE gtin <> '';
CREATE INDEX summaries_compared ON summaries (cheapest) WHERE cheapest <> '';

-- A price that changed its currency starts anew. A confirmed event is later than its point.
INSERT INTO series_starts (series_id, at)
SELECT DISTINCT s.id, p.at FROM events e
JOIN series s ON s.target_id = e.target_id AND s.item = e.item AND s.field = 'price'
JOIN points p ON p.series_id = s.id AND p.at = (SELECT MAX(at) FROM points WHERE series_id = s.id AND at <= e.at)
WHERE e.field = 'currency' AND e.type = 'modified';

-- With a base, the body is a difference from that later row of the same target. Without one it is
-- whole, and burden counts what rests on it. See versions.go.
ALTER TABLE snapshots ADD COLUMN base_id BIGINT;
ALTER TABLE snapshots ADD COLUMN burden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE replies ADD COLUMN base_id BIGINT;
ALTER TABLE replies ADD COLUMN burden INTEGER NOT NULL DEFAULT 0;

-- What a large scan has committed, and is yet to write to its items and series, in parts.
CREATE TABLE backlog (
    id        {{id}},
    target_id BIGINT NOT NULL REFERENCES targets (id),
    at        BIGINT NOT NULL,
    body      {{blob}} NOT NULL
);
CREATE INDEX backlog_by_target ON backlog (target_id, id);

-- The story that a delivery's event is about, or 0. Its story_id is that of the first copy, which alone holds a repost back.
ALTER TABLE deliveries ADD COLUMN about BIGINT NOT NULL DEFAULT 0;

-- An outline names its keyword. These are made again by a step in Go.
UPDATE verdicts SET outline = NULL WHERE tags <> '[]';

-- What people last called a group, for the history of one that is deleted.
CREATE TABLE group_titles (
    name  TEXT PRIMARY KEY,
    title TEXT NOT NULL
);

-- How far a user has read the events of one filter. The owner is user 0, and an empty name stands for any.
CREATE TABLE read_marks (
    user_id    BIGINT NOT NULL,
    target     TEXT NOT NULL,
    group_name TEXT NOT NULL,
    level      INTEGER NOT NULL,
    up_to      BIGINT NOT NULL,
    PRIMARY KEY (user_id, target, group_name, level)
);
INSERT INTO read_marks (user_id, target, group_name, level, up_to) SELECT 0, '', '', 1, value FROM counters WHERE name = 'read';
DELETE FROM counters WHERE name = 'read';

-- The search indexes are made anew, with labels, long texts and each item's target.
DROP TABLE event_words;
DROP TABLE item_words;
{{event_words}}
{{item_words}}

-- The audit trail. It refers to nothing, since an entry outlives its user and its subject.
CREATE TABLE audit (
    id         {{id}},
    at         BIGINT NOT NULL,
    user_id    BIGINT NOT NULL,
    user_name  TEXT NOT NULL,
    token      TEXT NOT NULL,
    via        TEXT NOT NULL,
    action     TEXT NOT NULL,
    kind       TEXT NOT NULL,
    subject    TEXT NOT NULL,
    body       {{blob}} NOT NULL,
    -- A deleted definition with its secrets, for the few days in which the deletion can be undone whole.
    undo       TEXT NOT NULL
);
CREATE INDEX audit_by_subject ON audit (kind, subject, id);
CREATE INDEX audit_by_time ON audit (at);
CREATE INDEX audit_undoable ON audit (at) WHERE undo <> '';

CREATE TABLE audit_groups (
    entry_id   BIGINT NOT NULL REFERENCES audit (id) ON DELETE CASCADE,
    group_name TEXT NOT NULL,
    PRIMARY KEY (entry_id, group_name)
) {{clustered}};

-- Who dealt with an event for a group. The empty group stands for all.
CREATE TABLE handled (
    event_id   BIGINT NOT NULL REFERENCES events (id),
    group_name TEXT NOT NULL,
    at         BIGINT NOT NULL,
    user_name  TEXT NOT NULL,
    note       TEXT NOT NULL,
    PRIMARY KEY (event_id, group_name)
) {{clustered}};

-- What the language model said of an event for a group, as JSON. Empty if it said nothing.
ALTER TABLE verdicts ADD COLUMN model TEXT NOT NULL DEFAULT '';

-- The events that the model is yet to read for a group.
CREATE TABLE questions (
    event_id    BIGINT NOT NULL REFERENCES events (id) ON DELETE CASCADE,
    group_name  TEXT NOT NULL,
    level       INTEGER NOT NULL,
    may_lower   BOOLEAN NOT NULL,
    since       BIGINT NOT NULL,
    lease_until BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (event_id, group_name)
) {{clustered}};

-- One row, once the model has been asked: its failures, and what is spent of the day's budget.
CREATE TABLE model_standing (
    id   INTEGER PRIMARY KEY,
    body {{blob}} NOT NULL
);

-- People's accounts. A password and a link are stored as hashes; an identity is an issuer and a subject.
CREATE TABLE users (
    id              {{id}},
    name            TEXT NOT NULL,
    folded_name     TEXT NOT NULL UNIQUE,
    role            TEXT NOT NULL,
    all_groups      BOOLEAN NOT NULL,
    language        TEXT NOT NULL DEFAULT '',
    password        TEXT NOT NULL DEFAULT '',
    identity        TEXT NOT NULL DEFAULT '',
    link            TEXT NOT NULL DEFAULT '',
    link_made_by    BIGINT NOT NULL DEFAULT 0,
    link_expires_at BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE members (
    user_id    BIGINT NOT NULL,
    group_name TEXT NOT NULL,
    PRIMARY KEY (user_id, group_name)
) {{clustered}};

-- The user 0 is the radar's owner, who has no account.
ALTER TABLE sessions ADD COLUMN user_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN user_id BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN made_by BIGINT NOT NULL DEFAULT 0;
ALTER TABLE tokens ADD COLUMN read_only BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE tokens ADD COLUMN expires_at BIGINT NOT NULL DEFAULT 0;

-- What readers made of an event is kept for each group that judged it.
CREATE TABLE group_feedback (
    event_id   BIGINT NOT NULL REFERENCES events (id),
    kind       TEXT NOT NULL,
    group_name TEXT NOT NULL,
    at         BIGINT NOT NULL,
    PRIMARY KEY (event_id, kind, group_name)
) {{clustered}};
INSERT INTO group_feedback (event_id, kind, group_name, at)
SELECT f.event_id, f.kind, COALESCE(v.group_name, ''), f.at FROM feedback f LEFT JOIN verdicts v ON v.event_id = f.event_id;
DROP TABLE feedback;
ALTER TABLE group_feedback RENAME TO feedback;

-- The secrets that a stored reply has repeated, so that they stay hidden from viewers when no target has them any more.
CREATE TABLE repeated_secrets (
    target_id BIGINT NOT NULL REFERENCES targets (id),
    digest    BIGINT NOT NULL,
    name      TEXT NOT NULL,
    value     TEXT NOT NULL,
    PRIMARY KEY (target_id, digest)
) {{clustered}};
