package harness

import (
	"avril/pkg/discovery"
	"avril/pkg/profile"
	"avril/pkg/report"
	"avril/pkg/stack"
)

// measure starts what --cpu-profile asks for. finish adds that, and --coverage, to the file's result.
func (f *File) measure() (finish func(*report.FileResult)) {
	o := f.runtime.Options
	if !o.Test.Coverage && o.Test.CPUProfileDir == "" {
		return func(*report.FileResult) {}
	}
	var stop func() (*profile.Profile, error)
	if o.Test.CPUProfileDir != "" {
		stop = profile.Start(f.guest.Isolate)
	}
	return func(result *report.FileResult) {
		f.emit(&report.Event{Kind: report.Measuring})
		if stop != nil {
			p, err := stop()
			if err == nil {
				p.Remap(f.sourceMap)
				err = p.Write(o.Test.CPUProfileDir, discovery.ArtifactName(discovery.Display(f.guest.Host.Entry, o.Cwd)))
			}
			if err != nil {
				result.Errors = append(result.Errors, report.Failure{Detail: "Error: --cpu-profile: " + err.Error()})
			}
		}
		if o.Test.Coverage {
			result.Coverage = f.runtime.Coverage.Encode(f.guest.TakeCounts(), f.guest.Session().SourceMap)
		}
	}
}

func (f *File) sourceMap(script string) *stack.Map {
	if m := f.guest.Module(script); m != nil {
		return f.guest.Session().SourceMap(m)
	}
	return nil
}
