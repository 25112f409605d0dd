package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"plfm-radar/internal/radar"
)

// A push adds a row or two to a list of a thousand, often many times a second. So such a list is encoded
// in runs of rows, and the last encoding is kept: a run that is as it was is not encoded, compressed or
// decoded again. What is stored reads like any snapshot, and what is kept is only used for the very same bytes.
const (
	rowsInARun = 16 // on average
	// Longer or larger lists are not kept.
	maxKeptRows, maxKeptBytes = 2000, 4 << 20
)

// keptLists are shared out by the targets' rows, which bounds their memory.
var keptLists [4]atomic.Pointer[encodedList]

func keptList(target int64) *atomic.Pointer[encodedList] {
	return &keptLists[target%int64(len(keptLists))]
}

// encodedList is a snapshot with rows. It is never changed.
type encodedList struct {
	encoded
	runs []encodedRun
	// bare is the snapshot's JSON without its rows.
	bare []byte
}

type encodedRun struct {
	encoded
	// rows are as decoding gives them.
	rows []radar.Item
}

// PackPushedList is PackSnapshot for a target whose pushes add rows to a list.
func (r Reader) PackPushedList(ctx context.Context, target int64, at time.Time, state radar.State, reply radar.Document) (Packed, error) {
	if rows := len(state.Snapshot.Items); rows < rowsInARun || rows > maxKeptRows {
		return r.PackSnapshot(ctx, target, at, state, reply)
	}
	last := cmp.Or(keptList(target).Load(), &encodedList{})
	list, err := encodeList(state.Snapshot, last)
	if err != nil {
		return Packed{}, err
	}
	if len(list.content) <= maxKeptBytes {
		keptList(target).Store(list)
	}
	return r.packEncoded(ctx, target, at, state, reply, list.encoded, last.encoded)
}

// encodeList encodes a snapshot that has rows, with what it can take from the last list.
func encodeList(s radar.Snapshot, last *encodedList) (*encodedList, error) {
	known := map[string]encodedRun{}
	for _, run := range last.runs {
		known[run.rows[0].Key] = run
	}
	list := &encodedList{}
	pieces, comma := []encoded{framed([]byte(`{"items":[`))}, framed([]byte(","))
	var err error
	for rest := s.Items; len(rest) > 0; {
		// Keys decide where a run starts, so that a new row changes only its own.
		length := 1
		for length < len(rest) && hash(rest[length].Key)%rowsInARun != 0 {
			length++
		}
		run := known[rest[0].Key]
		if !reflect.DeepEqual(run.rows, rest[:length]) {
			run, err = encodeRun(rest[:length])
			if err != nil {
				return nil, err
			}
		}
		list.runs = append(list.runs, run)
		pieces = append(pieces, run.encoded, comma)
		rest = rest[length:]
	}
	s.Items = nil
	list.bare, err = marshal(s)
	if err != nil {
		return nil, err
	}
	end := []byte("]}")
	if len(list.bare) > len("{}") {
		end = append([]byte("],"), list.bare[1:]...)
	}
	pieces[len(pieces)-1] = framed(end)
	var contents, bodies [][]byte
	for _, piece := range pieces {
		contents = append(contents, piece.content)
		bodies = append(bodies, piece.body)
	}
	list.encoded = encoded{slices.Concat(contents...), slices.Concat(bodies...)}
	return list, nil
}

func encodeRun(rows []radar.Item) (run encodedRun, err error) {
	array, err := marshal(rows)
	if err != nil {
		return run, err
	}
	run.encoded = framed(array[1 : len(array)-1])
	err = json.Unmarshal(array, &run.rows)
	return run, err
}

// readState decodes a stored state, and takes its rows from the list if it was packed around that.
func (list *encodedList) readState(body []byte, into *radar.State) error {
	if list == nil {
		return packed(into)(body)
	}
	rest, isOwn := bytes.CutPrefix(bytes.TrimPrefix(body, stateStart.body), list.body)
	if !isOwn {
		return packed(into)(body)
	}
	rest, err := decompress(rest)
	if err != nil {
		return err
	}
	if err := packed(into)(slices.Concat(stateStart.content, list.bare, rest)); err != nil {
		return err
	}
	for _, run := range list.runs {
		for _, row := range run.rows {
			row.Fields = slices.Clone(row.Fields)
			row.Notes = maps.Clone(row.Notes)
			into.Snapshot.Items = append(into.Snapshot.Items, row)
		}
	}
	return nil
}
