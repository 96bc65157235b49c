#!/usr/bin/env bash
# Builds the program and the library of a commit in .cache/commits, unless they are there already,
# and prints the commit's folder.
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! commit=$(git rev-parse --verify --quiet "${1:?usage: build_commit.sh COMMIT}^{commit}"); then
    echo "bench: \"$1\" is not a commit in this clone's history" >&2
    exit 2
fi
mkdir -p .cache/commits
folder=$(realpath .cache/commits)/$commit
if [ ! -f "$folder/built" ]; then
    echo "bench: building $1 in $folder" >&2
    rm -rf "$folder"
    mkdir "$folder"
    git archive "$commit" | tar -x -C "$folder"
    cmake -S "$folder" -B "$folder/build" --log-level=WARNING -DNADIR_TESTS=OFF -DNADIR_VIEW=OFF >/dev/null
    cmake --build "$folder/build" --target nadir --parallel "$(getconf _NPROCESSORS_ONLN)" >/dev/null
    touch "$folder/built"
fi
echo "$folder"
