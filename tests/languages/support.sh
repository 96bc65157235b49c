# shellcheck shell=bash
# Shared by the tests of the modules for other languages. This file adds to tests/cli/support.sh.
# shellcheck source=tests/cli/support.sh
source "$(dirname "${BASH_SOURCE[0]}")/../cli/support.sh"

export NADIR_LIBRARY=${NADIR%/*}/libnadir-play.so.1 LD_LIBRARY_PATH=${NADIR%/*}
export PROJECT=$ROOT/tests/host/project

# check_example PAGE SOURCE COMMAND...: the manual's page shows the source, and the command's last line
# is the hash that the nadir program gives for two seconds of `crates` at full throttle.
check_example() {
    [[ $(<"$ROOT/docs/$1") == *"$(<"$ROOT/bindings/$2")"* ]] || fail "docs/$1 differs from $2"
    cat >reference.lua <<'END'
local play = require("nadir.test").load "crates"
play.input:set("throttle", 1)
play:run(2)
print(play.world:hash())
return { build = function() end }
END
    nadir 0 run reference.lua --headless --seconds 0
    mv out expected
    "${@:3}" >out 2>err || fail "the example failed"
    tail -n 1 out | cmp - expected || fail "the hash is not $(<expected)"
}

# check_recording FILE: the program replays a host's recording to the hash that ends `out`.
check_recording() {
    tail -n 1 out >expected
    nadir 0 replay "$1" --headless --hash
    holds err 'matches the recording'
    tail -n 1 out | cmp - expected || fail "the replay ends with another hash"
}
