#!/usr/bin/env bash
# uninstall.sh ROOT: removes what install.sh put there.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

cd "${1:?}"
rm -f bin/{spritekiln,kiln} "share/applications/$name.desktop" \
	"share/icons/hicolor/512x512/apps/$name.png" "share/icons/hicolor/scalable/apps/$name.svg" \
	share/{bash-completion/completions/kiln,zsh/site-functions/_kiln,fish/vendor_completions.d/kiln.fish}
rm -rf "share/doc/${name:?}" "share/$name/pixi.js"
rmdir "share/$name" 2>/dev/null || true
