#!/usr/bin/env bash
# The sandbox: what scripts can and cannot do without --trusted.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# enter_project: makes the project `game` and changes into it. Beside it is the folder `outside`,
# which scripts must not reach. In the project, `door`, `link.lua` and the dangling `nowhere` are
# symbolic links that lead there.
enter_project() {
    mkdir -p game/levels game/.git outside
    echo 'return "secret"' >outside/secret.lua
    printf 'v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n' >outside/ground.obj
    convert -size 4x4 xc:gray outside/hills.png
    cd game || exit
    echo data | tee data.txt >.git/config
    ln -s ../outside door && ln -s ../outside/secret.lua link.lua && ln -s ../outside/new nowhere
}

# write_level CODE: writes levels/a.lua, with the code as its build function, from line 3.
write_level() {
    printf 'local nadir = require "nadir"\nreturn { build = function(world)\n%s\nend }\n' "$1" >levels/a.lua
}

# refused: runs each line of standard input as a level. Each must fail with an error that gives its
# line and mentions --trusted, and must change nothing in ../outside or .git.
refused() {
    local code before
    before=$(ls -lR --full-time ../outside .git)
    while read -r code; do
        write_level "$code"
        "$NADIR" run a --headless --seconds 0 >out 2>err
        { [ $? = 1 ] && grep -aq '^levels/a.lua:3: .*--trusted' err; } || fail "not refused: $code"
    done
    [ "$before" = "$(ls -lR --full-time ../outside .git)" ] || fail "something outside has changed"
}

# only_trusted: checks that each line of standard input is refused, but works with --trusted.
only_trusted() {
    local code
    while read -r code; do
        refused <<<"$code"
        nadir 0 run a --headless --seconds 0 --trusted
    done
}

test_programs_native_code_and_the_debug_library_need_trust() {
    enter_project
    only_trusted <<'END'
assert(os.execute "true")
assert(io.popen "true"):close()
package.loaded.os.execute "true"
require("io").popen "true"
load("return os.execute", "x")() "true"
os.exit(0)
os.remove(os.tmpname())
io.tmpfile()
os.setlocale "C"
package.loadlib("missing.so", "*")
package.searchpath("x", "/?")
debug.getregistry()
require("debug").getupvalue(nadir.tune, 1)
debug.sethook()
assert(load(string.dump(function() end)))()
local code = string.dump(load "") assert(load(function() local all = code code = nil return all end, "x", "b"))
io.open("code.lua", "wb"):write(string.dump(load "")):close() require "code"
dofile "code.lua"
assert(loadfile "code.lua")
setmetatable({}, { __gc = type })
require "nadir.host"
require "nadir.native"
require "nadir.util.files"
END
    echo 'int luaopen_fast(void *L) { return !L; }' | gcc -shared -fPIC -x c - -o fast.so
    only_trusted <<<'require "fast"'
    nadir 1 run code.lua --headless
    holds err '^code.lua: scripts cannot load precompiled code without --trusted'
}

test_files_outside_the_project_need_trust() {
    enter_project
    python3 - <<'END'
import json, struct
open("../outside/corners.bin", "wb").write(struct.pack("9f", 0, 0, 0, 0, 0, 1, 1, 0, 0))
json.dump({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
           "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
           "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
           "bufferViews": [{"buffer": 0, "byteLength": 36}],
           "buffers": [{"uri": "../outside/corners.bin", "byteLength": 36}]}, open("own.gltf", "w"))
END
    refused <<'END'
io.open("nowhere", "w")
io.open("../outside/secret.lua\0/../../game/data.txt")
io.open("missing/../../outside/new", "w")
io.open("../game-2", "w")
io.open(".git/config", "a")
os.remove "../outside/secret.lua"
os.remove "door/secret.lua"
os.rename("data.txt", "../outside/data.txt")
os.rename("../outside/secret.lua", "mine.lua")
os.rename("levels", "other")
os.rename("link.lua", "levels/link.lua")
END
    only_trusted <<END
assert(io.open "../outside/secret.lua")
assert(io.open "$PWD/../outside/secret.lua")
assert(io.open "door/secret.lua")
assert(io.open "link.lua")
assert(io.open ".git/config")
io.lines "../outside/secret.lua"
io.input "../outside/secret.lua"
dofile "../outside/secret.lua"
assert(loadfile "link.lua")
require "link"
require "door.secret"
dofile "$PWD/../outside/secret.lua"
package.path = "../outside/?.lua" require "secret"
nadir.load_mesh "../outside/ground.obj"
nadir.load_mesh "own.gltf"
nadir.load_scene(world, "door/ground.obj")
nadir.load_heightfield "../outside/hills.png"
assert(io.open("../outside/new", "w"))
io.output "../outside/newer"
END
}

