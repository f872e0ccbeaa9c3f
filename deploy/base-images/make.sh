#!/usr/bin/env bash
# For a host that can reach Debian's packages but no image registry: makes stand-ins for the official base
# images, and prints the settings that select them.
#
#     sudo deploy/base-images/make.sh >> .env
#
# An image that exists is kept; remove it to have it made again.
set -euo pipefail
cd "$(dirname "$0")"

prefix=tickstone-base

have() {
    docker image inspect "$prefix/$1" >/dev/null 2>&1
}

make_debian() {
    if [ "$(id -u)" != 0 ] || ! command -v debootstrap >/dev/null; then
        echo "$0: making the Debian image needs root and the debootstrap package" >&2
        exit 1
    fi
    root=$(mktemp -d)
    trap 'rm -rf --one-file-system "$root"' EXIT
    chmod 755 "$root"
    debootstrap --variant=minbase bookworm "$root" ${DEBIAN_MIRROR:+"$DEBIAN_MIRROR"}
    # No daemon starts on installation, and no manual is kept.
    printf '#!/bin/sh\nexit 101\n' | install -m 755 /dev/stdin "$root/usr/sbin/policy-rc.d"
    printf '%s\n' force-unsafe-io path-exclude=/usr/share/{doc,man,info,locale}/'*' \
        'path-include=/usr/share/doc/*/copyright' >"$root/etc/dpkg/dpkg.cfg.d/slim"
    rm -rf "$root"/var/cache/apt/archives/*.deb "$root"/var/lib/apt/lists/* "$root"/usr/share/{man,info,locale}/*
    find "$root/usr/share/doc" -type f ! -name copyright -delete
    tar -C "$root" -c . | docker import --change 'CMD ["bash"]' - "$prefix/debian"
}

have debian || make_debian >&2
for image in postgres haproxy prometheus; do
    have $image || docker build --network "${TICKSTONE_BUILD_NETWORK:-default}" --tag "$prefix/$image" \
        --file $image.Dockerfile . >&2
done

for image in debian postgres haproxy prometheus; do
    echo "TICKSTONE_${image^^}_IMAGE=$prefix/$image"
done
