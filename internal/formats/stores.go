package formats

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// jsonStore is a parsed JSON file that may be some runtime's list of jobs.
type jsonStore struct {
	file       *source.File
	root       *tree.Node
	lax, fault *tree.SyntaxError
}

// jsonStores are tried in order. Two runtimes use the name jobs.json, so each goes by the content.
var jsonStores = []struct {
	records func(r *reading, root *tree.Node) (list *tree.Node)
	read    func(r *reading, store jsonStore, records []*tree.Node)
	// tolerant marks a runtime that reads more than strict JSON.
	tolerant bool
}{
	{desktopRecords, readDesktopRegistry, false},
	{claudeTaskRecords, readClaudeTasks, false},
	{openClawRecords, readOpenClawJSON, true},
	{hermesRecords, readHermes, true},
}

func isJSON(e Entry) bool {
	return e.hasExtension(".json") || strings.HasPrefix(e.name(), "jobs.json.")
}

// hasStoreName reports whether the file's name and place are those of a runtime's own store.
func (e Entry) hasStoreName() bool {
	return e.name() == "jobs.json" && e.parent(1) == "cron" || e.name() == "scheduled_tasks.json" || e.name() == "scheduled-tasks.json"
}

func (r *reading) looksLikeStore() bool {
	head, _ := r.files.Head(r.Path, 8<<10)
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(head, `"`+key+`"`) })
	}
	return has("scheduledTasks") || has("schedule") && has("payload", "prompt", "jobs") || has("tasks") && has("cron")
}

func readJSONStore(r *reading) bool {
	if !r.hasStoreName() && !r.looksLikeStore() {
		return false
	}
	if r.inBackup() || !r.hasExtension(".json") {
		return r.skip("a backup, not a live store")
	}
	if r.isSample() {
		return r.skip("a sample, not a live store")
	}
	if live := r.liveStoreAbove(); live != "" && r.name() != "scheduled_tasks.json" {
		return r.skip("not a live store: its runtime reads only " + live)
	}
	store := jsonStore{file: r.open(nil, files.MaxStore)}
	if store.file == nil {
		return true
	}
	store.root, store.lax, store.fault = tree.JSON(store.file.Whole())
	for _, kind := range jsonStores {
		list := kind.records(r, store.root)
		if list == nil {
			continue
		}
		if !kind.tolerant {
			store.fault = cmp.Or(store.fault, store.lax)
		}
		r.reportFault(store)
		kind.read(r, store, r.objectsOf(list))
		return true
	}
	switch {
	case !r.hasStoreName():
		return false
	case store.fault != nil:
		r.reportFault(store)
	case r.ancestor(".openclaw", ".hermes", ".claude") != "" || store.root.Get("version").Number() > 1:
		r.unknownStore(placeOf(r.Path, store.root.Get("version"), workspace.FileStart(r.Path)), "its layout or version is not one that sweepd knows")
	default:
		r.skip("its content is not that of any job store that sweepd knows")
	}
	return true
}

func (r *reading) reportFault(store jsonStore) {
	if store.fault == nil {
		return
	}
	place := faultPlace(r.Path, store.file.Whole(), store.fault)
	finding := problem("store/invalid", reports.Error, place, "The store is not valid JSON, so its runtime may load none of its jobs: "+workspace.Clip(store.fault.Message, 200))
	if store.fault.OverLimit {
		finding = problem("file/too-large", reports.Error, place, "Was not fully checked: "+store.fault.Message)
	}
	finding.Gap = store.fault != store.lax
	r.Problems = append(r.Problems, finding)
}

// unknownStore reports a store that is not read, since guessing at it could call broken jobs healthy.
func (r *reading) unknownStore(place workspace.Place, why string) {
	finding := problem("store/invalid", reports.Warning, place, "The store was not checked: "+why)
	finding.Gap, finding.Help = true, "Update sweepd. Until then, check these jobs with the runtime's own tools."
	r.Problems = append(r.Problems, finding)
}

// knownVersion reports a store whose version is past the newest known.
func (r *reading) knownVersion(root *tree.Node, runtime string) bool {
	version := root.Get("version")
	if version == nil || version.Number() == 1 {
		return true
	}
	r.unknownStore(placeOf(r.Path, version, workspace.Place{}), fmt.Sprintf("it is version %s, and sweepd knows version 1 of %s's format", workspace.Clip(flatten(version), 20), runtime))
	return false
}

// objectsOf returns the records of a list. One that is no object is reported and hides no other.
func (r *reading) objectsOf(list *tree.Node) (records []*tree.Node) {
	for i, record := range list.Items() {
		if record.Is(tree.Map) {
			records = append(records, record)
		} else {
			place := placeOf(r.Path, record, workspace.Place{})
			r.Problems = append(r.Problems, problem("store/invalid", reports.Error, place, fmt.Sprintf("Entry %d of the store is not a job record", i+1)))
		}
	}
	return records
}

// storeJob adds the job of one record in a runtime's store.
func (r *reading) storeJob(format string, record *tree.Node) *workspace.Item {
	id := cmp.Or(record.Get("id", "jobId").String(), record.Key, record.Get("name").String(), fmt.Sprintf("%s#%d", filepath.Base(r.Path), len(r.Items)+1))
	item := r.newItem(workspace.KindJob, format, id)
	item.Place = placeOf(r.Path, cmp.Or(record.Get("id", "name"), record), item.Place)
	item.Name = record.Get("name", "title").String()
	item.Enabled = record.Get("enabled").Bool(true)
	item.Attended = record.Get("attended").Bool(false)
	item.Job.SchedulePlace, item.Job.Runs.Place = item.Place, item.Place
	return item
}

// checkBytes has a store searched for credentials and hidden characters outside its prompts too.
func checkBytes(item *workspace.Item, record *tree.Node) {
	for _, field := range record.Items() {
		if field.Is(tree.Map) || field.Is(tree.List) {
			checkBytes(item, field)
		} else if field.Is(tree.String) && len(field.Value) >= 16 {
			addText(item, field, workspace.Data)
		}
	}
}

// requireKind reports a field of the wrong type.
func requireKind(item *workspace.Item, field *tree.Node, kind tree.Kind, what string) {
	if field != nil && field.Kind != kind {
		addProblem(item, "store/invalid", reports.Error, at(item, field), fmt.Sprintf("The field %q of job %q must be %s", field.Key, item.ID, what))
	}
}

// isFileName reports whether an id from a store can safely be joined to a folder.
func isFileName(id string) bool { return filepath.IsLocal(id) && !strings.ContainsAny(id, `/\`) }
