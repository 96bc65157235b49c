#!/usr/bin/env bash
# `require "nadir"` in a stock Lua 5.4.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

MODULE=$(dirname "$NADIR")/nadir.so
# A sanitizer's library must be loaded before the interpreter starts.
SANITIZER=$(ldd "$MODULE" | awk '/lib[at]san/ { print $3 }')

# lua ARGUMENT...: runs lua5.4 with the module on its path, and fails unless it succeeds.
lua() {
    LD_PRELOAD=$SANITIZER LUA_CPATH="${MODULE%/*}/?.so" lua5.4 "$@" >out 2>err || fail "lua5.4 $*"
}

test_the_api() {
    echo 'return function() collectgarbage() return collectgarbage "count" end' >collect.lua
    lua "$ROOT/tests/lua54/module.lua"
    holds out '^[1-9][0-9]* passed$'
}

test_the_racer_example_is_the_manuals_and_speeds_up() {
    lua "$ROOT/tests/samples/racer.lua"
    awk '$3 > speed + 1 { gains++ } { speed = $3 } END { exit gains != 3 }' out || fail "too slow"
    [[ $(<"$ROOT/docs/plain-lua.md") == *"$(<"$ROOT/tests/samples/racer.lua")"* ]] ||
        fail "the manual's example differs from the sample"
}

test_a_level_has_the_hash_that_nadir_run_gives() {
    cat >level.lua <<'END'
local nadir = require "nadir"
return {
  build = function(world, state)
    state.pushes, state.ball = {}, world:body { shape = nadir.sphere(1) }
  end,
  step = function(world, state)
    local size, sum = math.sin(1e6 * world.time) * math.random() ^ 1.7, 0
    state.pushes[function() return size end] = true
    for push in pairs(state.pushes) do sum = sum / 2 + push() end
    state.ball:add_force({ sum, 0, 0 }, "velocity_change")
  end,
}
END
    local level
    for level in level.lua race; do
        nadir 0 run "$level" --headless --seconds 2 --hash
        tail -n 1 out >expected
        lua -e "local play = require('nadir').load '$level' play:run(2) print(play.world:hash())"
        tail -n 1 out | cmp - expected || fail "$level has another hash"
    done
}

test_the_same_input_gives_the_programs_hash() {
    cat >drive.lua <<'END'
local nadir = require "nadir"
local play = (nadir.load or require("nadir.test").load) "race"
for tick = 1, 120 do
  play.input:set("throttle", 1)
  play.input:set("steer", tick % 40 / 40 - 0.5)
  play.world:step()
end
assert(play.state.player.body.velocity:length() > 5)
print(play.world:hash())
return { build = function() end }
END
    nadir 0 run drive.lua --headless --seconds 0
    mv out expected
    lua drive.lua
    cmp out expected || fail "the hashes differ"
}

test_the_module_exports_only_its_entry_point_and_needs_no_lua_library() {
    nm --dynamic --defined-only "$MODULE" | awk '$2 == "T" { print $3 }' >symbols
    echo luaopen_nadir | cmp - symbols || fail "it exports: $(<symbols)"
    ! ldd "$MODULE" | grep liblua || fail "it links a Lua library"
}

test_the_host_can_exit_from_a_callback() {
    lua -e 'require("nadir").world():run(1, function() print "leaving" os.exit(0, true) end)'
    holds out '^leaving$'
}

run_tests
