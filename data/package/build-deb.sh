#!/usr/bin/env bash
# Usage: build-deb.sh BUILD_DIR [MESON OPTION...]
# Builds Tickscope in BUILD_DIR, leaves a .deb there and prints its path.
set -euo pipefail
umask 022

(($#)) || { echo "Usage: $0 BUILD_DIR [MESON OPTION...]" >&2 && exit 2; }
root=$(realpath "$(dirname "$0")/../..")
build=$(realpath -m "$1")
shift
# dpkg-shlibdeps expects this layout.
stage=$build/debian/tickscope

install_files() {
    local docs=$stage/usr/share/doc/tickscope

    [[ -f $build/build.ninja ]] || meson setup "$build" "$root" --prefix=/usr --strip "$@"
    # Only what gets installed is built, which leaves out the tests.
    meson introspect "$build" --installed | grep -oP "\"\Q$build\E/\K(?!meson-private)[^\"]+" |
        xargs -d '\n' ninja -C "$build"
    rm -rf "$build/debian"
    meson install -C "$build" --no-rebuild --quiet --destdir "$stage"
    gzip -9n "$stage"/usr/share/man/man1/*.1
    mkdir -p "$docs" "$stage/DEBIAN"
    cp -r "$root/docs" "$docs/manual"
    cp "$root/LICENSE" "$docs/copyright"
    chmod -R u=rwX,go=rX "$stage"
}

linked_packages() {
    echo 'Source: tickscope' >"$build/debian/control"
    (cd "$build" && dpkg-shlibdeps -O "$stage"/usr/bin/* "$stage"/usr/libexec/*/*) | sed -n 's/^shlibs:Depends=//p'
}

install_files "$@" >&2
version=$("$stage/usr/bin/tickscope-cli" --version | cut -d ' ' -f 2)
architecture=$(dpkg --print-architecture)
depends=$(linked_packages)
package=$build/tickscope_${version}_$architecture.deb

# Other packages' triggers compile the schema and refresh the icon, MIME and desktop caches.
cat >"$stage/DEBIAN/control" <<CONTROL
Package: tickscope
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-The Tickscope contributors}${DEBEMAIL:+ <$DEBEMAIL>}
Installed-Size: $(du -sk --apparent-size "$stage/usr" | cut -f 1)
Depends: $depends, dconf-gsettings-backend | gsettings-backend, adwaita-icon-theme, librsvg2-common
Recommends: fonts-cantarell
Section: devel
Priority: optional
Description: timeline and latency viewer for firmware profiles and traces
 Tickscope shows a recording as a timeline and measures the time between its
 events. tickscope-cli gives the same figures and plots without a display,
 compares two runs and checks latency budgets.
CONTROL
echo "activate-noawait ldconfig" >"$stage/DEBIAN/triggers"
(cd "$stage" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$stage" "$package" >&2
echo "$package"
