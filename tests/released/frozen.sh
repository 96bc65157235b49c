#!/usr/bin/env bash
# Checks that a release's folder holds exactly the files in its SHA256SUMS, unedited.
# Usage: frozen.sh RELEASE_FOLDER [--write], where --write makes that list instead.
set -euo pipefail
cd "$1"

checksums() {
    find . -type f ! -name SHA256SUMS -print0 | LC_ALL=C sort -z | xargs -0 sha256sum
}

if [ "${2:-}" = --write ]; then
    checksums >SHA256SUMS
elif ! checksums | diff SHA256SUMS -; then
    echo "The files in $1 stand for those of users, who will not edit theirs. Change Nadir instead."
    exit 1
fi
