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