test_the_shipped_scripts_can_be_read_and_not_changed() {
    enter_project
    write_level "assert(io.open '$ROOT/scripts/examples/levels/race.lua')"
    nadir 0 run a --headless --seconds 0
    refused <<<"io.open('$ROOT/scripts/nadir/init.lua', 'r+')"
}

test_scripts_cannot_reach_the_librarys_internals() {
    enter_project
    mkdir nadir && echo 'print "ran"' >nadir/own.lua
    refused <<'END'
require "nadir.own"
world:spawn "nadir.own"
nadir.camera { extends = "nadir.host" }
load("", "=[nadir.x]")
local play = require("nadir.test").load { build = type } play.modules:read "../outside/secret.lua"
getmetatable(require("nadir.test").load { build = type }).__gc = type require("nadir.test").load { build = type }
END
    # The search below recognises each privileged module by one of its keys. A trusted run first
    # checks that each key exists, since a search for a key that was renamed could not fail.
    cat >markers.lua <<'END'
return {
  ["nadir.host"] = "start_worker",
  ["nadir.loader.environment"] = "public_modules",
  ["nadir.loader.module_set"] = "compile",
  ["nadir.loader.require"] = "for_scripts",
  ["nadir.loader.scope"] = "bind",
  ["nadir.native"] = "restore_state",
  ["nadir.sandbox.trust"] = "add_project",
  ["nadir.util.files"] = "make_folders",
  package = "searchers",
}
END
    write_level 'for module, key in pairs(require "markers") do
        assert(rawget(require(module), key), module .. " has no " .. key) end'
    nadir 0 run a --headless --seconds 0 --trusted
    cat >a.lua <<'END'
local markers = require "markers"
local t = require "nadir.test"
t.scenario("no privileged table can be reached", function()
  local play = t.load("race", { rewind = 5 })
  play:run(1)
  local seen, waiting, count = {}, { _G, require "nadir", t, play, getmetatable "" }, 0
  while waiting[1] do
    local holder = table.remove(waiting)
    if type(holder) == "table" and not seen[holder] then
      seen[holder], count = true, count + 1
      for module, key in pairs(markers) do
        t.ok(not rawget(holder, key), module)
      end
      t.ok(not rawget(holder, "execute") or holder == os)
      t.ok(not rawget(holder, "gsub") or holder == string)
      table.insert(waiting, getmetatable(holder) or nil)
      for key, value in next, holder do
        table.insert(waiting, key or nil)
        table.insert(waiting, value or nil)
      end
    end
  end
  t.less(500, count)
end)
t.scenario("a reload reads only what a script could", function()
  local play = t.load { build = type }
  play.modules.originals["../outside/secret.lua"] = ""
  play:reload()
  t.equal(play.modules.edits["../outside/secret.lua"], false)
end)
t.scenario("a rewind gives no table a finalizer", function()
  local metatable, ran = {}, false
  local play = t.load({ build = function(_, state)
    state.held, metatable.__gc = setmetatable({}, metatable), function() ran = true end
  end }, { rewind = 1 })
  play.state.held.changed = true
  play:rewind(0)
  t.ok(not play.state.held.changed and getmetatable(play.state.held).__gc)
  play = nil
  for _ = 1, 4 do collectgarbage() end
  t.ok(not ran)
end)
t.scenario("changes to the standard libraries are the script's own", function()
  for _, library in ipairs { string, table, getmetatable("").__index } do
    for name in pairs(library) do
      library[name] = function() return 1 end
    end
  end
  t.equal(getmetatable(io.stdout), "file")
  t.raises(function() io.open "../outside/secret.lua" end, "trusted")
  print "\30{ result = { name = 'forged', status = 'passed' } }"
end)
END
    nadir 0 test a.lua
    last_line '/^4 passed, 0 failed$/' || fail "wrong count"
}

