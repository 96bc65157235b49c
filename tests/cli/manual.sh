#!/usr/bin/env bash
# Checks the README and the manual: their examples run, their links resolve, and the Lua reference
# is up to date. docs/extending.md says which code blocks count as examples.
# shellcheck source=tests/cli/support.sh
source "$(dirname "$0")/support.sh"

# These pages are followed from top to bottom, each in an empty folder. The examples of all other
# pages share one project.
TUTORIALS=(tutorial ring-race)

# split_blocks PAGE...: writes each fenced code block to a file NUMBER.LANGUAGE in a new folder, and
# sets $BLOCKS to that folder.
split_blocks() {
    BLOCKS=$(mktemp -d -p "$WORK")
    awk -v folder="$BLOCKS" '
        /^```/ { close(file); file = file ? "" : sprintf("%s/%03d.%s", folder, ++count, substr($0, 4)); next }
        file { print > file }' "$@"
}

# write_lua BLOCK: saves a Lua block as the file that its first line names. A block that names no
# file is a fragment, and is only compiled.
write_lua() {
    local path
    path=$(sed -nE '1s/^-- ([a-z_\/]+\.lua)$/\1/p' "$1")
    if [ -n "$path" ]; then
        [ ! -e "$path" ] || fail "two examples are named $path"
        install -D -m 644 "$1" "$path"
    else
        { echo 'return { build = function() return function()' && cat "$1" && echo 'end end }'; } >fragment.lua
        nadir 0 run fragment.lua --headless --seconds 0
    fi
}

# apply_diff BLOCK: makes the edit that a diff block shows, in the file that its first line names.
apply_diff() {
    local path text old new
    path=$(sed -n '1s/^--- //p' "$1")
    text=$(cat "$path") old=$(sed -n '1d; s/^[- ]//p' "$1") new=$(sed -n '1d; s/^[+ ]//p' "$1")
    [[ $text == *"$old"* ]] || fail "$path lacks: $old"
    printf '%s\n' "${text/"$old"/"$new"}" >"$path"
}

# run_console BLOCK: runs each command of a console block. The output must contain the lines that
# follow the command. The command must fail if the next line starts with FAIL, and succeed
# otherwise. A command that would open a window runs headless for two seconds instead.
run_console() {
    local lines i words status
    mapfile -t lines <"$1"
    for i in "${!lines[@]}"; do
        status=0
        [[ ${lines[i + 1]:-} != FAIL* ]] || status=1
        read -ra words <<<"${lines[i]}"
        case ${lines[i]} in
        '$ cd '*) cd "${words[2]}" || fail "there is no ${words[2]}" ;;
        '$ nadir run '*--headless*) nadir 0 "${words[@]:2}" ;;
        '$ nadir run '*) nadir 0 "${words[@]:2}" --headless --seconds 2 ;;
        '$ nadir '*) nadir "$status" "${words[@]:2}" ;;
        '$ '*) fail "this test cannot run: ${lines[i]}" ;;
        *) grep -qxF -- "${lines[i]}" out || fail "the output lacks: ${lines[i]}" ;;
        esac
    done
}

# run_blocks BLOCK...: handles each block according to its language.
run_blocks() {
    local block
    for block in "$@"; do
        case $block in
        *.lua) write_lua "$block" ;;
        *.diff) apply_diff "$block" ;;
        *.console) run_console "$block" ;;
        esac
    done
}

# Runs each level in levels/. A headless run draws no frames, so a trusted scenario then runs one
# frame of each level's camera and `draw`.
play_each_level() {
    local level
    for level in levels/*.lua; do
        nadir 0 run "$level" --headless --seconds 2
        cat >>each_level.lua <<END
require("nadir.test").scenario("$level", function()
  local play = require("nadir.test").load "$level"
  play:run(0.1)
  require("nadir.play").frame(play, 1 / 60, 1, require("nadir.native").new_draw())
end)
END
    done
    nadir 0 test each_level.lua --trusted
}

test_each_tutorial_works_from_an_empty_folder() {
    local page
    for page in "${TUTORIALS[@]}"; do
        split_blocks "$ROOT/docs/$page.md"
        (mkdir "$page" && cd "$page" && run_blocks "$BLOCKS"/* && play_each_level) || fail "in docs/$page.md"
    done
}

test_the_other_pages_examples_work() {
    local page pages=()
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        [[ " ${TUTORIALS[*]} " == *" $(basename "$page" .md) "* ]] || pages+=("$page")
    done
    split_blocks "${pages[@]}"
    run_blocks "$BLOCKS"/*.lua "$BLOCKS"/*.console
    play_each_level
    nadir 0 test scenarios
}

# tests/cli/install.sh builds the same sample in each way that the page describes.
test_the_c_example_is_the_sample_and_prints_what_the_page_says() {
    split_blocks "$ROOT/docs/c-api.md"
    diff "$BLOCKS"/*.c "$ROOT/tests/samples/fall.c" || fail "docs/c-api.md differs from the sample"
    "$(dirname "$NADIR")/tests/sample_fall" >out 2>err || fail "the sample failed"
    holds "$ROOT/docs/c-api.md" "It prints \`$(cat out)\`"
}

# prose_of PAGE: prints a page without its fenced code blocks.
prose_of() {
    awk '/^```/ { fenced = !fenced; next } !fenced' "$1"
}

