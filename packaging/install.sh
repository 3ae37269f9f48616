#!/usr/bin/env bash
# install.sh PREFIX [DESTDIR]: installs the programs that `make build` made.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

case $1 in
/*) prefix=${1%/} ;;
*) prefix=$PWD/${1%/} ;;
esac
root=${2-}$prefix

if ! mkdir -p "$root/bin" || [ ! -w "$root/bin" ]; then
	echo "Cannot write to $root. For yourself alone, run: make install PREFIX=~/.local" >&2
	exit 1
fi
# A desktop session's PATH often lacks the prefix, so the entry gives the whole path.
install_tree bin "$root" "\"$prefix/bin/spritekiln\""
echo "Installed spritekiln and kiln in $root/bin."
