package main

import (
	"context"
	"fmt"
	"os"

	"github.com/eksfix/eksfix/test/lab"
)

// scene is one command of the demo, and the exit code that it must give.
type scene struct {
	story, command string
	exitCode       int
}

func demo(ctx context.Context) error {
	fmt.Println("Starting a real control plane, and killing Helm in the middle of an upgrade...")
	return withScratchIncident(ctx, "pending-upgrade", func(l *lab.Lab) error {
		const deploy = "helm upgrade --install web " + lab.AppChart
		return play(l, []scene{
			{"Every deploy now fails.", deploy, 1},
			{"Ask why. The lock is seconds old, so the demo lowers --stale-after from 15m.", "kubectl eksfix scan --stale-after 0s", 1},
			{"See the plan.", "helm eksfix unlock web --stale-after 0s --dry-run", 0},
			{"Apply it.", "helm eksfix unlock web --stale-after 0s --yes", 0},
			{"The deploy works again.", deploy, 0},
		})
	})
}

func play(l *lab.Lab, scenes []scene) error {
	for _, s := range scenes {
		fmt.Printf("\n# %s\n$ %s\n", s.story, s.command)
		cmd := l.Command("/bin/sh", "-c", s.command)
		cmd.Env = append(cmd.Env, "TERM="+os.Getenv("TERM"), "NO_COLOR="+os.Getenv("NO_COLOR"))
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if err := cmd.Run(); cmd.ProcessState.ExitCode() != s.exitCode {
			return fmt.Errorf("the last command should have exited with %d: %w", s.exitCode, err)
		}
	}
	return nil
}
