package runner

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"avril/pkg/discovery"
)

// fileLog is the copy of one attempt's output in its folder under --log-dir.
type fileLog struct {
	file *os.File
	*bufio.Writer
}

func (r *run) openLog(t *task) error {
	if r.config.LogDir == "" || t.log != nil {
		return nil
	}
	dir, err := makeLogFolder(r.config.LogDir, t.file.Name)
	if err != nil {
		return fmt.Errorf("--log-dir: %w", err)
	}
	file, err := os.Create(filepath.Join(dir, "output.log"))
	if err != nil {
		return fmt.Errorf("--log-dir: %w", err)
	}
	t.log = &fileLog{file, bufio.NewWriter(file)}
	t.file.Log, t.job.LogDir = t.log, dir
	if r.config.LogDirEnv != "" {
		t.job.Env = []string{r.config.LogDirEnv + "=" + dir}
	}
	return nil
}

// makeLogFolder never reuses a folder, so removing it later removes only this run's files.
func makeLogFolder(parent, fileName string) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", err
	}
	name := discovery.ArtifactName(fileName)
	dir := filepath.Join(parent, name)
	for n := 2; ; n++ {
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
		dir = filepath.Join(parent, fmt.Sprintf("%s-%d", name, n))
	}
}

func (r *run) closeLog(t *task) {
	if t.log == nil {
		return
	}
	err := errors.Join(t.log.Flush(), t.log.file.Close())
	t.log, t.file.Log = nil, nil
	if t.file.OK() {
		err = os.RemoveAll(t.job.LogDir)
	} else {
		t.file.Note("logs kept in " + discovery.Display(t.job.LogDir, r.config.Options.Cwd))
	}
	if err != nil {
		r.console.Warn("warning: --log-dir: " + err.Error())
	}
}
