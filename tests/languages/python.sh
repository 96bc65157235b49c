#!/usr/bin/env bash
# The Python package, and the declarations that are generated for each language.
# shellcheck source=tests/languages/support.sh
source "$(dirname "$0")/support.sh"

PYTHON=$ROOT/.cache/gymnasium/bin/python
[ -x "$PYTHON" ] || { echo "skipped: ./run.sh test installs $PYTHON" && exit 77; }
export PYTHONPATH=$ROOT/bindings/python:$ROOT/bindings/generator PYTHONDONTWRITEBYTECODE=1

test_the_example_gives_the_programs_hash() {
    check_example python.md python/examples/drive.py "$PYTHON" "$ROOT/bindings/python/examples/drive.py"
}

test_the_package() {
    "$PYTHON" -m unittest discover --start-directory "$ROOT/tests/languages" >out 2>err || fail "a test failed"
}

test_a_search_learns_to_drive_a_course_that_it_has_not_seen() {
    "$PYTHON" "$ROOT/bindings/python/examples/learn_to_drive.py" >out 2>err || fail "the search failed"
    holds out '^On a new course: 6 gates'
    check_recording learned.rec
}

test_pip_installs_the_package_with_its_types_and_the_library() {
    cmake --install "${NADIR%/*}" --prefix "$PWD/prefix" >out 2>err || fail "cmake --install"
    "$PYTHON" -m pip install --no-index --no-deps --no-build-isolation --target site prefix/share/nadir/bindings/python \
        >out 2>err || fail "pip install"
    rm -r prefix
    [ -f site/nadir/py.typed ] || fail "the package is not marked as typed"
    env -u NADIR_LIBRARY -u LD_LIBRARY_PATH PYTHONPATH=site "$PYTHON" "$ROOT/bindings/python/examples/drive.py" \
        >out 2>err || fail "the installed package failed"
}

run_tests
