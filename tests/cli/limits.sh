#!/usr/bin/env bash
# Checks that a script that exceeds one of the limits in docs/limits.md gets an error that states
# the limit, without first using much memory.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# run_with_memory_cap STATUS MEGABYTES LUA: runs the code as a level's build function, in that much
# address space, and fails unless the program exits with STATUS. The timeout only ends a hang.
run_with_memory_cap() {
    printf 'local nadir = require "nadir"\nlocal ball = nadir.sphere(1)\n
        return { build = function(world)\n%s\nend }\n' "$3" >level.lua
    (
        # AddressSanitizer reserves terabytes of address space, so a build with it cannot be capped.
        ldd "$NADIR" | grep -q libasan || ulimit -v $(($2 * 1024))
        timeout 300 "$NADIR" run level.lua --headless --seconds 0.05 --threads 2 --time-limit 0 >out 2>err
    )
    local status=$?
    [ "$status" = "$1" ] || fail "$3: expected status $1, got $status"
}

# refused PATTERN LUA: checks that the code fails within 500 MB, with an error that matches PATTERN.
refused() {
    run_with_memory_cap 1 500 "$2"
    holds err "level.lua:[0-9]+: .*$1"
}

# Lua code that defines long(n), which returns a table whose length is at least n but which takes
# almost no memory. The table has keys only at powers of two, where the # operator probes.
LONG='local function long(n) local keys = {}
    for i = 40, 0, -1 do keys[#keys + 1] = 1 << i <= n and ("[%d] = 1"):format(1 << i) or nil end
    return load("return { " .. table.concat(keys, ", ") .. " }")() end'

test_a_shape_that_is_too_large_is_an_error() {
    refused 'columns must be a whole number from 2 to 4097' \
        'nadir.heightfield { columns = 1e6, rows = 1e6, heights = math.max }'
    refused 'triangles must number at most 16000000' \
        "$LONG nadir.mesh { vertices = {}, triangles = long(1 << 28) }"
    refused 'vertices must number at most 48000000' \
        "$LONG nadir.mesh { vertices = long(1 << 28), triangles = {} }"
    refused 'points must number at most 4000000' "$LONG nadir.hull(long(1 << 28))"
    refused 'parts must number at most 65536' "$LONG nadir.compound(long(1 << 28))"
    refused 'from 1 to 65536 parts, got 131072' \
        'for _ = 1, 60 do ball = nadir.compound { { shape = ball }, { shape = ball } } end'
    refused 'torus: can make at most 2000000 triangles' \
        'nadir.torus { radius = 9, tube = 1, segments = 4096, sides = 4096 }'
    refused 'track: can make at most 2000000 triangles' \
        'local points = {} for i = 1, 999 do points[i] = { i, 0, 0 } end
        nadir.track { points = points, width = 1, segments = 4096 }'
    refused 'size x must be from 0.001 to 1e\+06' 'nadir.box(1e7, 1, 1)'
}

test_a_world_that_is_too_full_is_an_error() {
    refused 'position must be within 1e\+09' 'world:body { shape = ball, position = { 2e9, 0, 0 } }'
    refused 'at most 100000 planets' 'world = nadir.world() while true do world:planet() end'
    refused 'layer .l31.: a world has at most 32' 'for i = 1, math.huge do world:body { shape = ball, layer = "l" .. i } end'
    refused 'thrusters must number at most 1024' \
        "$LONG world:body { shape = ball }:hover { thrusters = long(1 << 28) }"
    refused 'step: a world can hold at most 4000000 pairs' \
        'for _ = 1, 10000 do world:body { shape = ball } end world:step()'
}

test_running_out_of_memory_is_an_error_and_the_world_stays_usable() {
    ldd "$NADIR" | grep -q libasan && return # A build with AddressSanitizer cannot be capped.
    run_with_memory_cap 0 300 'world = nadir.world()
        local first = world:body { shape = ball, position = { -9, 0, 0 } }
        local start = world:snapshot()
        local function fill()
            for i = 1, 1e6 do world:body { shape = ball, type = "static", position = { 3 * i, 0, 0 } } end
        end
        print(pcall(fill))
        world:restore(start)
        world:run(1)
        print(first.velocity.y)'
    holds out '^false.*memory'
    holds out '^-9.8[01]'
}

run_tests
