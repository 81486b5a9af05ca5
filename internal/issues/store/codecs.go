package store

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/flate"

	"github.com/lagmon/lagmon/internal/report"
)

// asWritten accepts what encoding/json writes and accepts.
var asWritten = json.JoinOptions(jsonv1.FormatDurationAsNano(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// fastCodecs halve the time to read a report, which is most of an import.
func fastCodecs() report.Codecs {
	return report.Codecs{
		Unmarshal: func(text []byte, value any) error { return json.Unmarshal(text, value, asWritten) },
		Inflate:   flate.NewReader(nil),
	}
}
