package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// watch times --watch from the saving of one test file to its result.
func (b *bench) watch() error {
	t := &table{bench: b, name: "watch", title: "Save to result in `--watch`"}
	runners := b.pick("avril")
	if !t.wants(fiveHundred.name) || runners == nil {
		return nil
	}
	jobs, err := b.jobs(fiveHundred, runners)
	if err != nil {
		return err
	}
	j := jobs[0]
	j.args = []string{"--watch"}
	cmd := j.cmd(filepath.Join(b.root, "cache", j.family))
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() }()
	defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
	lines := bufio.NewScanner(stdout)
	awaitResult := func() bool {
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), "test result: ok") {
				return true
			}
		}
		return false
	}
	var runs []time.Duration
	for ok := awaitResult(); len(runs) < 11; {
		time.Sleep(200 * time.Millisecond)
		text := strings.Replace(testFile(7, 10, fmt.Sprintf("// edit %d", len(runs)), ""), headerMark, j.header, 1)
		began := time.Now()
		if err := os.WriteFile(filepath.Join(j.dir, "tests/group0/file7.test.ts"), []byte(text), 0o644); err != nil {
			return err
		}
		if !ok || !awaitResult() {
			return errors.New("--watch gave no result")
		}
		runs = append(runs, time.Since(began))
	}
	slices.Sort(runs)
	t.row(fiveHundred.name, []*timing{{job: j, median: runs[len(runs)/2]}})
	return nil
}
