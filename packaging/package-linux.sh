#!/usr/bin/env bash
# Builds an archive that runs wherever it is unpacked. It carries libavif and its
# codecs, because each distribution has a different, incompatible version.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

begin_package
folder=$name-$version-linux-$(go env GOARCH)
root=$stage/$folder
# The old kind of search path also serves the libraries that libavif needs.
for program in spritekiln kiln; do
	build_program $program "$stage/programs/$program" native \
		"-extldflags=-Wl,--disable-new-dtags,-rpath,\$ORIGIN/../lib/$name"
done
install_tree "$stage/programs" "$root" spritekiln

mkdir -p "$root/lib/$name"
libraries=$(ldd "$root/bin/kiln" | awk '$2 == "=>" && $1 !~ /^lib(c|m|dl|rt|pthread|resolv|gcc_s|stdc\+\+)\.so/ { print $3 }')
for library in $libraries; do
	install -m 644 "$library" "$root/lib/$name"
	dpkg-query --search "*/$(basename "$library")" | cut -d: -f1
done | sort -u | while read -r owner; do
	debian_notice "$owner"
done >>"$root/share/doc/$name/copyright"

tar --create --gzip --sort=name --owner=0 --group=0 --numeric-owner --file "$packages/$folder.tar.gz" -C "$stage" "$folder"
echo "$packages/$folder.tar.gz"
