package lab

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

// Process is a program running in the background.
type Process struct {
	cmd    *exec.Cmd
	log    string
	exited chan struct{}
}

// Background starts a command with its output in a log file.
func Background(cmd *exec.Cmd, log string) (*Process, error) {
	file, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	cmd.Stdout, cmd.Stderr = file, file
	dieWithParent(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd, log, make(chan struct{})}
	go func() {
		_ = cmd.Wait()
		close(p.exited)
	}()
	return p, nil
}

func (l *Lab) spawn(program string, args ...string) (*Process, error) {
	p, err := Background(l.Command(program, args...), filepath.Join(l.Dir, filepath.Base(program)+".log"))
	if err == nil {
		l.stops = append(l.stops, p.Kill)
	}
	return p, err
}

// Kill sends SIGKILL and waits for the end.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// Signal sends a signal.
func (p *Process) Signal(signal os.Signal) error { return p.cmd.Process.Signal(signal) }

// Wait returns the exit code and the output.
func (p *Process) Wait() (int, string) {
	<-p.exited
	return p.cmd.ProcessState.ExitCode(), p.Output()
}

// Output is what the process has printed so far.
func (p *Process) Output() string {
	output, _ := os.ReadFile(p.log)
	return string(output)
}

// await retries until ready succeeds, and gives up at once if the process ends.
func (p *Process) await(ctx context.Context, ready func() error) error {
	return Eventually(ctx, func() error {
		select {
		case <-p.exited:
			output := p.Output()
			return finalError{fmt.Errorf("%s ended early:\n%s", p.cmd, output[max(0, len(output)-2000):])}
		default:
			return ready()
		}
	})
}

var reserved sync.Map

// reservePorts picks free ports below the ephemeral range, so that neither an
// outgoing connection nor another lab takes one before its server binds it.
func reservePorts(n int) (ports []int, release func(), err error) {
	for tries := 0; len(ports) < n; tries++ {
		port := 10000 + rand.IntN(20000)
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
		if err != nil && tries > 100 {
			return nil, nil, err
		}
		if err == nil && listener.Close() == nil {
			if _, taken := reserved.LoadOrStore(port, true); !taken {
				ports = append(ports, port)
			}
		}
	}
	return ports, func() {
		for _, port := range ports {
			reserved.Delete(port)
		}
	}, nil
}
