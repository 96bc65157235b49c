#!/usr/bin/env bash
# No C files of runtime/ and bindings/ depend on each other in a loop. One file depends on another
# if its object file uses a function or variable that the other defines.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# list_objects TREE BUILD: prints a source file and its object file on each line, with a tab between.
# The list comes from compile_commands.json, since a build folder keeps the objects of deleted files.
list_objects() {
    python3 - "$@" <<'PYTHON'
import json, shlex, sys
from pathlib import Path

tree, build = (Path(argument).resolve() for argument in sys.argv[1:])
for entry in json.loads((build / "compile_commands.json").read_text()):
    source = Path(entry["file"]).resolve()
    words = shlex.split(entry["command"])
    output = Path(entry["directory"], words[words.index("-o") + 1])
    if output.exists() and {tree / "runtime", tree / "bindings"} & set(source.parents):
        print(source.relative_to(tree), output, sep="\t")
PYTHON
}

# list_uses TREE BUILD: prints "user definer symbol" for each symbol that one file takes from another.
list_uses() {
    local source object
    list_objects "$1" "$2" >objects || fail "cannot read $2/compile_commands.json"
    while IFS=$'\t' read -r source object; do
        nm -P -g "$object" >object_symbols || fail "nm cannot read $object"
        sed "s|^|$source |" object_symbols
    done <objects >symbols
    awk '$3 == "U" { users[++count] = $1; used[count] = $2; next }
         { definer[$2] = $1 }
         END {
             for (i = 1; i <= count; i++)
                 if (used[i] in definer && definer[used[i]] != users[i])
                     print users[i], definer[used[i]], used[i]
         }' symbols
}

# check_uses FILE: fails if the output of list_uses has a loop, and prints the uses within each loop.
# For each loop, tsort prints a heading and then a line for each file.
check_uses() {
    cut -d ' ' -f 1,2 "$1" | sort -u | LC_ALL=C tsort >/dev/null 2>loops && return
    echo "These files depend on each other in a loop:"
    awk 'NR == FNR { if (/loop:$/) loops++; else in_loop[loops, $NF]; next }
         {
             for (i = 1; i <= loops; i++)
                 if ((i, $1) in in_loop && (i, $2) in in_loop) {
                     print "  " $1 " uses " $3 " from " $2
                     break
                 }
         }' loops "$1"
    return 1
}

test_no_files_depend_on_each_other_in_a_loop() {
    list_uses "$ROOT" "$(dirname "$NADIR")" >uses
    holds uses '^runtime/[^ ]* runtime/'
    holds uses '^bindings/[^ ]* runtime/'
    check_uses uses
}

# write_commands NAME...: writes a compile_commands.json that lists each runtime/NAME.c.
write_commands() {
    local name entries=
    for name; do
        entries+="${entries:+,}{\"directory\": \"$PWD\", \"file\": \"$PWD/runtime/$name.c\","
        entries+="\"command\": \"cc -o $name.o -c runtime/$name.c\"}"
    done
    echo "[$entries]" >compile_commands.json
}

test_a_loop_is_found_unless_it_needs_an_object_that_left_the_build() {
    mkdir runtime
    echo 'void b(void); void a(void) { b(); }' >runtime/a.c
    echo 'void c(void); void b(void) { c(); }' >runtime/b.c
    echo 'void a(void); void c(void) { a(); }' >runtime/c.c
    cc -c runtime/*.c || fail "cannot compile the example"

    write_commands a b c
    list_uses . . >uses
    check_uses uses >out && fail "the loop was missed"
    holds out 'runtime/a.c uses b from runtime/b.c'
    holds out 'runtime/c.c uses a from runtime/a.c'

    write_commands a b
    list_uses . . >uses
    check_uses uses
}

run_tests
