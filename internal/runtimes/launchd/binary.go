package launchd

import (
	"errors"
	"fmt"

	"howett.net/plist"

	"github.com/sweepd/sweepd/internal/text/source"
)

// maxBinary is small because each two bytes of a binary list can repeat any of its values.
const maxBinary = 64 << 10

// binaryJob holds the keys that are read. Decoding into fixed types keeps values that nest each other from multiplying.
type binaryJob struct {
	Label                 string            `plist:",omitempty"`
	Disabled              bool              `plist:",omitempty"`
	EnvironmentVariables  map[string]string `plist:",omitempty"`
	KeepAlive             *presence         `plist:",omitempty"`
	Program               string            `plist:",omitempty"`
	ProgramArguments      []string          `plist:",omitempty"`
	StandardErrorPath     string            `plist:",omitempty"`
	StandardOutPath       string            `plist:",omitempty"`
	StartCalendarInterval *calendars        `plist:",omitempty"`
	StartInterval         *int              `plist:",omitempty"`
	WorkingDirectory      string            `plist:",omitempty"`
}

// presence is a flag that a dictionary of conditions may stand in for.
type presence bool

func (p *presence) UnmarshalPlist(decode func(any) error) error {
	*p = decode((*bool)(p)) != nil || *p
	return nil
}

type calendar struct {
	Minute, Hour, Day, Weekday, Month *int `plist:",omitempty"`
}

// calendars is one dictionary or a list of them.
type calendars []calendar

func (c *calendars) UnmarshalPlist(decode func(any) error) error {
	if *c = make(calendars, 1); decode(&(*c)[0]) == nil {
		return nil
	}
	*c = nil
	return decode((*[]calendar)(c))
}

// binaryAsXML writes a binary list as XML, so that one reader serves both and findings have a text to quote.
func binaryAsXML(raw []byte) (file *source.File, err error) {
	defer func() {
		// The library indexes past the end of a damaged list.
		if cause := recover(); cause != nil {
			file, err = nil, fmt.Errorf("the binary property list is damaged: %v", cause)
		}
	}()
	var job binaryJob
	if _, err := plist.Unmarshal(raw, &job); err != nil {
		return nil, err
	}
	size := 0
	for _, word := range job.ProgramArguments {
		size += len(word)
	}
	for name, value := range job.EnvironmentVariables {
		size += len(name) + len(value)
	}
	if size > 16*maxBinary {
		return nil, errors.New("its arguments and variables come to more than 1 MiB")
	}
	written, err := plist.MarshalIndent(job, plist.XMLFormat, "\t")
	if err != nil {
		return nil, err
	}
	return source.FromString(string(written)), nil
}
