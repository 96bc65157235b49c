#!/usr/bin/env bash
# Checks that each released header, included alone from C or C++, declares all that it did.
# Usage: headers.sh RELEASE_FOLDER INCLUDE_FOLDER C_COMPILER
set -euo pipefail

release=$1
flags=(-I "$2" -Wall -Wextra -Werror)
object=$(mktemp)
trap 'rm -f "$object"' EXIT

for checks in "$release"/c/declarations/*.h; do
    header=nadir/$(basename "$checks")
    echo "$header"
    program=$(printf '#include <%s>\n#include "%s"\n' "$header" "$checks")
    "$3" -x c -std=c11 "${flags[@]}" -fsyntax-only - <<<"$program"
    c++ -x c++ -std=c++17 "${flags[@]}" -c -o "$object" - <<<"$program"
    # A function that is declared outside extern "C" has a mangled name, which libnadir lacks.
    mangled=$(nm --undefined-only "$object" | awk '/ _Z/')
    if [ -n "$mangled" ]; then
        echo "$header: these functions lack C linkage: $mangled"
        exit 1
    fi
done
