package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

const healthTimeout = 5 * time.Second

func (a *app) healthCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "health",
		Short: "Ask the running radar whether it works",
		Long: "Ask the running radar's /healthz whether it works, and exit with 0 if so and 1 if not.\n" +
			"It reads only `listen` from the configuration, so it needs neither the password nor the database.",
		Args: takes(0, 0),
		RunE: func(command *cobra.Command, _ []string) error {
			listen, err := a.listenAddress()
			if err != nil {
				// Docker reserves exit status 2, so this is not reported as a bad configuration.
				return radar.Say("cannot tell where the radar listens: %v; RADAR_LISTEN can say so", "无法确定雷达的监听地址：%v；可用 RADAR_LISTEN 指定", err).Err()
			}
			if err := askHealth(command.Context(), reachable(listen)); err != nil {
				return err
			}
			a.out.line(plain("ok"))
			return nil
		},
	}
}

// listenAddress reads `listen` alone: the radar runs on while the rest of its file is wrong, and its secrets may not be set here.
func (a *app) listenAddress() (string, error) {
	var only radar.Fields
	if os.Getenv("RADAR_LISTEN") == "" {
		text, err := os.ReadFile(a.path())
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || !a.isDefaultPath()) {
			return "", err
		}
		settings, err := config.Settings(string(text))
		if err != nil {
			return "", err
		}
		only.Set("listen", settings.Get("listen"))
	}
	file, err := config.Parse(a.path(), []byte(config.YAML(radar.Object(only))), os.LookupEnv)
	if err != nil {
		return "", err
	}
	return file.Listen, nil
}

// reachable turns an address that stands for every interface into loopback.
func reachable(listen string) string {
	if host, port, err := net.SplitHostPort(listen); err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return listen
}

func askHealth(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/healthz", nil)
	if err != nil {
		return err
	}
	// A bare transport takes no proxy from the environment.
	reply, err := (&http.Client{Transport: &http.Transport{}, Timeout: healthTimeout}).Do(request)
	if err != nil {
		return radar.Say("no radar answers at %s: %v; is `radar serve` running?", "%s 上没有雷达响应：%v；`radar serve` 是否在运行？", address, errors.Unwrap(err)).Err()
	}
	defer func() { _ = reply.Body.Close() }() // it was only read
	if reply.StatusCode == http.StatusOK {
		return nil
	}
	reason, _ := io.ReadAll(io.LimitReader(reply.Body, 1<<10)) // the status alone is an answer
	return radar.Say("%s answers %s: %s", "%s 返回 %s：%s", address, reply.Status, strings.TrimSpace(string(reason))).Err()
}
