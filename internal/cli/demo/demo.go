// Package demo serves sample sites on loopback, and watches them through the real pipeline.
package demo

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
)

//go:embed demo.yaml
var configuration []byte

// Demo is the sample sites, and an engine that watches them from a temporary database.
type Demo struct {
	*engine.Engine
	world  *world
	sites  *http.Server
	folder string
}

// Open starts the sites. The dashboard's address is only checked here; the caller serves it.
func Open(ctx context.Context, language radar.Language, listen string, password radar.Secret, log *slog.Logger) (d *Demo, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d = &Demo{world: &world{language: cmp.Or(language, config.MachineLanguage()), start: time.Now().Truncate(time.Minute)}}
	d.sites = &http.Server{Handler: d.world.handler(), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = d.sites.Serve(listener) }() // it ends when Close is called
	if d.folder, err = os.MkdirTemp("", "radar-demo-"); err == nil {
		err = d.watch(ctx, map[string]string{
			"SITE": "http://" + listener.Addr().String(), "SECRET": rand.Text(),
			"RADAR_LISTEN": listen, "RADAR_PASSWORD": password.Reveal(), "RADAR_LANGUAGE": string(language),
		}, log)
	}
	if err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *Demo) watch(ctx context.Context, variables map[string]string, log *slog.Logger) error {
	for name, words := range names {
		variables[name] = d.world.say(words)
	}
	file, err := config.Parse(filepath.Join(d.folder, "demo.yaml"), configuration, func(name string) (string, bool) {
		value, set := variables[name]
		return value, set
	})
	if err == nil {
		err = file.CheckListen(ctx)
	}
	if err == nil {
		d.Engine, err = engine.Open(ctx, file, log)
	}
	return err
}

// Close stops the sites and removes the database.
func (d *Demo) Close() error {
	var err error
	if d.Engine != nil {
		err = d.Engine.Close()
	}
	return errors.Join(err, d.sites.Close(), os.RemoveAll(d.folder))
}

// say picks one side of "English|中文".
func (w *world) say(both string) string {
	english, chinese, _ := strings.Cut(both, "|")
	return radar.Phrase{EN: english, ZH: chinese}.In(w.language)
}
