# shellcheck shell=bash
# What the install and package scripts share. Sourcing it moves to the checkout's root.
set -euo pipefail
umask 022
cd "$(dirname "${BASH_SOURCE[0]}")/.."

detail() { sed -n "s/^ *$1 *= *\"\(.*\)\"/\1/p" FyneApp.toml; }

title=$(detail Name)
name=$(echo "$title" | tr '[:upper:]' '[:lower:]')
version=$(detail Version)
app_id=$(detail ID)
summary="Pack, compress and publish game art"
packages=$PWD/build/packages
export title name version app_id summary packages

# begin_package makes $stage, an empty folder that is removed on exit.
begin_package() {
	mkdir -p "$packages"
	stage=$(mktemp -d)
	chmod 755 "$stage"
	trap 'rm -rf "$stage"' EXIT
}

# build_program MAIN OUTPUT ENCODER [LINKER_FLAGS] builds without symbols. The AVIF encoder
# is native or built-in.
build_program() {
	local tags=migrated_fynedo,nodynamic
	[ "$3" = built-in ] || tags+=,libavif
	CGO_ENABLED=1 go build -tags "$tags" -ldflags "-s -w ${4-}" -o "$2" "./app/cmd/$1"
}

# fill FILE prints a template with the details from FyneApp.toml.
fill() {
	sed -e "s/@TITLE@/$title/g; s/@NAME@/$name/g; s/@VERSION@/$version/g; s/@VERSION_COMMAS@/${version//./,}/g" \
		-e "s/@ID@/$app_id/g; s/@SUMMARY@/$summary/g" "$1"
}

# copy_manual FOLDER leaves out what running an example has put beside it.
copy_manual() {
	mkdir -p "$1"
	tar -cf - --exclude=node_modules --exclude=art --exclude=art.d.ts --exclude=dist --exclude=vendor README.md CHANGELOG.md docs | tar -xf - -C "$1" --no-same-owner --no-same-permissions
}

# notice HEADING FILE prints one licence.
notice() {
	printf '\n======== %s ========\n\n' "$1"
	cat "$2"
}

# copy_pixi FOLDER puts in what the play page needs of PixiJS, with the licences of all that is
# in that file. It takes the version that the loader is tested with.
copy_pixi() {
	local modules=assets/loader/node_modules parts part
	if [ ! -d $modules/pixi.js ]; then
		echo "PixiJS is left out, as npm has not installed it. The play page will say where else it looks." >&2
		return
	fi
	mkdir -p "$1/pixi.js/dist"
	install -m 644 $modules/pixi.js/package.json "$1/pixi.js"
	install -m 644 $modules/pixi.js/dist/pixi.min.mjs "$1/pixi.js/dist"
	parts=$(node -p "Object.keys(require('./$modules/pixi.js/package.json').dependencies).filter((name) => !name.includes('types')).join(' ')")
	for part in pixi.js $parts; do
		notice "$part" "$modules/$part"/[Ll][Ii][Cc][Ee][Nn]*
	done >"$1/pixi.js/LICENCES.txt"
}

# debian_notice PACKAGE prints the licence of a Debian package.
debian_notice() { notice "$1" "/usr/share/doc/$1/copyright"; }

# licences PROGRAM... prints the licences of Go and of each module in these programs, with
# those of the C libraries and fonts inside the modules. A module without one is an error.
licences() {
	local modules module folder files file
	echo "$title $version includes the work below, each part under its own licence."
	# Homebrew keeps Go's licence above GOROOT, and the Go project's modules have the same one.
	notice Go "$(go list -m -f '{{.Dir}}' golang.org/x/image)/LICENSE"
	notice libyuv packaging/licences/libyuv.txt
	modules=$(go version -m "$@" | awk '$1 == "dep" { print $2 }' | sort -u)
	for module in $modules; do
		folder=$(go list -m -f '{{.Dir}}' "$module")
		files=$(cd "$folder" && find . -name testdata -prune -o -type f ! -name '*.go' -print |
			grep -iE '/(un)?(licen[cs]e|copying|notice|patents)[^/]*$' | sort) || {
			echo "$module has no licence file." >&2
			return 1
		}
		while read -r file; do
			notice "$module${file#.}" "$folder/$file"
		done <<<"$files"
	done
}

# install_tree PROGRAMS ROOT COMMAND lays out the two programs from the folder PROGRAMS, and
# all that goes with them, under ROOT. The desktop entry runs COMMAND.
install_tree() {
	local share=$2/share
	mkdir -p "$2/bin" "$share"/{applications,icons/hicolor/{512x512,scalable}/apps} \
		"$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
	install -m 755 "$1/spritekiln" "$1/kiln" "$2/bin"
	install -m 644 assets/icon.png "$share/icons/hicolor/512x512/apps/$name.png"
	install -m 644 assets/icon.svg "$share/icons/hicolor/scalable/apps/$name.svg"
	{
		fill packaging/templates/app.desktop
		echo "Exec=$3 %f"
	} >"$share/applications/$name.desktop"
	"$1/kiln" completion bash >"$share/bash-completion/completions/kiln"
	"$1/kiln" completion zsh >"$share/zsh/site-functions/_kiln"
	"$1/kiln" completion fish >"$share/fish/vendor_completions.d/kiln.fish"
	copy_manual "$share/doc/$name"
	copy_pixi "$share/$name"
	licences "$1/spritekiln" "$1/kiln" >"$share/doc/$name/copyright"
}
