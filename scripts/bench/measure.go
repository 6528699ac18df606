package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	maxRuns = 31
	// budget is how long one runner is given on one row. A run that takes longer is made once.
	budget = 2 * time.Second
	// longBudget is for tables that compare avril with itself, where the differences are small.
	longBudget = 20 * time.Second
	// giveUp ends a peer that hangs.
	giveUp = time.Minute
)

// timing is one runner's result on one row. A zero median says that it got the tests wrong.
type timing struct {
	*job
	runs   []time.Duration
	spent  time.Duration
	median time.Duration
	// peak is in bytes.
	peak int64
}

// once runs the job with its output going to a file, so that no reader competes for a core.
func (b *bench) once(j *job, cache string, meanwhile func(pid int, done <-chan struct{})) (time.Duration, error) {
	output, err := os.Create(filepath.Join(b.root, "output"))
	if err != nil {
		return 0, err
	}
	defer func() { _ = output.Close() }()
	cmd := j.cmd(cache)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = output, output, &syscall.SysProcAttr{Setsid: true}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer time.AfterFunc(giveUp, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }).Stop()
	var took time.Duration
	done := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the count of passed tests is the judge
		took = time.Since(began)
		close(done)
	}()
	if meanwhile != nil {
		meanwhile(cmd.Process.Pid, done)
	}
	<-done
	text, err := os.ReadFile(output.Name())
	if err != nil {
		return 0, err
	}
	return took, j.verify(text)
}

// Two rounds come before those that are timed.
const (
	fillRound   = -1
	memoryRound = 0
)

// measure times the jobs in turn, so that a drift in the machine's speed falls on all of them.
func (t *table) measure(jobs []*job, cold bool) ([]*timing, error) {
	var all []*timing
	for _, j := range jobs {
		all = append(all, &timing{job: j})
	}
	limit := budget
	if t.against == nil {
		limit = longBudget
	}
	for round := fillRound; round <= maxRuns; round++ {
		for _, each := range all {
			if each.spent > limit || round == fillRound && cold || round == memoryRound && !t.memory {
				continue
			}
			cache := filepath.Join(t.root, "cache", each.family)
			if cold {
				cache += "-cold"
				if err := os.RemoveAll(cache); err != nil {
					return nil, err
				}
			}
			if err := each.sample(t.bench, cache, round); err != nil {
				return nil, err
			}
		}
	}
	for _, each := range all {
		if slices.Sort(each.runs); len(each.runs) > 0 {
			each.median = each.runs[len(each.runs)/2]
		}
	}
	return all, nil
}

func (t *timing) sample(b *bench, cache string, round int) error {
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	var watch func(int, <-chan struct{})
	if round == memoryRound {
		watch = t.watchMemory
	}
	took, err := b.once(t.job, cache, watch)
	// The samples can miss most of a short run.
	for spent := took; watch != nil && err == nil && spent < 100*time.Millisecond; spent += took {
		took, err = b.once(t.job, cache, watch)
	}
	switch {
	case err != nil && t.family == "avril":
		return err
	case err != nil:
		fmt.Fprintln(os.Stderr, err)
		t.runs, t.spent = nil, 2*longBudget
	case round > memoryRound:
		t.runs, t.spent = append(t.runs, took), t.spent+took
	}
	return nil
}

// watchMemory keeps the largest sum of the proportional set sizes in the runner's process tree.
func (t *timing) watchMemory(pid int, done <-chan struct{}) {
	for {
		t.peak = max(t.peak, sessionMemory(strconv.Itoa(pid)))
		select {
		case <-done:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

func sessionMemory(session string) (total int64) {
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		stat, _ := os.ReadFile(dir + "/stat")
		if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) < 4 || fields[3] != session {
			continue
		}
		rollup, _ := os.ReadFile(dir + "/smaps_rollup")
		if _, rest, ok := strings.Cut(string(rollup), "\nPss:"); ok {
			kb, _ := strconv.ParseInt(strings.Fields(rest)[0], 10, 64)
			total += kb << 10
		}
	}
	return total
}
