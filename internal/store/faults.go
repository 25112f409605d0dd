package store

import (
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"plfm-radar/internal/radar"
)

// fault is a failure of the database itself, worded as advice. It leaves out
// the address and the user, since /healthz shows it without a password.
type fault struct {
	advice radar.Phrase
	cause  error
}

func (f fault) Error() string   { return f.advice.EN }
func (f fault) Unwrap() []error { return []error{f.advice.Err(), f.cause} }

// Explain words an error of the database that is a fault of its file or disk, a lock or a lost connection. It returns any other as it is.
func Explain(err error) error {
	if advice := advise(err); !advice.IsZero() {
		return fault{advice, err}
	}
	return err
}

func advise(err error) radar.Phrase {
	if err == nil {
		return radar.Phrase{}
	}
	var state string
	server, answered := errors.AsType[*pgconn.PgError](err)
	if answered {
		state = server.Code
	}
	_, refused := errors.AsType[*pgconn.ConnectError](err)
	switch code := sqliteCode(err); {
	case code == sqlite3.SQLITE_FULL, state == "53100":
		return radar.Say("the database's disk is full; free some space", "数据库所在磁盘已满，请释放空间")
	case code == sqlite3.SQLITE_IOERR:
		return radar.Say("the database's disk failed a read or a write; check it, and its free space", "数据库所在磁盘读写失败，请检查磁盘及其剩余空间")
	case code == sqlite3.SQLITE_CANTOPEN, code == sqlite3.SQLITE_READONLY:
		return radar.Say("unable to open database file for writing; check that this user may write to the file and its folder", "无法写入数据库文件，请确认当前用户对该文件及其所在文件夹有写权限")
	case code == sqlite3.SQLITE_NOTADB, code == sqlite3.SQLITE_CORRUPT:
		return radar.Say("the database file is damaged, or is no database; restore a backup", "数据库文件已损坏或不是数据库，请从备份恢复")
	case code == sqlite3.SQLITE_BUSY, state == "55P03":
		return radar.Say("the database is locked by another process; end that one's transaction", "数据库被另一个进程锁定，请结束该进程的事务")
	case errors.Is(err, errSilent):
		return radar.Say("PostgreSQL did not answer in time; check the server and the network", "PostgreSQL 未及时应答，请检查服务器和网络")
	case answered && isLost(err):
		return radar.Say("PostgreSQL ended the connection: %s", "PostgreSQL 结束了连接：%s", server.Message)
	case answered && refused:
		return radar.Say("PostgreSQL refuses the connection (SQLSTATE %s); its log says why", "PostgreSQL 拒绝连接（SQLSTATE %s），原因见其日志", state)
	case refused, isLost(err):
		return radar.Say("PostgreSQL cannot be reached; check the server and the network", "无法连接 PostgreSQL，请检查服务器和网络")
	}
	return radar.Phrase{}
}

// faultOr returns err if it is the database's own fault, and otherwise other.
func faultOr(err, other error) error {
	if advise(err).IsZero() {
		return other
	}
	return err
}

// isLost reports whether a connection to PostgreSQL is gone.
func isLost(err error) bool {
	if server, ok := errors.AsType[*pgconn.PgError](err); ok {
		return strings.HasPrefix(server.Code, "57P") || server.Code == "25P03" // shut down, terminated, or idle for too long
	}
	_, broke := errors.AsType[*net.OpError](err)
	return broke || errors.Is(err, driver.ErrBadConn) || errors.Is(err, io.ErrUnexpectedEOF)
}

// sqliteCode returns the primary result code of an error, or 0.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[*modernc.Error](err); ok {
		return e.Code() & 0xff
	}
	return 0
}

func isLockTimeout(err error) bool {
	server, answered := errors.AsType[*pgconn.PgError](err)
	return answered && server.Code == "55P03"
}

func isBusy(err error) bool { return sqliteCode(err) == sqlite3.SQLITE_BUSY }
