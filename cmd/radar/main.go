// Command radar watches pages, feeds and APIs, and says exactly what changed.
package main

import (
	"os"
	_ "time/tzdata" // containers and Windows have no zone database

	"plfm-radar/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
