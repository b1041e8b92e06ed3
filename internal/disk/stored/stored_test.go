package stored

import (
	"errors"
	"testing"
)

func TestDecodeTellsNewerFromDamaged(t *testing.T) {
	for _, c := range []struct {
		name, content  string
		fails, isNewer bool
	}{
		{"current", `{"schema_version": 1, "count": 3}`, false, false},
		{"byte order mark", "\ufeff" + `{"schema_version": 1, "count": 3}`, false, false},
		{"newer", `{"schema_version": 2, "count": 3}`, true, true},
		{"newer, with a key of another type", `{"count": [], "schema_version": 2}`, true, true},
		{"wrong type", `{"schema_version": 1, "count": []}`, true, false},
		{"cut short", `{"schema_version": 1, "cou`, true, false},
		{"empty", "", true, false},
	} {
		var file struct {
			SchemaVersion int `json:"schema_version"`
			Count         int `json:"count"`
		}
		err := Decode([]byte(c.content), &file, &file.SchemaVersion, 1)
		if (err != nil) != c.fails || errors.Is(err, ErrNewer) != c.isNewer {
			t.Errorf("%s: error %v", c.name, err)
		}
		if err == nil && file.Count != 3 {
			t.Errorf("%s: count is %d, want 3", c.name, file.Count)
		}
	}
}
