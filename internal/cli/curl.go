package cli

import (
	"io"
	"os"

	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// command returns what is to be watched, as typed on this machine.
func (add *addition) command(words describe.Reader, args []string) (curl.Command, error) {
	text := add.curl
	switch text {
	case "":
		return curl.Command{Request: fetch.Request{URL: radar.Secret(args[0]), Trusted: true}}, nil
	case "-":
		if info, err := os.Stdin.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			add.err.line(dim(words.Say("Paste the command, then press Enter and Ctrl-D (on Windows, Ctrl-Z and Enter).", "请粘贴命令，然后按回车和 Ctrl-D（Windows 上按 Ctrl-Z 再回车）。")))
		}
		pasted, err := io.ReadAll(io.LimitReader(os.Stdin, curl.MaxSize+1))
		if err != nil {
			return curl.Command{}, err
		}
		text = string(pasted)
	}
	command, err := curl.Parse(text)
	if err != nil {
		return command, usageError{err}
	}
	for _, note := range command.LeftOut {
		add.err.line(yellow(words.Say("left out", "已略去")), plain(": "+note.In(words.Language)))
	}
	if warning := command.Request.TLS.Warning(); !warning.IsZero() {
		add.warn(warning)
	}
	command.Request.Trusted = true
	return command, nil
}
