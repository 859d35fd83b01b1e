#!/usr/bin/env bash
# Makes the buildah image $1, which stands in for Python's official image where no registry can be reached.
# Like that image, it is Debian 12 with Python and its headers, and has no compiler. Needs root and debootstrap.
set -euo pipefail

root=$(mktemp -d)
trap 'rm -rf "$root"' EXIT
chmod 755 "$root"
packages=python3,python3-dev,python3-venv,python-is-python3,ca-certificates
debootstrap --variant=minbase --include=$packages bookworm "$root" ${DEBIAN_MIRROR:+"${DEBIAN_MIRROR%/}/debian"}

# It trusts what this machine trusts, which may include a proxy's or a mirror's certificate.
certificates=/etc/ssl/certs/ca-certificates.crt
cp $certificates "$root$certificates"

container=$(buildah from scratch)
buildah add --quiet "$container" "$root" /
buildah config --env PATH=/usr/local/bin:/usr/sbin:/usr/bin \
  --env PIP_CERT=$certificates --env SSL_CERT_FILE=$certificates "$container"
buildah commit --quiet --rm "$container" "$1"
