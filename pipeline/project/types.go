package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"spritekiln/pipeline/format"
)

var (
	// exportTypes are the forms that a picture is usually exported in. One beside a
	// file of another form and the same name is published in its place.
	exportTypes     = []string{".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff", ".gif", ".apng"}
	otherImageTypes = []string{".tga", ".avif"}
	// workingTypes are paint programs' own files that can be read.
	workingTypes = []string{".aseprite", ".ase", ".psd", ".psb", ".kra", ".ora"}
	mediaTypes   = []string{".glb", ".ktx2", ".ogg", ".mp3", ".m4a", ".wav", ".woff2"}
	// companionTypes are what games often load beside their pictures.
	companionTypes = []string{
		".ttf", ".otf", ".woff", ".fnt", ".opus", ".oga", ".flac", ".aac", ".weba", ".mp4", ".m4v", ".webm", ".ogv", ".mov", ".vtt",
		".atlas", ".skel", ".json", ".xml", ".plist", ".tmx", ".tsx", ".tmj", ".tsj", ".ldtk", ".gltf", ".bin", ".ktx", ".basis",
	}
	// unreadTypes hold a picture that has to be exported first.
	unreadTypes = []string{".xcf", ".clip", ".procreate", ".afphoto", ".pdn", ".svg", ".exr", ".dds", ".heic", ".jxl"}
	junkNames   = []string{
		"thumbs.db", "ehthumbs.db", "desktop.ini", "$recycle.bin", "system volume information",
		"__macosx", "icon\r", "lost+found", "@eadir", "#recycle", "node_modules",
	}
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// IsImage reports whether a file's name marks it as source art.
func IsImage(name string) bool {
	return isExport(name) || IsWorkingFile(name) || slices.Contains(otherImageTypes, extension(name))
}

func isExport(name string) bool { return slices.Contains(exportTypes, extension(name)) }

// IsWorkingFile reports whether a file is a paint program's own, which is published
// only where working_files is on.
func IsWorkingFile(name string) bool { return slices.Contains(workingTypes, extension(name)) }

// Publishable reports whether a file of this name is published without a rule.
func Publishable(name string) bool {
	return IsImage(name) || slices.Contains(mediaTypes, extension(name)) || strings.EqualFold(path.Base(name), UnitFile)
}

// Companion reports whether a file is of a type that games often load, and that
// is published only by a rule.
func Companion(name string) bool { return slices.Contains(companionTypes, extension(name)) }

// NeedsExport reports whether a file holds a picture in a form that is not
// read.
func NeedsExport(name string) bool { return slices.Contains(unreadTypes, extension(name)) }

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
