#!/usr/bin/env bash
# Builds a .deb for this machine's release of Debian or Ubuntu.
# shellcheck source=packaging/release.sh
. "$(dirname "$0")/release.sh"

begin_package
for program in spritekiln kiln; do
	build_program $program "$stage/programs/$program" native
done
root=$stage/root
install_tree "$stage/programs" "$root/usr" spritekiln
# Debian's zsh looks here.
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"

# dpkg-shlibdeps works only beside a debian/control.
mkdir "$stage/debian" "$root/DEBIAN"
touch "$stage/debian/control"
depends=$(cd "$stage" && dpkg-shlibdeps --warnings=0 -O root/usr/bin/*)
arch=$(dpkg --print-architecture)
{
	fill packaging/templates/control
	echo "Architecture: $arch"
	echo "Maintainer: ${DEBFULLNAME:-$title} <${DEBEMAIL:-packages@$name.invalid}>"
	echo "Installed-Size: $(du -sk "$root/usr" | cut -f1)"
	echo "Depends: ${depends#shlibs:Depends=}"
} >"$root/DEBIAN/control"
(cd "$root" && find usr -type f -exec md5sum {} + | sort -k2 >DEBIAN/md5sums)

package=$packages/${name}_${version}_$arch.deb
dpkg-deb --root-owner-group --build "$root" "$package" >/dev/null
echo "$package"
