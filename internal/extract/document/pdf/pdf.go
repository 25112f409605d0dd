// Package pdf reads the text of a PDF with PDFium. That runs as WebAssembly, where it can reach no file and no
// network, in a short-lived child of this program, so that its memory is given back and its crash harms nothing else.
package pdf

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"plfm-radar/internal/radar"
)

const (
	// maxStart is for compiling PDFium, which is done once and takes a small computer a while.
	maxStart    = 5 * time.Minute
	maxTime     = 60 * time.Second
	maxMemory   = 256 << 20
	maxPages    = 2000
	maxLetters  = 4_000_000
	maxChildren = 2
)

// Text is what a PDF says.
type Text struct {
	// Header and Footer have, once and without page numbers, the lines that most pages repeat.
	Header, Footer []string
	// Body has a paragraph as one cell, and a row of a table as several.
	Body [][]string
	// Scans has a digest for each page that is a picture.
	Scans []string
}

// answer is what a child has read.
type answer struct {
	Pages []page
	Scans []string
}

// These errors are worded by the caller.
var (
	ErrEncrypted = errors.New("encrypted")
	ErrDamaged   = errors.New("damaged")
)

// ErrInterrupted is in the error of a child that was killed or could not start, which says nothing against the file.
var ErrInterrupted = errors.New("interrupted")

// The child's exit statuses. Go's runtime takes 2 for a crash.
const (
	exitEncrypted = 10 + iota
	exitDamaged
	exitTooLong
	exitTooSlow
	exitNoMemory
)

var (
	children = make(chan struct{}, maxChildren)
	// starting lets one child compile PDFium for all.
	starting sync.Mutex
)

// Read returns the text of a PDF.
func Read(file []byte) (Text, error) {
	// PDFium would give the pages that it can still find, and the rest would seem to have been deleted.
	if isCutShort(file) {
		return Text{}, ErrDamaged
	}
	children <- struct{}{}
	defer func() { <-children }()
	output, err := ask(file)
	if err != nil {
		return Text{}, explain(err)
	}
	var read answer
	if err := json.Unmarshal(output, &read); err != nil {
		return Text{}, explain(err)
	}
	text := textOf(read.Pages)
	text.Scans = read.Scans
	return text, nil
}

// isCutShort looks past the last end mark, since a file that was amended or made for the web has several.
func isCutShort(file []byte) bool {
	end := bytes.LastIndex(file, []byte("%%EOF"))
	return end < 0 || bytes.Contains(file[end:], []byte(" 0 obj"))
}

// ask runs a child. It writes one byte once it has started, and then its answer as JSON.
func ask(file []byte) ([]byte, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// The child keeps its own time, so as to end even if this process is killed. This is for one that cannot.
	ctx, cancel := context.WithTimeout(context.Background(), maxChildren*maxStart+maxTime)
	defer cancel()
	child := exec.CommandContext(ctx, program, childArgument, cacheFolder())
	child.Env, child.Stdin = []string{}, bytes.NewReader(file)
	pipe, err := child.StdoutPipe()
	if err != nil {
		return nil, err
	}
	output := bufio.NewReader(pipe)
	starting.Lock()
	if err = child.Start(); err == nil {
		_, _ = output.ReadByte() // Wait says why there is none
	}
	starting.Unlock()
	if err != nil {
		return nil, err
	}
	written, err := io.ReadAll(output)
	return written, errors.Join(err, child.Wait())
}

func explain(err error) error {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	}
	switch status {
	case exitEncrypted:
		return ErrEncrypted
	case exitDamaged:
		return ErrDamaged
	case exitTooLong:
		return radar.Say("the PDF is longer than the limit of 2,000 pages or 4,000,000 characters", "PDF 超过 2,000 页或 4,000,000 个字符的上限").Err()
	case exitTooSlow:
		return radar.Say("reading the PDF took longer than the limit of %v seconds", "读取 PDF 的时间超过 %v 秒的上限", maxTime.Seconds()).Err()
	case exitNoMemory:
		return radar.Say("the PDF is damaged, or needs more than the limit of %d MiB of memory",
			"PDF 已损坏，或所需内存超过 %d MiB 的上限", maxMemory>>20).Err()
	default:
		cause := radar.Say("the process that reads PDFs failed (%v); the computer may be short of memory",
			"读取 PDF 的进程运行失败（%v）；可能是内存不足", err)
		return errors.Join(cause.Err(), ErrInterrupted)
	}
}

// cacheFolder is where compiled PDFium is kept; "" if there is nowhere. A service or container
// has no home to write to, and works in the radar's own folder.
func cacheFolder() string {
	home, _ := os.UserCacheDir() // it is "" without a home
	for _, parent := range []string{home, ".cache"} {
		folder := filepath.Join(parent, "plfm-radar", "pdfium")
		if parent != "" && os.MkdirAll(folder, 0o700) == nil && isOwn(folder) {
			return folder
		}
	}
	return ""
}

// isOwn reports whether this user, and no other, can write to a folder. What it holds is run as code.
func isOwn(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		return false
	}
	return os.Chmod(folder, 0o700) == nil // which fails for another's folder, and on a read-only disk
}
