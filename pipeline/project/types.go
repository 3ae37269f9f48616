package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/format"
)

var (
	imageTypes = []string{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".gif", ".apng"}
	mediaTypes = []string{".glb", ".ktx2", ".ogg", ".mp3", ".m4a", ".wav", ".woff2"}
	// companionTypes are what games often load beside their pictures.
	companionTypes = []string{
		".ttf", ".otf", ".woff", ".fnt", ".opus", ".oga", ".flac", ".aac", ".weba", ".mp4", ".m4v", ".webm", ".ogv", ".mov", ".vtt",
		".atlas", ".skel", ".json", ".xml", ".plist", ".tmx", ".tsx", ".tmj", ".tsj", ".ldtk", ".gltf", ".bin", ".ktx", ".basis",
	}
	// workingTypes hold a picture that has to be exported first.
	workingTypes = []string{
		".psd", ".psb", ".kra", ".aseprite", ".ase", ".xcf", ".clip", ".procreate", ".afphoto", ".pdn",
		".svg", ".tga", ".exr", ".dds", ".avif", ".heic", ".jxl",
	}
	junkNames = []string{
		"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information",
		"__macosx", "icon\r", "lost+found", "@eadir", "#recycle", "node_modules",
	}
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// IsImage reports whether a file's name marks it as source art.
func IsImage(name string) bool { return slices.Contains(imageTypes, extension(name)) }

// Publishable reports whether a file of this name is published without a rule.
func Publishable(name string) bool {
	return IsImage(name) || slices.Contains(mediaTypes, extension(name)) || strings.EqualFold(path.Base(name), UnitFile)
}

// Companion reports whether a file is of a type that games often load, and that
// is published only by a rule.
func Companion(name string) bool { return slices.Contains(companionTypes, extension(name)) }

// NeedsExport reports whether a file holds a picture in a form that is not
// read, such as a paint program's own.
func NeedsExport(name string) bool { return slices.Contains(workingTypes, extension(name)) }

// Junk reports whether a file or folder is a dotfile, the system's litter, or
// an editor's temporary copy.
func Junk(name string) bool {
	name = strings.ToLower(name)
	stem := format.Stem(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~") ||
		strings.HasSuffix(name, "~") || strings.HasSuffix(stem, "~") ||
		strings.HasSuffix(name, ".tmp") || strings.HasSuffix(stem, ".tmp") || strings.HasSuffix(stem, "-autosave") ||
		slices.Contains(junkNames, name)
}

var leftoverName = regexp.MustCompile(`(?i)^#.*#$|\.(bak|orig|swp|part|crdownload|blend\d+)$`)

// leftover reports whether a file is a backup or an unfinished download.
func leftover(name string) bool { return leftoverName.MatchString(path.Base(name)) }

var ownName = regexp.MustCompile(`(?i)^spritekiln\b.*\.(toml|lock)\b|\.[a-z0-9]+\.toml$`)

// ownFile reports whether a file is the settings, the lock, a copy of either,
// or the settings of one file, such as panel.png.toml.
func ownFile(name string) bool { return ownName.MatchString(path.Base(name)) }

var secretName = regexp.MustCompile(`(?i)\.(pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|env|tfvars|tfstate|ovpn)$|` +
	`^(id_(rsa|dsa|ecdsa|ed25519)|rclone\.conf$|env\.)|` +
	`(^|[-_. ])(credentials?|secrets?|passwords?|(api|access)[-_ ]?keys?|service[-_ ]?account(key)?|adminsdk)` +
	`([-_. ].*)?\.(json|txt|csv|toml|ya?ml|ini|cfg|conf|xml|plist)$`)

// Secret reports whether a file's name is typical of a key or a password.
func Secret(name string) bool { return !Publishable(name) && secretName.MatchString(path.Base(name)) }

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

// ConflictCopy reports whether a sync client made this file or folder, to keep
// the losing side of a conflict.
func ConflictCopy(name string) bool {
	if !strings.ContainsAny(name, "([-") {
		return false
	}
	if m := computerName.FindStringSubmatch(name); m != nil {
		// A word or a size, as in bg-DESKTOP-VERSION or bg-DESKTOP-800X600, is no computer.
		return !wordOrSize.MatchString(m[1] + m[2])
	}
	return conflictMark.MatchString(norm.NFC.String(name))
}

var wordOrSize = regexp.MustCompile(`^([A-Z]+\d?|\d+(X\d+)?)$`)
