package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestAnAssistantOnStandardInput(t *testing.T) {
	var fetched atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fetched.Add(1)
		fmt.Fprint(w, `{"price": 49}`)
	}))
	defer site.Close()
	file := filepath.Join(t.TempDir(), "radar.yaml")
	configure := func(fetch string) {
		text := "language: en\npassword: correct horse battery\ngroups: [{id: tax}, {id: hr}]\nfetch: {host_interval: 0s, proxy: direct" + fetch + "}"
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	elsewhere := t.TempDir()
	radar := func(line string) *exec.Cmd {
		command := exec.CommandContext(t.Context(), "radar", append(strings.Fields(line), "--config", file)...)
		command.Dir = elsewhere
		return command
	}
	run := func(line string) {
		if out, err := radar(line).CombinedOutput(); err != nil {
			t.Fatalf("%s: %s", line, out)
		}
	}
	// The client fails on any line of output that is not the protocol's.
	connect := func(line string) func(tool, arguments, want string) {
		client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
		session, err := client.Connect(t.Context(), &sdk.CommandTransport{Command: radar(line)}, nil)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = session.Close() }) // the test's end has ended it
		return func(tool, arguments, want string) {
			t.Helper()
			result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
			if err != nil {
				t.Fatal(err)
			}
			if text := result.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, want) {
				t.Errorf("%s, %s: no %q in\n%s", line, tool, want, text)
			}
		}
	}
	address := fmt.Sprintf(`{"url": "%s/kettle"}`, site.URL)

	configure("")
	owner := connect("mcp")
	owner("preview_address", address, "private")
	owner("add_target", address, "private")
	if fetched.Load() > 0 {
		t.Error("a private address was fetched")
	}

	configure(", allow_private: [127.0.0.0/8]")
	run("user add bo --role editor --group tax")
	run("user add cy --role viewer --group hr")
	editor, viewer := connect("mcp --user bo"), connect("mcp --user cy")
	editor("preview_address", address, `"price":49`)
	editor("add_target", address, `"added":"tax.`)
	owner("list_targets", `{}`, `"groups":["tax"]`)
	viewer("list_targets", `{}`, "Nothing was found")
	viewer("add_target", address, "can only read")
	connect("mcp --read")("add_target", address, "can only read")
	run("user remove bo")
	editor("list_targets", `{}`, `"error"`)

	lost := exec.CommandContext(t.Context(), "radar", "mcp")
	lost.Dir = elsewhere
	out, err := lost.CombinedOutput()
	if left, _ := os.ReadDir(elsewhere); err == nil || !strings.Contains(string(out), "--config") || len(left) > 0 {
		t.Errorf("without a configuration: %s, %v, leaving %v", out, err, left)
	}
}
