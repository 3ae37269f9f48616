package project

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// conflictMark matches only what no person would type. "archer (1).png" may be
// a conflict copy too, but it is as often art.
var conflictMark = regexp.MustCompile(strings.Join([]string{
	// Dropbox and Nextcloud, in several languages.
	`(?i:\(.*(conflicted copy|in konflikt stehende kopie|copie en conflit|copia en conflicto|copia in conflitto|cópia em conflito|競合コピー).*\))`,
	`(?i:\((case|selective sync|unicode encoding|white ?space) conflict[ \d()]*\))`, // Dropbox
	`_conflict-\d{8}-\d{6}`,                       // ownCloud
	`\.sync-conflict-\d{8}-\d{6}`,                 // Syncthing
	`\(SFConflict .*\)`,                           // Seafile
	`\[Conflict( \d+)?\]`,                         // Google Drive
	`\(# (Edit conflict|Name clash) .*#\)`,        // Proton Drive
	`_[A-Z][a-z]{2}-\d\d-\d{6}-\d{4}_\w*Conflict`, // Synology Drive
	`-safeBackup-\d{4}`,                           // OneDrive
}, "|"))

// computerName matches the name that Windows gives a computer, which OneDrive
// adds to a conflict copy.
var computerName = regexp.MustCompile(`-(?:DESKTOP-([A-Z0-9]{7})|LAPTOP-([A-Z0-9]{8}))(?:-\d+)?(?:\.\w+)?$`)

// conflictHints spare most names the patterns, which would double the time of a scan.
var conflictHints = []string{"onfli", "競合", "(#", "-safeBackup", "TOP-"}

// ConflictCopy reports whether a sync client made this file or folder, to keep
// the losing side of a conflict.
func ConflictCopy(name string) bool {
	if !slices.ContainsFunc(conflictHints, func(hint string) bool { return strings.Contains(name, hint) }) {
		return false
	}
	if m := computerName.FindStringSubmatch(name); m != nil {
		// A word or a size, as in bg-DESKTOP-VERSION or bg-DESKTOP-800X600, is no computer.
		return !wordOrSize.MatchString(m[1] + m[2])
	}
	return conflictMark.MatchString(norm.NFC.String(name))
}

var wordOrSize = regexp.MustCompile(`^([A-Z]+\d?|\d+(X\d+)?)$`)
