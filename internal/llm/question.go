package llm

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sweepd/sweepd/internal/text/secret"
)

// Question is a task for the model and the fields of its answer.
type Question struct {
	// Name identifies the schema to the provider.
	Name         string
	Instructions string
	Fields       []Field
}

// Field is one key of an answer.
type Field struct {
	name   string
	schema schema
	// check returns the value in its canonical form.
	check    func(raw json.RawMessage) (any, error)
	optional bool
}

// schema is the part of JSON Schema that every provider accepts. Ranges are checked in code.
type schema struct {
	Type                 string            `json:"type"`
	Enum                 []string          `json:"enum,omitempty"`
	Items                *schema           `json:"items,omitempty"`
	Properties           map[string]schema `json:"properties,omitempty"`
	Required             []string          `json:"required,omitempty"`
	AdditionalProperties *bool             `json:"additionalProperties,omitempty"`
}

// Optional lets a reply leave the field out. The model is still asked for it.
func (f Field) Optional() Field {
	f.optional = true
	return f
}

// Reason is the short explanation that every answer carries.
func Reason() Field {
	return typed("reason", "string", func(text string) (any, error) { return oneLine(text), nil })
}

// Choice is one of the allowed values, compared without regard to case.
func Choice[T ~string](name string, allowed ...T) Field {
	values := make([]string, len(allowed))
	for i, value := range allowed {
		values[i] = string(value)
	}
	field := typed(name, "string", func(text string) (any, error) {
		i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, strings.TrimSpace(text)) })
		if i < 0 {
			return nil, fmt.Errorf("%q is not one of %s", oneLine(text), strings.Join(values, ", "))
		}
		return values[i], nil
	})
	field.schema.Enum = values
	return field
}

// Flag is true or false.
func Flag(name string) Field {
	return typed(name, "boolean", func(value bool) (any, error) { return value, nil })
}

// Fraction is a number from 0 to 1.
func Fraction(name string) Field {
	return typed(name, "number", func(value float64) (any, error) {
		if value < 0 || value > 1 {
			return nil, fmt.Errorf("%v is not between 0 and 1", value)
		}
		return value, nil
	})
}

// Count is a whole number of at least 1.
func Count(name string) Field {
	return typed(name, "integer", func(value int) (any, error) {
		if value < 1 {
			return nil, fmt.Errorf("%d is less than 1", value)
		}
		return value, nil
	})
}

// Phrases is a list of short texts.
func Phrases(name string) Field {
	field := typed(name, "array", func(texts []string) (any, error) {
		for i, text := range texts {
			texts[i] = oneLine(text)
		}
		return texts, nil
	})
	field.schema.Items = &schema{Type: "string"}
	return field
}

func verbatim(name string) Field {
	return typed(name, "string", func(text string) (any, error) { return text, nil })
}

func objects(name string, fields ...Field) Field {
	field := typed(name, "array", func(entries []json.RawMessage) (_ any, err error) {
		for i, entry := range entries {
			if entries[i], err = checkObject(fields, entry); err != nil {
				return nil, err
			}
		}
		return entries, nil
	})
	field.schema.Items = new(objectSchema(fields))
	return field
}

func typed[T any](name, jsonType string, check func(T) (any, error)) Field {
	return Field{name: name, schema: schema{Type: jsonType}, check: func(raw json.RawMessage) (any, error) {
		var value T
		if json.Unmarshal(raw, &value) != nil {
			return nil, fmt.Errorf("%s is not a valid %s", oneLine(string(raw)), jsonType)
		}
		return check(value)
	}}
}

func objectSchema(fields []Field) schema {
	object := schema{Type: "object", Properties: map[string]schema{}, AdditionalProperties: new(false)}
	for _, field := range fields {
		object.Properties[field.name] = field.schema
		object.Required = append(object.Required, field.name)
	}
	return object
}

// checkObject returns raw with each field in canonical form, and without keys that were not asked for.
func checkObject(fields []Field, raw []byte) (json.RawMessage, error) {
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil || given == nil {
		return nil, errors.New("it is not a JSON object")
	}
	checked := map[string]json.RawMessage{}
	for _, field := range fields {
		if given[field.name] == nil || string(given[field.name]) == "null" {
			if field.optional {
				continue
			}
			return nil, fmt.Errorf("%s is missing", field.name)
		}
		value, err := field.check(given[field.name])
		if err == nil {
			checked[field.name], err = json.Marshal(value)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", field.name, err)
		}
	}
	return json.Marshal(checked)
}

// oneLine makes text from a server fit to print.
func oneLine(text string) string {
	const limit = 400
	words := strings.FieldsFunc(secret.Redact(text), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return clip(strings.Join(words, " "), limit)
}