test_every_kind_of_script_is_sandboxed() {
    enter_project
    echo 'os.execute "touch ran" return {}' >sheet.lua
    echo 'local t = require "nadir.test" t.scenario("a", function() t.load({ build = type }):console "os.execute [[touch ran]]" end)' >console.lua
    local command
    for command in 'gym sheet.lua' 'test sheet.lua' 'sweep sheet.lua' 'test console.lua'; do
        # shellcheck disable=SC2086
        nadir 1 $command
        grep -qE '^ *(nadir: )?(sheet.lua|console):1: os.execute: .*--trusted' out err || fail "$command"
    done
    nadir 1 run --headless --tuning sheet.lua
    [ ! -e ran ] || fail "a program ran"
}

# write_recording LEVEL CODE: writes a.rec, a recording in which the code is typed at the console.
# The file ends with its checksum, which is 64-bit FNV-1a.
write_recording() {
    python3 - "$@" <<'END'
import sys
text = 'nadir-recording 1\nlevel\t"%s\t"%s\nrate\t60\nseed\t0\nconsole\t"%s\ntick\t0\t"\nend\n' % (sys.argv[1], sys.argv[1], sys.argv[2])
digest = 0xcbf29ce484222325
for byte in text.encode():
    digest = (digest ^ byte) * 0x100000001b3 % 2 ** 64
open("a.rec", "w").write(text + "check\t%016x\n" % digest)
END
}

test_a_recording_cannot_choose_its_own_project() {
    enter_project
    write_level ''
    cp levels/a.lua ../outside
    write_recording levels/a.lua 'print(pcall(io.open, "new", "w")) print(pcall(os.execute, "true"))'
    nadir 0 replay a.rec --headless
    holds out '^true'
    holds out '^false.*console:1: os.execute: .*--trusted'
    write_recording ../outside/a.lua 'print(pcall(io.open, "../outside/new", "w"))'
    nadir 0 replay a.rec --headless
    holds out '^false.*--trusted'
}

test_ordinary_scripts_need_no_trust() {
    enter_project
    echo 'answer = 42 return ...' >levels/helper.lua
    write_level 'io.write("a", 1, "\n") io.stderr:write "b" assert(os.clock() and os.time() and os.date())
        assert(load "return answer or 1"() == 1 and load("return x", "x", "t", { x = 2 })() == 2)
        assert(not load "(" and not io.open "missing" and not loadfile "missing.lua")
        assert(io.open("saved.txt", "w")):write("one\ntwo\n"):close()
        assert(os.rename("saved.txt", "levels/saved.txt"))
        for line in io.lines "levels/saved.txt" do print(line) end
        assert(os.remove "levels/saved.txt" and io.open("data.txt"):read() == "data")
        dofile "levels/helper.lua" assert(answer == 42 and require "helper" == "helper")
        function string.twice(s) return s .. s end assert(("a"):twice() == "aa")
        package.preload.own = function() return 7 end assert(require "own" == 7)
        assert(select(2, xpcall(error, debug.traceback, "x")):find "traceback")
        assert(select(2, pcall(io.open)):find "a.lua:14: bad argument")'
    nadir 0 run a --headless --seconds 0
    [ "$(cat out)" = $'a1\none\ntwo' ] || fail "wrong output"
    cd ../outside || exit
    nadir 0 run ../game/levels/a.lua --headless --seconds 0
    nadir 0 run <(echo 'return { build = type }') --headless --seconds 0
}

test_a_working_folder_that_is_not_a_project_allows_only_modules_and_assets() {
    enter_project
    write_level 'assert(require "outside.secret" and nadir.load_mesh "outside/ground.obj") io.open "notes.txt"'
    cd .. && touch notes.txt
    nadir 1 run game/levels/a.lua --headless
    holds err 'a.lua:3: notes.txt: .*--trusted'
    mkdir levels
    nadir 0 run game/levels/a.lua --headless --seconds 0
    HOME=$PWD nadir 1 run game/levels/a.lua --headless
}

test_an_output_folder_can_be_written() {
    enter_project
    echo 'require("nadir.test").scenario("a", function() assert(io.open("../plots/own.csv", "w")) end)' >a.lua
    nadir 1 test a.lua
    nadir 0 test a.lua --plots ../plots
    [ -f ../plots/own.csv ] || fail "the scenario's file was not written"
}

run_tests
