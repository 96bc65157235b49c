#!/usr/bin/env bash
# The shipped examples are apart from the program: it runs without them, and they find the standard
# classes whatever the working folder holds.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_a_project_runs_and_passes_with_no_examples_installed() {
    mkdir -p copy/nadir-data
    cp "$NADIR" copy/nadir
    cp -r "$ROOT/scripts" "$ROOT/shaders" copy/nadir-data
    rm -r copy/nadir-data/scripts/examples
    NADIR=$PWD/copy/nadir

    nadir 0 new game
    nadir 0 run game/levels/main.lua --headless --seconds 1 --record game/first.txt
    nadir 0 replay game/first.txt --headless
    nadir 0 test game/scenarios
    nadir 2 run --headless
    holds err 'examples are not installed'
    nadir 1 gym
    holds err 'examples, which are not installed'
}

test_a_shipped_level_uses_the_shipped_class_not_one_in_the_working_folder() {
    mkdir vehicles
    echo 'error "the wrong hover car"' >vehicles/hover_car.lua
    nadir 0 run crates --headless --seconds 0.1

    mkdir levels
    cp "$ROOT/scripts/examples/levels/crates.lua" levels
    nadir 1 run crates --headless --seconds 0.1
    holds err 'the wrong hover car'
}

test_the_catalog_lists_every_shipped_level() {
    local path
    for path in "$ROOT"/scripts/examples/levels/*.lua; do
        holds "$ROOT/scripts/examples/catalog.lua" "name = \"$(basename "$path" .lua)\""
    done
}

run_tests
