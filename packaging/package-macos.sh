#!/usr/bin/env bash
# Builds a zipped application bundle, on a Mac. It carries Homebrew's libavif and its
# codecs, so that it needs nothing from Homebrew on the Mac that runs it.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

begin_package
app=$stage/$title.app
programs=$app/Contents/MacOS
resources=$app/Contents/Resources
brew=$(brew --prefix)

# Homebrew's libraries need a macOS as new as the one that installed them.
MACOSX_DEPLOYMENT_TARGET=$(sw_vers -productVersion | cut -d. -f1).0
export MACOSX_DEPLOYMENT_TARGET
for program in spritekiln kiln; do
	build_program $program "$programs/$program" native -extldflags=-Wl,-headerpad_max_install_names
done
fill packaging/templates/Info.plist >"$app/Contents/Info.plist"
plutil -replace LSMinimumSystemVersion -string "$MACOSX_DEPLOYMENT_TARGET" "$app/Contents/Info.plist"
copy_manual "$resources"
copy_pixi "$resources"
sips --setProperty format icns assets/icon.png --out "$resources/icon.icns" >/dev/null
for shell in bash zsh fish; do
	"$programs/kiln" completion $shell >"$resources/kiln-completion.$shell"
done
{
	licences "$programs"/*
	for formula in libavif $(brew deps libavif); do
		find "$brew/opt/$formula/" -maxdepth 1 -type f | grep -iE '/(licen[cs]e|copying|patents)[^/]*$' | while read -r file; do
			notice "$formula/${file##*/}" "$file"
		done
	done
} >"$resources/LICENCES.txt"

libraries=$app/Contents/Frameworks
dylibbundler --bundle-deps --create-dir --dest-dir "$libraries" --install-path @executable_path/../Frameworks/ \
	--search-path "$brew/lib" --fix-file "$programs/spritekiln" --fix-file "$programs/kiln" </dev/null >&2
if otool -L "$programs"/* "$libraries"/* | grep -F "$brew/" >&2; then
	echo "The bundle still needs the libraries above from Homebrew." >&2
	exit 1
fi

# Apple silicon runs no unsigned code. A signature without an identity is enough.
codesign --force --deep --sign - "$app"
package=$packages/$name-$version-macos-$(go env GOARCH).zip
ditto -c -k --keepParent "$app" "$package"
echo "$package"
