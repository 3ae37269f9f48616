#!/usr/bin/env bash
# Builds a zipped application bundle, on a Mac. It uses the built-in AVIF encoder,
# so that it needs nothing from Homebrew on the Mac that runs it.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

begin_package
app=$stage/$title.app
programs=$app/Contents/MacOS
resources=$app/Contents/Resources

export MACOSX_DEPLOYMENT_TARGET=12.0
for program in spritekiln kiln; do
	build_program $program "$programs/$program" migrated_fynedo
done
fill packaging/templates/Info.plist >"$app/Contents/Info.plist"
copy_manual "$resources"
sips --setProperty format icns assets/icon.png --out "$resources/icon.icns" >/dev/null
for shell in bash zsh fish; do
	"$programs/kiln" completion $shell >"$resources/kiln-completion.$shell"
done
licences "$programs"/* >"$resources/LICENCES.txt"

# Apple silicon runs no unsigned code. A signature without an identity is enough.
codesign --force --deep --sign - "$app"
package=$packages/$name-$version-macos-$(go env GOARCH).zip
ditto -c -k --keepParent "$app" "$package"
echo "$package"
