package pdf

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"os"
	"runtime/debug"
	"time"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

// PDFium's module comes without its licences. Embedding them has them listed and passed on with all the others.
//
//go:embed third_party
var _ embed.FS

const childArgument = "read-pdf-for-parent"

// The child is turned aside here and not in main, so that every program that links this package can be it, tests too.
func init() {
	if len(os.Args) == 3 && os.Args[1] == childArgument {
		os.Exit(serve(os.Args[2]))
	}
}

// serve is the whole of the child's life. It returns the exit status.
func serve(cache string) int {
	memory := make(reserved, maxMemory) // first of all, since memory that was used before has to be cleared
	debug.SetGCPercent(15)              // of a heap that counts all of that as in use
	limit := time.AfterFunc(maxStart, func() { os.Exit(exitTooSlow) })
	engine, err := start(cache, memory)
	if err != nil && cache != "" { // it is damaged, or its disk is full
		_ = os.RemoveAll(cache)
		engine, err = start("", memory)
	}
	if err != nil {
		return 1
	}
	limit.Reset(maxTime)
	if _, err := os.Stdout.WriteString("\n"); err != nil {
		return 1
	}
	file, err := io.ReadAll(os.Stdin)
	if err != nil {
		return 1
	}
	r := &reader{Pdfium: engine}
	pages, err := r.pages(file)
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		return exitEncrypted
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrFile), errors.Is(err, pdfiumerrors.ErrPage):
		return exitDamaged
	case errors.Is(err, errTooLong):
		return exitTooLong
	case err != nil: // PDFium aborts where it gets no memory
		return exitNoMemory
	case json.NewEncoder(os.Stdout).Encode(answer{pages, r.scans}) != nil:
		return exitDamaged // a position is not a number
	}
	return 0
}

func start(cache string, memory reserved) (pdfium.Pdfium, error) {
	const wasmPage = 64 << 10
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPage).
		WithDebugInfoEnabled(false)
	if cache != "" {
		compiled, err := wazero.NewCompilationCacheWithDir(cache)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(compiled)
	}
	// Without an FSConfig of its own, it would be given the whole file system.
	pool, err := webassembly.Init(webassembly.Config{
		Context:  experimental.WithMemoryAllocator(context.Background(), memory),
		MaxTotal: 1, RuntimeConfig: config, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
	})
	if err != nil {
		return nil, err
	}
	return pool.GetInstanceWithContext(context.Background())
}

// reserved is all the memory that PDFium may have. What it never touches costs nothing, and growing by copies would cost threefold.
type reserved []byte

func (m reserved) Allocate(_, _ uint64) experimental.LinearMemory { return m }

func (m reserved) Reallocate(size uint64) []byte { return m[:size] }

func (reserved) Free() {}

var errTooLong = errors.New("too long")

// reader reads one file. It frees only what would add up, since the process ends with it.
type reader struct {
	pdfium.Pdfium
	letters int
	scans   []string
}

func (r *reader) pages(file []byte) ([]page, error) {
	opened, err := r.OpenDocument(&requests.OpenDocument{File: &file})
	if err != nil {
		return nil, err
	}
	count, err := r.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil {
		return nil, err
	}
	if count.PageCount > maxPages {
		return nil, errTooLong
	}
	pages := make([]page, count.PageCount)
	for i := range pages {
		if pages[i], err = r.page(requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}}); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

func (r *reader) page(which requests.Page) (page, error) {
	if err := r.setUpright(which); err != nil {
		return nil, err
	}
	text, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: which})
	if err != nil {
		return nil, err
	}
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return nil, err
	}
	if r.letters += count.Count; r.letters > maxLetters {
		return nil, errTooLong
	}
	if count.Count <= maxStamp {
		if err := r.noteScan(which); err != nil {
			return nil, err
		}
	}
	var lines lineMaker
	for i := range count.Count {
		letter, at, err := r.letter(text.TextPage, i)
		if err != nil {
			return nil, err
		}
		lines.add(letter, at)
	}
	lines.endLine()
	_, err = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.TextPage})
	return lines.page, err
}

func (r *reader) letter(text references.FPDF_TEXTPAGE, index int) (rune, box, error) {
	code, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: index})
	if err != nil {
		return 0, box{}, err
	}
	letter := rune(code.Unicode)
	if unicode.IsSpace(letter) {
		return letter, box{}, nil
	}
	// The loose box is as high as the font, whatever the letter.
	loose, err := r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: index})
	if err != nil {
		return 0, box{}, err
	}
	return letter, box{Left: loose.Rect.Left, Right: loose.Rect.Right, Top: loose.Rect.Top, Bottom: loose.Rect.Bottom}, nil
}
