#!/usr/bin/env bash
# Tests libnadir-play against the nadir program: one hash in both, a host's recordings in `nadir
# replay`, what the libraries export, and the manual's program.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

BUILD=$(dirname "$NADIR")
HOST=$BUILD/tests/host/record_in_host

test_a_level_gives_one_hash_in_the_program_and_in_a_host() {
    local level
    for level in race crates galaxy gym "$ROOT/tests/host/project/levels/late_listener.lua"; do
        nadir 0 run "$level" --headless --seconds 2 --hash
        [ "$("$HOST" "$level" 120)" = "$(tail -n 1 out)" ] || fail "$level differs"
    done
}

# replay_recording disk|loader: records in the host, and replays without it.
replay_recording() {
    "$HOST" "$1" host.rec >host_hash 2>err || fail "the host failed"
    nadir 0 replay host.rec --headless --hash
    holds err 'matches the recording for 360 ticks$'
    [ "$(tail -n 1 out)" = "$(cat host_hash)" ] || fail "the replay ends with another hash"
    RECORDING=host.rec nadir 0 test --trusted "$ROOT/tests/host/rewind_recording.lua"
}

test_a_hosts_recording_replays_rewinds_and_has_a_ghost() {
    replay_recording disk
}

test_a_recording_holds_the_files_that_came_from_a_loader() {
    replay_recording loader
    nadir 1 replay host.rec --headless --set height=9
    holds err 'differs from the recording at tick 0'
    nadir 0 replay host.rec --headless --set height=9 --update
    nadir 0 replay host.rec --headless
}

test_a_stored_recording_from_a_host_still_plays() {
    nadir 0 replay "$ROOT/tests/samples/recording-3-host.txt" --headless
    diff out <(printf '120\tfirst\t2\t0.0\n123\tvehicle\t1\t4.5\n') || fail "the replay differs"
}

test_the_libraries_export_the_headers_functions_and_nothing_else() {
    printf '#include <nadir/%s.h>\n' nadir play vector |
        cc -E -P -I "$ROOT/runtime/include" -I "$ROOT/bindings/play/include" - | grep -vE '^(typedef|static inline)' |
        grep -oP '\bnd_\w+(?=\()|^extern const \w+ \Knd_\w+' | sort -u >declared
    holds declared '^nd_play_step$'
    nm -D --defined-only "$BUILD/libnadir-play.so" | awk '$2 != "A" { print $3 }' >shared
    diff declared <(sed 's/@.*//' shared | sort) || fail "the shared library's exports differ"
    diff declared <(nm -g --defined-only -j "$BUILD/libnadir-play.a" | grep -v -e '^$' -e ':$' | sort) ||
        fail "the static library's exports differ"
    holds shared '^nd_play_step@@NADIR_PLAY_1$'
    readelf -d "$BUILD/libnadir-play.so" >dynamic
    holds dynamic 'soname: \[libnadir-play\.so\.1\]'
    ! grep -i 'NEEDED.*lua' dynamic || fail "the library needs a Lua of the system's"
    ! nm -D -u "$BUILD/libnadir-play.so" | grep -E ' (sigaction|signal|fork|lua_\w+)(@|$)' ||
        fail "the library can handle signals, fork, or use its host's Lua"
}

test_the_manuals_program_drives_a_new_projects_class() {
    diff <(awk '/^```c$/ && !seen++ { on = 1; next } /^```$/ { on = 0 } on' "$ROOT/docs/hosting.md") \
        "$ROOT/tests/samples/drive.c" || fail "docs/hosting.md differs from the sample"
    nadir 0 new game
    cd game || exit
    "$BUILD/tests/host/sample_drive" >distances 2>err || fail "the sample failed"
    awk '$1 > last { further++ } { last = $1 } END { exit further != 3 }' distances ||
        fail "the ship did not drive: $(cat distances)"
    nadir 0 replay drive.rec --headless
    holds err 'matches the recording for 180 ticks$'
}

run_tests
