// Command lab runs the lab for people: as a demo, left up to play in, or to make the examples.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/eksfix/eksfix/test/lab"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "lab:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer lab.StopMoto()
	switch {
	case len(args) == 1 && args[0] == "demo":
		return demo(ctx)
	case len(args) == 1 && args[0] == "examples":
		return examples(ctx)
	case len(args) == 1 && args[0] == "picture":
		return picture()
	case len(args) == 2 && args[0] == "up":
		return up(ctx, args[1])
	case len(args) == 2 && args[0] == "serve":
		return serve(ctx, args[1])
	case len(args) == 1 && args[0] == "down":
		return down(ctx)
	}
	return errors.New("usage: lab demo | examples | picture | up INCIDENT | down")
}

// withIncident stages an incident in a lab under dir, and removes the lab when use returns.
func withIncident(ctx context.Context, name, dir string, use func(*lab.Lab) error) error {
	incident, err := lab.FindIncident(name)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	l, err := lab.Start(ctx, "demo", dir)
	if err != nil {
		return err
	}
	defer l.Stop()
	if err := l.InstallPlugins(filepath.Join(lab.Root(), "bin", "kubectl-eksfix")); err != nil {
		return err
	}
	if err := incident(ctx, l); err != nil {
		return err
	}
	return use(l)
}

// withScratchIncident is withIncident in a temporary directory.
func withScratchIncident(ctx context.Context, name string, use func(*lab.Lab) error) error {
	dir, err := os.MkdirTemp("", "eksfix-lab-")
	if err != nil {
		return err
	}
	return withIncident(ctx, name, dir, use)
}
