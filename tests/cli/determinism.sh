#!/usr/bin/env bash
# A scripted level gives one hash, whatever the threads and lanes.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_driving_through_the_crates_gives_one_hash() {
    cat >level.lua <<'END'
local crates = require "levels.crates"
return {
  build = crates.build,
  step = function(_, state, _, input)
    state.player:drive { throttle = 1, steer = math.random() - 0.5 }
    crates.step(nil, state, nil, input)
  end,
}
END
    nadir 0 run level.lua --headless --seconds 4 --hash --threads 1 --simd 4
    local expected threads simd
    expected=$(cat out)
    for simd in 4 8 16 auto; do
        if "$NADIR" --simd "$simd" --version 2>&1 | grep -q 'this processor has at most'; then
            continue
        fi
        for threads in 1 2 8; do
            nadir 0 run level.lua --headless --seconds 4 --hash --threads "$threads" --simd "$simd"
            holds out "^$expected$"
        done
    done
    nadir 0 run level.lua --headless --seconds 4 --hash --seed 1
    [ "$(cat out)" != "$expected" ] || fail "the hash does not follow the steering"
}

run_tests
