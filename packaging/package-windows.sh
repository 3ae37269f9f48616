#!/usr/bin/env bash
# Cross-builds a zip for 64-bit Windows with mingw-w64. It uses the built-in AVIF encoder.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

begin_package
mingw=x86_64-w64-mingw32
folder=$name-$version-windows-amd64
root=$stage/$folder

convert assets/icon.png -define icon:auto-resize=256,64,48,32,24,16 "$stage/icon.ico"
fill packaging/templates/windows.rc >"$stage/app.rc"
$mingw-windres --include-dir "$stage" "$stage/app.rc" "$stage/resources.o"

(
	export GOOS=windows GOARCH=amd64 CC=$mingw-gcc CXX=$mingw-g++ GOFLAGS="${GOFLAGS-} -trimpath"
	link="-linkmode=external -extldflags '-static $stage/resources.o'"
	build_program spritekiln "$root/spritekiln.exe" migrated_fynedo "-H=windowsgui $link"
	build_program kiln "$root/kiln.exe" migrated_fynedo "$link"
)

imports=$($mingw-objdump --private-headers "$root"/*.exe | awk '/DLL Name:/ { print $3 }')
if grep -viE '^(advapi32|comdlg32|gdi32|imm32|kernel32|msvcrt|ole32|opengl32|shell32|user32|winmm|ws2_32|api-ms-win-.*)\.dll$' <<<"$imports" >&2; then
	echo "The programs need the DLLs above, which are not known to come with Windows." >&2
	exit 1
fi

copy_manual "$root"
bin/kiln completion powershell >"$root/kiln-completion.ps1"
{
	licences "$root"/*.exe
	debian_notice mingw-w64-common
	debian_notice gcc-mingw-w64-base
} >"$root/LICENCES.txt"

rm -f "$packages/$folder.zip"
(cd "$stage" && zip --quiet --recurse-paths -X "$packages/$folder.zip" "$folder")
echo "$packages/$folder.zip"
