#!/usr/bin/env bash
# Builds a zip for 64-bit Windows. In MSYS2 it carries libavif and its codecs. Debian has no
# libavif for Windows, so a cross-build with mingw-w64 uses the built-in AVIF encoder.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

begin_package
folder=$name-$version-windows-amd64
root=$stage/$folder

# build_programs IMAGEMAGICK WINDRES ENCODER EXTERNAL_LINKER_FLAGS
build_programs() {
	"$1" assets/icon.png -define icon:auto-resize=256,64,48,32,24,16 "$stage/icon.ico"
	fill packaging/templates/windows.rc >"$stage/app.rc"
	"$2" --include-dir "$stage" "$stage/app.rc" "$stage/resources.o"
	local link="-linkmode=external -extldflags '$4'"
	build_program spritekiln "$root/spritekiln.exe" "$3" "-H=windowsgui $link"
	build_program kiln "$root/kiln.exe" "$3" "$link"
}

build_in_msys2() {
	local libraries library file
	build_programs magick windres native "$(cygpath --mixed "$stage/resources.o")"
	libraries=$(ldd "$root"/*.exe | awk -v bin="$MINGW_PREFIX/bin/" 'index($3, bin) == 1 { print $3 }' | sort -u)
	for library in $libraries; do
		cp "$library" "$root"
		pacman --query --quiet --owns "$library"
	done | sort -u | xargs pacman --query --quiet --list | grep '/share/licenses/.*[^/]$' | while read -r file; do
		notice "${file#*/share/licenses/}" "$file"
	done >"$stage/notices"
	# Without MSYS2 on the path, a DLL that was left out stops the program.
	PATH=/usr/bin "$root/kiln.exe" --version >&2
}

cross_build() (
	mingw=x86_64-w64-mingw32
	export GOOS=windows GOARCH=amd64 CC=$mingw-gcc CXX=$mingw-g++
	build_programs convert $mingw-windres built-in "-static $stage/resources.o"
	imports=$($mingw-objdump --private-headers "$root"/*.exe | awk '/DLL Name:/ { print $3 }')
	if grep -viE '^(advapi32|comdlg32|gdi32|imm32|kernel32|msvcrt|ole32|opengl32|shell32|user32|winmm|ws2_32|api-ms-win-.*)\.dll$' <<<"$imports" >&2; then
		echo "The programs need the DLLs above, which are not known to come with Windows." >&2
		exit 1
	fi
	{
		debian_notice mingw-w64-common
		debian_notice gcc-mingw-w64-base
	} >"$stage/notices"
)

export GOFLAGS="${GOFLAGS-} -trimpath"
if [ -n "${MSYSTEM-}" ]; then
	build_in_msys2
else
	cross_build
fi

copy_manual "$root"
copy_pixi "$root"
bin/kiln completion powershell >"$root/kiln-completion.ps1"
{
	licences "$root"/*.exe
	cat "$stage/notices"
} >"$root/LICENCES.txt"

rm -f "$packages/$folder.zip"
(cd "$stage" && zip --quiet --recurse-paths -X "$packages/$folder.zip" "$folder")
echo "$packages/$folder.zip"