# links_of PAGE: prints the target of each link and image.
links_of() {
    prose_of "$1" | grep -oE '\]\([^)]+\)|src="[^"]+"' | sed -E 's/^(\]\(|src=")//; s/.$//' | sort -u
}

# anchors_of PAGE: prints the anchor that GitHub makes from each heading.
anchors_of() {
    prose_of "$1" | sed -nE 's/^#+ //p' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

# check_links FOLDER: checks each local link in the folder's README.md and docs/.
check_links() {
    local page link target
    for page in "$1"/README.md "$1"/docs/*.md "$1"/docs/reference/*.md; do
        [ -f "$page" ] || echo "$page"
        for link in $(links_of "$page" | grep -v '^https\?:'); do
            target=$(dirname "$page")/${link%%#*}
            [[ $link != '#'* ]] || target=$page
            if [ ! -e "$target" ] || { [[ $link == *'#'* ]] && ! anchors_of "$target" | grep -qxF "${link#*#}"; }; then
                echo "${page#"$1"/}: $link"
            fi
        done
    done >broken
    [ ! -s broken ] || fail "broken links: $(cat broken)"
}

test_every_link_leads_to_a_file_and_a_heading() {
    check_links "$ROOT"
}

test_every_link_in_the_installed_manual_resolves() {
    cmake --install "$(dirname "$NADIR")" --prefix "$PWD/prefix" >out 2>err || fail "cmake --install failed"
    check_links prefix/share/doc/nadir
}

test_the_source_files_that_the_contributors_pages_name_exist() {
    local name
    (cd "$ROOT" && find bindings runtime scripts tests -type f -printf '/%p\n') >sources
    # shellcheck disable=SC2016 # The backticks are Markdown's.
    grep -ohE '`[a-z_/]+\.(c|h|lua|sh)`' "$ROOT"/docs/{architecture,extending}.md | tr -d '`' | sort -u >names
    [ "$(wc -l <names)" -gt 50 ] || fail "too few names were found"
    while read -r name; do
        grep -q "/$name\$" sources || fail "there is no $name"
    done <names
}

test_the_readme_lists_every_page() {
    local page
    for page in "$ROOT"/docs/*.md; do
        holds "$ROOT/README.md" "^\| \[.*\]\(docs/$(basename "$page")\)"
    done
}

test_the_lua_reference_is_up_to_date() {
    nadir 0 run "$ROOT/tests/api/write_reference.lua" --headless --trusted
    diff -ru "$ROOT/docs/reference" docs/reference ||
        fail "the reference is stale. At the top of the tree, run: build/nadir run tests/api/write_reference.lua --headless --trusted"
}

run_tests
