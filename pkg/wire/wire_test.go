package wire

import (
	"errors"
	"math/rand/v2"
	"os"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"avril/pkg/options"
	"avril/pkg/report"
)

// TestMain doubles as a worker that plays seeded events and then dies without warning.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != WorkerArg {
		os.Exit(m.Run())
	}
	w, err := Connect()
	if err != nil {
		panic(err)
	}
	if _, err := w.Options(); err != nil {
		panic(err)
	}
	for {
		job, err := w.NextJob()
		if err != nil {
			os.Exit(0)
		}
		w.Emit(&report.Event{Kind: report.FileStart})
		switch job.Entry {
		case "hang":
			w.Flush()
			select {}
		case "play":
			for _, e := range randomEvents(job.Seed) {
				w.Emit(&e)
			}
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		}
		w.Emit(&report.Event{Kind: report.FileEnd})
	}
}

func randomEvents(seed uint64) []report.Event {
	random := rand.New(rand.NewPCG(seed, 0))
	events := make([]report.Event, 5000)
	for i := range events {
		e := report.Event{
			Kind: report.End, Status: report.Status(random.IntN(5)), ID: random.Uint32(), Parent: random.Uint32N(9),
			Duration: time.Duration(random.Int64()), Text: strings.Repeat("\xffé", random.IntN(90)),
		}
		if i%1000 == 0 {
			e.Failure = &report.Failure{Detail: strings.Repeat("x", random.IntN(4*ringSize)), Line: -i, Timeout: true}
			e.File = &report.FileResult{Errors: []report.Failure{{Path: "p"}}, Coverage: []byte{0, 1}}
		}
		events[i] = e
	}
	return events
}

func start(t *testing.T, jobs ...options.Job) *Link {
	t.Helper()
	link, err := Spawn(os.Args[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = syscall.Kill(link.Pid, syscall.SIGKILL)
		_, _ = syscall.Wait4(link.Pid, nil, 0, nil)
		link.Close()
	})
	link.SendOptions(&options.Options{})
	for i := range jobs {
		link.SendJob(&jobs[i])
	}
	link.Push()
	return link
}

func untilDeath(t *testing.T, link *Link) (events []report.Event) {
	t.Helper()
	for alive := true; alive; {
		alive = link.Wait()
		if err := link.Drain(func(e *report.Event) { events = append(events, *e) }); err != nil {
			t.Fatal(err)
		}
	}
	return events
}

func TestEveryEventSurvivesACrash(t *testing.T) {
	got := untilDeath(t, start(t, options.Job{Entry: "play", Seed: 7}))
	if want := randomEvents(7); !reflect.DeepEqual(got[1:], want) {
		t.Errorf("got %d events, which differ from the %d that were emitted", len(got)-1, len(want))
	}
}

func TestDismissalEndsABusyWorker(t *testing.T) {
	link := start(t, options.Job{Entry: "hang"}, options.Job{})
	link.Wait()
	link.Dismiss()
	if events := untilDeath(t, link); len(events) != 1 {
		t.Errorf("got %v, want one FileStart", events)
	}
}

func TestRecalledJobNeverStarts(t *testing.T) {
	link := start(t, options.Job{})
	link.Wait()
	if begun := link.Recall(); begun != 1 {
		t.Errorf("%d jobs began, want 1", begun)
	}
	link.SendJob(&options.Job{})
	link.Push()
	link.Wait()
	link.Dismiss()
	if events := untilDeath(t, link); len(events) != 2 {
		t.Errorf("got %v, want the first job's two events", events)
	}
}

func TestOptionsCrossUnchanged(t *testing.T) {
	want := options.Options{
		Cwd:       "/not\xffutf8",
		Authority: options.Authority{Allow: map[string][]string{"read": nil, "net": {"a", ""}}},
		Test:      options.Test{Timeout: new(time.Duration(0)), Shuffle: true},
	}
	message := appendMessage(nil, &want)[prefixSize:]
	var got options.Options
	if err := decodeMessage(message, &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for n := range message {
		if err := decodeMessage(message[:n], new(options.Options)); !errors.Is(err, ErrCorrupt) {
			t.Errorf("the first %d bytes decoded with error %v", n, err)
		}
	}
}
