package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// A process is one worker. It starts when it is first asked, and again after it has died.
type process struct {
	command []string
	grace   time.Duration

	running   *exec.Cmd
	in        io.WriteCloser
	out       *json.Decoder
	lastWords head
}

func (p *process) start() error {
	cmd := exec.Command(p.command[0], p.command[1:]...)
	p.lastWords = nil
	cmd.Stderr, cmd.WaitDelay = &p.lastWords, p.grace
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, cmd.Start()); err != nil {
		return fmt.Errorf("no worker could be started: %w", err)
	}
	p.running, p.in, p.out = cmd, in, json.NewDecoder(out)
	return nil
}

// stop ends the worker, and returns how it ended.
func (p *process) stop() error {
	cmd := p.running
	if p.running = nil; cmd == nil {
		return nil
	}
	p.in.Close()
	defer time.AfterFunc(p.grace, func() { cmd.Process.Kill() }).Stop()
	return cmd.Wait()
}

func (p *process) ask(ctx context.Context, timeout time.Duration, task, result any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if p.running == nil {
		if err := p.start(); err != nil {
			return err
		}
	}
	answered := make(chan error, 1)
	go func() { answered <- errors.Join(json.NewEncoder(p.in).Encode(task), p.out.Decode(result)) }()
	var overdue <-chan time.Time
	if timeout > 0 {
		overdue = time.After(timeout + p.grace)
	}
	for interrupted := ctx.Done(); ; {
		select {
		case <-interrupted:
			p.in.Close()
			interrupted, overdue = nil, time.After(p.grace)
		case <-overdue:
			p.running.Process.Kill()
			p.stop()
			<-answered
			return cmp.Or(context.Cause(ctx), context.DeadlineExceeded)
		case err := <-answered:
			if err == nil {
				return nil
			}
			err = cmp.Or(p.stop(), err)
			line, _, _ := strings.Cut(string(p.lastWords), "\n")
			return cmp.Or(context.Cause(ctx), fmt.Errorf("its worker died: %s", cmp.Or(line, err.Error())))
		}
	}
}

// A head keeps the start of a stream: of a crash, the message without the stacks.
type head []byte

func (h *head) Write(data []byte) (int, error) {
	const most = 300
	*h = append(*h, data[:min(len(data), most-len(*h))]...)
	return len(data), nil
}
