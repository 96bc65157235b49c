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

test_bodies_made_in_pairs_order_give_one_hash_in_ten_processes() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return { build = function(world)
  world:body { type = "static", shape = nadir.box(20, 1, 20) }
  local names, bodies, list = {}, {}, {}
  for i = 1, 20 do names["body " .. i] = i end
  for name, i in pairs(names) do
    bodies[world:body { name = name, shape = nadir.sphere(i / 40), position = { math.random(), i + 1, 0 } }] = true
  end
  for body in next, bodies do body.velocity = { 0, 0, math.random() } end
  for i = 1, 5000 do list[i] = { key = i % 200 < 199 and 1 or 0, i } end
  table.sort(list, function(a, b) return a.key < b.key end)
  world.gravity = { list[2500][1] / 5000, -9.81, 0 }
end }
END
    for _ in {1..10}; do
        nadir 0 run level.lua --headless --seconds 3 --hash
        cat out >>hashes
    done
    [ "$(sort -u hashes | wc -l)" = 1 ] || fail "the hashes differ: $(cat hashes)"
}

run_tests
