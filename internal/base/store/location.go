package store

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Location says where a store is. The zero Location is no store.
type Location struct {
	Folder        string
	Memory        bool
	Table, Bucket string
}

// UserFolder returns the store of whoever runs the program, or none for a user who has no home.
func UserFolder() Location {
	configuration, err := os.UserConfigDir()
	if err != nil {
		return Location{}
	}
	return Location{Folder: filepath.Join(configuration, "specgate")}
}

// ParseLocation reads a folder's path, memory, none, or dynamodb:TABLE,s3:BUCKET.
func ParseLocation(written string) (Location, error) {
	switch strings.ToLower(written) {
	case "memory":
		return Location{Memory: true}, nil
	case "none", "off", "false":
		return Location{}, nil
	}
	// One letter and a colon is a drive.
	if regexp.MustCompile(`^(?i)(\w{2,}\s*:|(dynamodb|s3|true|on)$)`).MatchString(written) {
		return parseAWS(written)
	}
	path, err := filepath.Abs(written)
	return Location{Folder: path}, err
}

func parseAWS(written string) (Location, error) {
	var at Location
	parts := strings.FieldsFunc(written, func(r rune) bool { return r == ',' || r == '\n' })
	for _, part := range parts {
		service, name, _ := strings.Cut(part, ":")
		name = strings.Trim(strings.TrimSpace(name), "/")
		switch strings.ToLower(strings.TrimSpace(service)) {
		case "dynamodb":
			at.Table = name
		case "s3":
			at.Bucket = name
		}
	}
	name := regexp.MustCompile(`^[\w.-]+$`)
	if len(parts) != 2 || !name.MatchString(at.Table) || !name.MatchString(at.Bucket) {
		return Location{}, errors.New("give a folder, memory, none, or dynamodb:TABLE,s3:BUCKET with both names")
	}
	return at, nil
}
