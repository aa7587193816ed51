package report

import (
	"bytes"
	"context"
	"encoding/json"
	"encoding/xml"
	"html"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/modelc/modelc/checker"
	"github.com/modelc/modelc/internal/story"
)

const markup = `</script><img src=x> "é & ]]> {0}`

func set(name, value string) story.Changes { return story.Changes{{Name: name, Value: value}} }

// sample has markup wherever a user can put text, and a call that is undone.
func sample(t *testing.T) *Model {
	source, path := []byte("first "+markup+"\nsecond\nthird\n"), filepath.Join(t.TempDir(), "a é&#%.c")
	if err := os.WriteFile(path, source, 0o666); err != nil {
		t.Fatal(err)
	}
	trace := &story.Story{Steps: []story.Step{
		{Changed: set(markup, "0")},
		{Line: 2, Call: markup, Args: []string{}, Outcome: "reverted", Statements: []story.Step{{Line: 3, Source: markup, Changed: set(markup, "1")}}},
	}}
	game := &story.Composition{Exists: true, Services: []string{markup}, Nodes: []story.Configuration{{Target: markup, Services: []string{markup}}}}
	return &Model{File: path, Digest: Digest(source), Strict: true, Warnings: []string{path + ":2:5: " + markup}, Properties: []Property{
		{Name: markup, Formula: markup, Line: 1, Verdict: checker.Fails, Evidence: trace},
		{Name: "game", Verdict: checker.Holds, Summary: markup, Evidence: game},
		{Name: "slow", Verdict: checker.Unknown, Reason: markup},
		{Name: "known", Verdict: checker.Fails, ExpectedToFail: true},
		{Name: "mended", Verdict: checker.Holds, ExpectedToFail: true},
	}}
}

func written(t *testing.T, open func(io.Writer, string) Writer, m *Model) []byte {
	var out bytes.Buffer
	w := open(&out, "v1")
	if err := w.Add(m); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestJSONIsReadBackWhole(t *testing.T) {
	m := sample(t)
	read, err := Read("report", bytes.NewReader(written(t, func(out io.Writer, _ string) Writer { return NewJSON(out, Shard{}) }, m)))
	if err != nil || !reflect.DeepEqual(Merge(read), []*Model{m}) {
		t.Errorf("got %s, %v", marshal(read, ""), err)
	}
}

func TestJUnitFailsWhereTheExitStatusDoes(t *testing.T) {
	var got struct {
		Suite suite `xml:"testsuite"`
	}
	if err := xml.Unmarshal(written(t, func(out io.Writer, _ string) Writer { return NewJUnit(out) }, sample(t)), &got); err != nil {
		t.Fatal(err)
	}
	s := got.Suite
	if s.Tests != 6 || s.Failures != 3 || s.Errors != 1 || s.Cases[0].Name != markup || !strings.Contains(s.Cases[0].Failure.Text, "line 3: "+markup) {
		t.Errorf("got %+v", s)
	}
}

func TestSARIFPointsToTheSource(t *testing.T) {
	var log struct{ Runs []struct{ Results []result } }
	m := sample(t)
	if err := json.Unmarshal(written(t, NewSARIF, m), &log); err != nil {
		t.Fatal(err)
	}
	type summary struct {
		rule, level string
		line        int
	}
	var got []summary
	for _, r := range log.Runs[0].Results {
		got = append(got, summary{r.Rule, r.Level, r.Locations[0].Physical.Region.Line})
	}
	want := []summary{{"property-fails", "error", 3}, {"unknown", "warning", 1}, {"property-fails", "note", 1}, {"unexpected-pass", "error", 1}, {"warning", "error", 2}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	statement := log.Runs[0].Results[0].Flows[0].Threads[0].Steps[2]
	if uri, err := url.Parse(statement.Location.Physical.Artifact.URI); err != nil || !strings.HasSuffix(uri.Path, filepath.ToSlash(m.File)) {
		t.Errorf("the address is %v, %v", uri, err)
	}
	if statement.Depth != 1 || !strings.HasPrefix(statement.Location.Message.Text, strings.Replace(markup, "{0}", "{{0}}", 1)) {
		t.Errorf("the statement is %+v", statement)
	}
}

func TestPageLeavesOutASourceThatHasChanged(t *testing.T) {
	m := sample(t)
	if m.Digest = Digest(nil); bytes.Contains(written(t, NewHTML, m), []byte("third")) {
		t.Error("the page has the source")
	}
}

// The script goes through the trace, and notes the marked line and the variables at each step.
const driver = `<script>
const seen = [], text = selector => document.querySelector(selector).textContent;
document.querySelector(".finding").dispatchEvent(new Event("toggle"));
for (let i = 0; i < 4; i++) {
  seen.push(text(".source .now") + "|" + text(".state"));
  document.querySelector("[data-by='1']").click();
}
document.body.textContent = JSON.stringify([...seen, text(".claim b"), text(".box text:nth-of-type(2) title"), "images: " + document.images.length]);
</script>`

func TestPageInABrowser(t *testing.T) {
	browser, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not on the PATH")
	}
	page := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(page, append(written(t, NewHTML, sample(t)), driver...), 0o666); err != nil {
		t.Fatal(err)
	}
	args := strings.Fields("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom")
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, append(args, "--user-data-dir="+t.TempDir(), "file://"+page)...).Output()
	body := regexp.MustCompile(`<body>(\[.*\])`).FindSubmatch(dom)
	if err != nil || body == nil {
		t.Fatalf("%v\n%s", err, dom)
	}
	var got []string
	want := []string{"first " + markup + "|" + markup + "0", "second|" + markup + "0", "third|" + markup + "1", "third|" + markup + "0", markup, markup, "images: 0"}
	if err := json.Unmarshal([]byte(html.UnescapeString(string(body[1]))), &got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v\nwant %q", got, err, want)
	}
}
