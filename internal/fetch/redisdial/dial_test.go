package redisdial

import (
	"io"
	"net"
	"testing"

	"plfm-radar/internal/radar"
)

func TestARefusalDoesNotRepeatThePassword(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		if conn, err := listener.Accept(); err == nil {
			_, _ = io.WriteString(conn, "-ERR unknown command 'AUTH', with args beginning with: 's3cr3t' \r\n")
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	_, err = Dial(t.Context(), radar.Secret("redis://:s3cr3t@"+listener.Addr().String()), true, nil)
	if err == nil || err.Error() != "ERR unknown command 'AUTH'" {
		t.Errorf("got %v", err)
	}
}
