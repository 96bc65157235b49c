#!/usr/bin/env bash
# Checks that `nadir new` makes a working project, and overwrites no existing file.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_a_new_project_can_be_tested_run_and_swept() {
    nadir 0 new 'deep/my gâme'
    cd 'deep/my gâme' || fail "no folder"
    nadir 0 test
    last_line '/^4 passed, 0 failed$/' || fail "wrong count"
    nadir 0 run main --headless --seconds 1
    nadir 0 sweep scenarios/ship.lua
    holds out 'lowest score is with .*--set thrust=40'
    python3 -c 'import json, os
assert os.path.isfile(json.load(open(".luarc.json"))["workspace.library"][0] + "/types/nadir.lua")' ||
        fail "the editor will not find the definitions"
}

test_a_character_project_can_be_tested_run_and_swept() {
    nadir 0 new game --template character
    cd game || fail "no folder"
    { [ -f .luarc.json ] && [ ! -e vehicles ]; } || fail "wrong files"
    nadir 0 test
    last_line '/^4 passed, 0 failed$/' || fail "wrong count"
    nadir 0 run main --headless --seconds 1
    nadir 0 sweep scenarios/hero.lua
    holds out 'lowest score is with .*--set run_speed=8'
}

test_an_unknown_template_is_refused() {
    nadir 2 new game --template boat
    holds err 'vehicle or character'
    [ ! -e game ] || fail "a folder was made"
}

test_existing_files_are_never_overwritten() {
    mkdir -p game/levels && echo mine >game/levels/main.lua && ln -s nowhere game/README.md && echo mine >file
    nadir 0 new game
    holds out 'kept the existing game/levels/main.lua'
    holds game/levels/main.lua '^mine$'
    { [ -L game/README.md ] && [ ! -e game/nowhere ] && [ -f game/vehicles/ship.lua ]; } || fail "wrong files"
    nadir 1 new file
    holds err 'cannot make the folder file'
    nadir 2 new
}

run_tests
