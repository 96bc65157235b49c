#!/usr/bin/env bash
# Checks that a window shows a model's texture anew when its file is saved.
# shellcheck source=tests/window/support.sh
source "$(dirname "$0")/support.sh"
# shellcheck source=tests/drawing/support.sh
source "$ROOT/tests/drawing/support.sh"

# The region is in the top left quarter of the model's first square.
test_a_saved_texture_is_shown_anew() {
    make_files
    write_level 'show("textured", { position = { 6, -6, 0 } })'
    start run level.lua --size 600x600
    focus
    eventually shows 20x20+290+290 'r > 0.9 && b < 0.1' '== 1'
    image quarters.png blue lime red white
    eventually shows 20x20+290+290 'b > 0.9 && r < 0.1' '== 1'
}

run_tests
