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
