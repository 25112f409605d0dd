package store

import "context"

// CountRefusedSinceNotice counts the alerts that a channel's service refused for good, of those made since its latest notice.
func (r Reader) CountRefusedSinceNotice(ctx context.Context, channel string) (count int, err error) {
	_, err = r.one(ctx, `SELECT COUNT(*) FROM alerts WHERE channel = $1 AND `+failed+` AND NOT temporary
		AND id > (SELECT COALESCE(MAX(id), 0) FROM alerts WHERE channel = $1 AND kind = 'notice')`, list(channel), &count)
	return count, err
}
