#!/usr/bin/env bash
# setup.sh JOB: installs the Debian or Ubuntu packages that a job needs and this machine lacks.
set -euo pipefail

# PACKAGE:COMMAND is satisfied by that command, however it was installed.
# ImageMagick is asked for by package, because other programs are called convert too.
kiln=(gcc:gcc libc6-dev pkg-config:pkg-config libavif-dev)
window=("${kiln[@]}" g++:g++ libgl1-mesa-dev xorg-dev libxkbcommon-dev libgtk-3-dev libgl1-mesa-dri)
mingw=(gcc-mingw-w64-x86-64:x86_64-w64-mingw32-gcc g++-mingw-w64-x86-64:x86_64-w64-mingw32-g++)
node=(nodejs:node npm:npm)
# Firefox and WebKitGTK get WebGL from Mesa, through EGL.
browsers=(chromium:chromium webkit2gtk-driver:WebKitWebDriver libegl1 libegl-mesa0 libgles2)
# Ubuntu has no package of Firefox ESR, and asking for one would fail the whole installation.
grep -qsx ID=ubuntu /etc/os-release || browsers+=(firefox-esr:firefox-esr)

# A build goes on without an extra that cannot be installed.
extras=()

case ${1-} in
kiln) needs=("${kiln[@]}") extras=(astcenc:astcenc) ;;
window) needs=("${window[@]}") extras=(astcenc:astcenc) ;;
test)
	needs=("${window[@]}" "${node[@]}" "${browsers[@]}" git:git xvfb:Xvfb xauth:xauth xdotool:xdotool openbox:openbox
		astcenc:astcenc imagemagick libavif-bin:avifdec webp:dwebp desktop-file-utils:desktop-file-validate curl:curl jq:jq fonts-dejavu-core
		godot3-server:godot3-server)
	;;
test-windows) needs=("${mingw[@]}" wine wine64) ;;
lint) needs=("${window[@]}" "${node[@]}" shellcheck:shellcheck) ;;
package-deb) needs=("${window[@]}" "${node[@]}" dpkg-dev:dpkg-shlibdeps) ;;
package-linux) needs=("${window[@]}" "${node[@]}") ;;
package-windows) needs=("${mingw[@]}" "${node[@]}" imagemagick zip:zip) ;;
package-macos) needs=() ;;
*)
	echo "usage: setup.sh kiln|window|test|test-windows|lint|package-deb|package-linux|package-windows|package-macos" >&2
	exit 2
	;;
esac

if ! command -v go >/dev/null; then
	echo "Go is not on the PATH. Install Go 1.26 or later from https://go.dev/dl/." >&2
	exit 1
fi
if ! command -v apt-get >/dev/null; then
	echo "This is not Debian or Ubuntu, so nothing is installed for you: docs/install.md lists what a build needs." >&2
	exit 0
fi

present() {
	case $1 in
	*:*) command -v "${1#*:}" >/dev/null ;;
	*) dpkg-query --show --showformat='${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed ;;
	esac
}

install() {
	local need missing=()
	for need in "$@"; do
		present "$need" || missing+=("${need%:*}")
	done
	[ ${#missing[@]} -gt 0 ] || return 0

	local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=300)
	if [ "$(id -u)" != 0 ]; then
		if ! command -v sudo >/dev/null; then
			echo "Some packages are missing. As root, run: apt-get install ${missing[*]}" >&2
			return 1
		fi
		apt=(sudo "${apt[@]}")
	fi

	echo "Installing ${missing[*]}"
	# One dead third-party source fails an update without harming the lists that matter.
	"${apt[@]}" update || echo "Some package lists could not be refreshed." >&2
	"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
}

install "${needs[@]}"
install "${extras[@]}" || echo "Without astcenc, all works but making ASTC textures." >&2
