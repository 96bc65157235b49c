// When an allocation fails within a binding, Lua's or the core's, the script gets an error and
// every body, joint and part still has its Lua value.
#include "script.h"
#include "support.h"

#include <lualib.h>
#include <stdlib.h>

static long allocations, failing;
static bool armed, retrying;

static bool is_doomed(void) {
    return armed && allocations++ == failing;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size) {
    return is_doomed() ? NULL : __real_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier)

// Lua collects and asks again before it gives up, so it is refused twice.
static void *allocate_for_lua(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    if (!block || size > old_size) {
        bool refused = retrying || is_doomed();
        retrying = refused && !retrying;
        if (refused) {
            return NULL;
        }
    }
    return realloc(block, size);
}

// try(fn, ...) is pcall, during which an allocation may fail.
static int try_call(lua_State *L) {
    armed = true;
    bool ok = lua_pcall(L, lua_gettop(L) - 1, 1, 0) == LUA_OK;
    armed = retrying = false;
    lua_pushboolean(L, ok);
    lua_insert(L, 1);
    return 2;
}

// It gives the height of a body, and how many calls failed. The Lua library is not loaded, so the
// script registers callbacks of its own.
static const char script[] =
    "local nadir, native = require 'nadir.core', require 'nadir.native'\n"
    "local function ignore() end\n"
    "native.set_callbacks { spawn = ignore, subscribe = ignore, deliver_events = ignore,\n"
    "  read_camera = tostring, set_planet_camera = ignore, get_planet_camera = ignore,\n"
    "  plot = ignore, trail = ignore }\n"
    "collectgarbage 'stop' -- Lua drops a finalizer that it has no memory to call.\n"
    "local world, failures = nil, 0\n"
    "local function audit()\n"
    "  local _, count = native.profile(world)\n"
    "  local bodies = world:bodies()\n"
    "  for i = 1, count do assert(bodies[i].valid) end\n"
    "  return table.concat({ world:hash(), #world:joints(), #world:fields(), #world:thrusters() }, "
    "' ')\n"
    "end\n"
    "local function insist(fn, ...)\n"
    "  local before = world and audit()\n"
    "  local ok, result = try(fn, ...)\n"
    "  if ok then return result end\n"
    "  assert(result:find 'memory', result)\n"
    "  assert(before == (world and audit()), 'a call that failed changed the world')\n"
    "  failures = failures + 1\n"
    "  return fn(...)\n"
    "end\n"
    "local function get(object, name) return object[name] end\n"
    "local function set(object, name, value) object[name] = value end\n"
    "local corners = { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 }, { 0, 1, 0 } }\n"
    "local ball, hull = insist(nadir.sphere, 0.5), insist(nadir.hull, corners)\n"
    "local both = insist(nadir.compound, { { shape = ball }, { shape = hull } })\n"
    "insist(nadir.mesh, { vertices = corners, triangles = { 1, 2, 3 } })\n"
    "insist(nadir.pid, { p = 1 })\n"
    "local land = insist(nadir.heightfield, { columns = 2, rows = 2, cell = 40, heights = { 0, 0, "
    "0, 0 } })\n"
    "world = insist(nadir.world, { threads = 1, bounds = { max = { 9, 9, 9 } } })\n"
    "native.listen(world, { contact = true })\n"
    "insist(world.body, world, { type = 'static', shape = land })\n"
    "local bodies = {}\n"
    "for i = 1, 3 do\n"
    "  local body = insist(world.body, world, { shape = i == 1 and both or nadir.box(1, 1, 1), "
    "position = { i, 0.5, 0 } })\n"
    "  bodies[i] = body\n"
    "  insist(set, body, 'name', 'body ' .. i)\n"
    "  insist(world.joint, world, { type = 'ball', a = body, b = bodies[i - 1] })\n"
    "  insist(world.character, world, { position = { i, 0, 5 } })\n"
    "  insist(world.field, world, { kind = 'uniform', volume = ball, body = body })\n"
    "  insist(world.planet, world)\n"
    "  insist(body.thruster, body, { at = { 0, 0, 0 } })\n"
    "  insist(body.hover, body, { thrusters = { { at = { 0, 0, 0 } } }, enabled = false })\n"
    "  if not try(world.step, world) then -- It may fail after the tick, as a handler may.\n"
    "    failures = failures + 1\n"
    "    world:step(i - world.tick)\n"
    "  end\n"
    "end\n"
    "insist(land.set_heights, land, { 0, 0, 0, 0.01 })\n"
    "local saved = insist(world.snapshot, world)\n"
    "collectgarbage()\n"
    "assert(insist(get, bodies[2], 'shape').volume == 1)\n"
    "assert(insist(world.find, world, 'body 2') == bodies[2])\n"
    "assert(insist(world.raycast_all, world, { 3, 5, 0 }, { 0, -1, 0 }, 9)[1].body == bodies[3])\n"
    "assert(#insist(world.overlap, world, ball, { 3, 0.4, 0 }) > 0)\n"
    "insist(bodies[3].contacts, bodies[3])\n"
    "insist(world.explode, world, { position = { 0, 0, 0 }, radius = 4, impulse = 100 })\n"
    "insist(bodies[2].destroy, bodies[2])\n"
    "insist(world.restore, world, saved)\n"
    "assert(#insist(world.bodies, world) == 7 and #insist(world.joints, world) == 3)\n"
    "assert(bodies[2].valid and world:find 'body 2' == bodies[2])\n"
    "world:step(2)\n"
    "return bodies[3].position.y, failures\n";

// Returns where a body ends up.
static double run_script(long *failures) {
    script_context context = {.world_defaults = nd_world_defaults()};
    lua_State *L = lua_newstate(allocate_for_lua, NULL);
    luaL_openlibs(L);
    script_open(L, &context);
    lua_register(L, "try", try_call);
    allocations = 0;
    if (luaL_dostring(L, script) != LUA_OK) {
        fail_msg("with allocation %ld failing: %s", failing, lua_tostring(L, -1));
    }
    double height = lua_tonumber(L, -2);
    *failures += lua_tointeger(L, -1);
    lua_close(L);
    return height;
}

static void each_failed_allocation_is_an_error_that_leaves_the_world_as_it_was(void **state) {
    (void)state;
    long failures = 0;
    failing = -1;
    double expected = run_script(&failures);
    long needed = allocations;
    for (failing = 0; failing < needed; failing++) {
        assert_near(run_script(&failures), expected, 0);
    }
    // Lua does without a few, such as a larger table of strings.
    assert_true(needed > 200 && failures > needed * 9 / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_is_an_error_that_leaves_the_world_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
