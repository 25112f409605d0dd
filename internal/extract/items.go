package extract

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

const (
	maxRows       = 200_000
	maxRawBytes   = 64 << 10
	summaryLength = 200
)

// itemRules are compiled Items.
type itemRules struct {
	// rows is nil for a feed that is read unaided.
	rows *selector
	layout
	keyFields []string
	// addRank is true where the position gives the rank.
	addRank    bool
	addSummary bool
	allowEmpty bool
	// origin lists the settings beside the selector that decide which rows there are.
	origin recipe
}

// rows are the source rows of a reply, whatever its format.
type rows struct {
	count  int
	record func(row int) radar.Record
	source func(row int) string
	ttl    time.Duration
	// hashes identify the sources of a feed's rows, where each is read by itself.
	hashes []uint64
}

func (rd *reading) rows(rules *itemRules, in scope) (rows, error) {
	if rules.rows == nil {
		return rd.feedRows(rules)
	}
	return rd.selectRows(rules, in)
}

func (rd *reading) selectRows(rules *itemRules, in scope) (rows, error) {
	if in.tree == nil {
		values := rules.rows.jsonPath.rows(in.json, in.budget)
		return rows{
			count: len(values),
			record: func(i int) radar.Record {
				return rd.record(&rules.layout, scope{json: values[i], budget: in.budget}, nil)
			},
			source: func(i int) string { return jsonSource(values[i]) },
		}, nil
	}
	nodes, err := rules.rows.nodes(in.tree)
	hasColumns := slices.ContainsFunc(rules.fields, func(f *field) bool { return f.selector != nil && f.selector.column != "" })
	return rows{
		count: len(nodes),
		record: func(i int) radar.Record {
			row := scope{tree: in.tree, node: nodes[i]}
			if hasColumns {
				row.cells = cellsOf(row.node, in.tree.budget)
			}
			return rd.record(&rules.layout, row, nil)
		},
		source: func(i int) string { return in.tree.source(nodes[i]) },
		ttl:    in.tree.ttl(),
	}, err
}

// TooManyRows names the limit that a count of rows is past; it is zero for one within it.
func TooManyRows(count int) radar.Phrase {
	if count <= maxRows {
		return radar.Phrase{}
	}
	return radar.Say("the reply has %d rows, over the limit of 200,000; narrow `items.select` or ask the source for fewer",
		"响应有 %d 行，超过 200,000 行的上限；请收窄 `items.select` 或减少请求的数量", count)
}

// items turns rows into the items, raw rows and defect of a Result.
func (rd *reading) items(rules *itemRules, from rows) (Result, error) {
	if limit := TooManyRows(from.count); !limit.IsZero() {
		return Result{}, limit.Err()
	}
	result := Result{TTL: from.ttl}
	usable := make([]keyedRow, 0, from.count)
	lacking := make([]int, len(rules.fields))
	for i := range from.count {
		if rd.reply.budget.spent() {
			break
		}
		record := from.record(i)
		for j := range rules.fields {
			if record.Fields[j].Value.IsNull() {
				lacking[j]++
			}
		}
		if key := rules.usableKey(record); key != "" {
			usable = append(usable, keyedRow{key: key, row: i, record: record})
		}
	}
	usable = tellApart(usable, rules.fields)
	result.Defect = rd.itemDefect(rules, from.count, len(usable), lacking)
	if len(usable) == 0 {
		return result, nil
	}
	result.Snapshot.Items = make([]radar.Item, len(usable))
	sourceRows := make([]int, len(usable))
	for i, row := range usable {
		rules.derive(&row.record.Fields, i+1)
		result.Snapshot.Items[i], sourceRows[i] = radar.Item{Key: row.key, Record: row.record}, row.row
		if from.hashes != nil {
			result.Prints = append(result.Prints, printOf(from.hashes[row.row], row.record))
		}
	}
	result.Raw = func(item int) string {
		raw := from.source(sourceRows[item])
		if len(raw) > maxRawBytes {
			return firstBytes(raw, maxRawBytes-len(cutMark)) + cutMark
		}
		return raw
	}
	return result, nil
}

// usableKey is "" for a row that lacks a key or a required field.
func (rules *itemRules) usableKey(record radar.Record) string {
	for i, f := range rules.fields {
		if f.required && record.Fields[i].Value.IsNull() {
			return ""
		}
	}
	return keyOf(record.Fields, rules.keyFields)
}

func (rules *itemRules) derive(fields *radar.Fields, position int) {
	if rules.addSummary {
		summary := firstRunes(fields.Get(radar.FieldContent).String(), summaryLength)
		fields.Set(radar.FieldSummary, nonEmpty(summary))
	}
	// Few entries of a feed have an attachment, and the others are spared its name.
	if rules.rows == nil {
		*fields = slices.DeleteFunc(*fields, func(f radar.Field) bool { return f.Name == fieldAttachment && f.Value.IsNull() })
	}
	if rules.addRank {
		fields.Set(radar.FieldRank, radar.Int(int64(position)))
	}
}

// itemDefect judges the rows; lacking counts, for each field, the rows without it.
func (rd *reading) itemDefect(rules *itemRules, count, usable int, lacking []int) Defect {
	var defect Defect
	for i, f := range rules.fields {
		if count > 0 && lacking[i] == count {
			rd.warnUnmatched(f)
		}
		if count > 0 && f.required && 2*lacking[i] >= count && defect.IsZero() {
			defect.Code = "rows_lack:" + f.name
			defect.Phrase = radar.Say("the required field %q is missing from %d of %d rows",
				"必填字段 %[1]q 在 %[3]d 行中有 %[2]d 行缺失", f.name, lacking[i], count)
		}
	}
	switch {
	case !defect.IsZero() || usable > 0 || rules.allowEmpty:
		return defect
	case count > 0 && slices.ContainsFunc(rules.fields, func(f *field) bool { return f.required }):
		defect.Code = "no_usable_rows"
		defect.Phrase = radar.Say("none of the %d rows has both a key (%s) and every required field", "%d 行中没有一行同时具有键（%s）和全部必填字段",
			count, strings.Join(rules.keyFields, ", "))
	case count > 0:
		defect.Code = "no_usable_rows"
		defect.Phrase = radar.Say("none of the %d rows has a value to use as its key (%s)", "%d 行中没有一行具有可作为键的值（%s）",
			count, strings.Join(rules.keyFields, ", "))
	case rules.rows == nil:
		// A feed says by itself that it is sound, even without entries.
	default:
		defect.Code = "no_rows"
		defect.Phrase = radar.Say("%q matches no rows; the reply is %s; check the selector, or set `allow_empty` if the list may be empty",
			"%q 未匹配到任何行；响应是%s；请检查选择器，若列表可以为空则设置 `allow_empty`", rules.rows.text, rd.reply.describe())
	}
	return defect
}

func (rd *reading) warnUnmatched(f *field) {
	if f.selector != nil {
		rd.warn(f, func() radar.Phrase { return radar.Say("%q finds nothing", "%q 未找到任何内容", f.selector.text) })
	}
}
