package report

import (
	"bytes"
	"encoding/xml"
	"math/rand/v2"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// printed returns what a console without a writer has ready for stdout.
func printed(t *testing.T, c *Console) string {
	t.Helper()
	c.Flush()
	var out strings.Builder
	for _, waiting := range c.queue {
		data, err := c.spool.take(waiting)
		if err != nil {
			t.Fatal(err)
		}
		for len(data) > 0 {
			var text []byte
			_, text, data = firstRecord(data)
			out.Write(text)
		}
	}
	c.queue = nil
	return out.String()
}

func play(f *File, events ...Event) {
	for i := range events {
		f.Handle(&events[i], time.Unix(1, 0))
	}
}

func TestTerminationFailsAllThatIsLeft(t *testing.T) {
	console := new(Console)
	run := NewRun(console, Settings{})
	f := run.AddFile("./a_test.ts", 5)
	play(f,
		Event{Kind: Declare, ID: 1, Text: "it's outer"}, Event{Kind: Declare, ID: 2, Text: "later"}, Event{Kind: Start, ID: 1},
		Event{Kind: Declare, ID: 3, Parent: 1, Role: Step, Text: "inner"}, Event{Kind: Start, ID: 3},
		Event{Kind: Stdout, Text: "no newline"},
		Event{Kind: Stopping, ID: 3, Duration: time.Second, Failure: &Failure{Detail: "Error: timed out\n    at x", Timeout: true}},
		Event{Kind: End, ID: 3, Status: Passed}, Event{Kind: FileEnd})
	f.Close()
	run.Summarize()
	want := `Check ./a_test.ts
no newline
  FAILED - inner (1000ms)
    Error: timed out
        at x
    reproduce: avril test ./a_test.ts --filter='it'\''s outer' --seed=5
FAILED - it's outer (0ms)
  due to "inner"
FAILED - later (0ms)
  not run: the file stopped first
FAILED - ./a_test.ts (0 passed, 2 failed, 0 ignored, 0 filtered)
  terminated in "it's outer > inner": Error: timed out
test result: FAILED. 0 passed; 2 failed; 0 ignored; 0 filtered; 1 file.
`
	if got := printed(t, console); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestNoOddStreamIsGreen(t *testing.T) {
	declare, pass := Event{Kind: Declare, ID: 1}, Event{Kind: End, ID: 1, Status: Passed}
	for name, events := range map[string][]Event{
		"no verdict":        {declare},
		"failed afterwards": {declare, pass, {Kind: End, ID: 1}},
		"undeclared":        {{Kind: End, ID: 9}},
		"declared twice":    {declare, pass, declare},
		"unknown status":    {declare, {Kind: End, ID: 1, Status: 99}},
		"stopped too late":  {declare, pass, {Kind: Stopping, ID: 1}},
		"failed suite":      {{Kind: Declare, ID: 1, Role: Suite}, {Kind: End, ID: 1}},
	} {
		run := NewRun(new(Console), Settings{})
		play(run.AddFile("./a_test.ts", 0), append(events, Event{Kind: FileEnd})...)
		if run.OK() {
			t.Errorf("%s: the run passed", name)
		}
	}
}

func TestWaitingOutputSpillsToDiskInOrder(t *testing.T) {
	console := new(Console)
	first, second := console.open(), console.open()
	var want strings.Builder
	for i := 0; want.Len() < 3*spoolMemory; i++ {
		text := strings.Repeat(string(rune('a'+i%26)), 999)
		write(second, stdout+byte(i%2), text)
		want.WriteString(text)
	}
	if early := printed(t, console); early != "" || console.spool.inMemory > spoolMemory+2*chunkSize {
		t.Errorf("%d bytes printed out of turn, %d held in memory", len(early), console.spool.inMemory)
	}
	first.linef("first")
	first.close()
	if printed(t, console) != "first\n"+want.String() {
		t.Error("the output changed on its way")
	}
}

func hostileTexts() []string {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := strings.Split("' \" \\ $(x) ` * ~ ! # ; & < > ]]> = -- é \n \t {a,b} %0A", " ")
	texts := make([]string, 200)
	for i := range texts {
		for range random.IntN(6) {
			texts[i] += pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)]
		}
	}
	return texts
}

func TestCommandsSurviveAShell(t *testing.T) {
	args := hostileTexts()
	out, err := exec.Command("sh", "-c", `avril() { printf '%s|' "$@"; }; `+TestCommand(args)).Output()
	if want := "test|" + strings.Join(args, "|") + "|"; err != nil || string(out) != want {
		t.Errorf("got %q, %v; want %q", out, err, want)
	}
}

func TestJUnitKeepsAnyText(t *testing.T) {
	run := NewRun(new(Console), Settings{KeepPassed: true})
	f, texts := run.AddFile("./<a>.ts", 0), hostileTexts()
	for i, text := range texts {
		id := uint32(i + 1)
		play(f, Event{Kind: Declare, ID: id, Text: text}, Event{Kind: End, ID: id, Failure: &Failure{Detail: text + red + "\x00\xff"}})
	}
	var out bytes.Buffer
	var parsed struct {
		Cases []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err := run.WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal(out.Bytes(), &parsed); err != nil || len(parsed.Cases) != len(texts) {
		t.Fatalf("%d cases, %v", len(parsed.Cases), err)
	}
	for i, c := range parsed.Cases {
		if c.Name != texts[i] || c.Failure != texts[i]+"\ufffd\ufffd" {
			t.Errorf("%q came back as %+v", texts[i], c)
		}
	}
}
