#!/usr/bin/env bash
# Checks that a scripted level gives the same hash for any thread count, SIMD width and process.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

test_the_hash_is_the_same_for_any_thread_count_and_simd_width() {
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
    [ "$(cat out)" != "$expected" ] || fail "another seed steers differently, but gave the same hash"
}

test_table_traversal_and_sorting_give_the_same_hash_in_ten_processes() {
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
