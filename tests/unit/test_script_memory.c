// The bindings' handling of memory. Mainly, each allocation in a script is made to fail in turn,
// whether it is Lua's or the simulation's. The script must get an error, the world must be
// unchanged, and every object must still have its Lua value.
#include "script.h"
#include "support.h"

#include <lualib.h>
#include <stdlib.h>

static long allocation_count;   // How many allocations have been counted in this run.
static long failing_allocation; // The number of the allocation that fails, or -1 for none.
static bool can_fail;           // Whether allocations are being counted: only within `try`.
static bool expects_retry;      // Whether Lua's last allocation was refused for the first time.

static bool should_fail(void) {
    return can_fail && allocation_count++ == failing_allocation;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);

void *__wrap_malloc(size_t size) {
    return should_fail() ? NULL : __real_malloc(size);
}
// NOLINTEND(bugprone-reserved-identifier)

// After a failed allocation, Lua collects garbage and tries once more. So the retry is refused too.
static void *allocate_for_lua(void *context, void *block, size_t old_size, size_t size) {
    (void)context;
    if (size == 0) {
        free(block);
        return NULL;
    }
    if (!block || size > old_size) {
        bool refused = expects_retry || should_fail();
        expects_retry = refused && !expects_retry;
        if (refused) {
            return NULL;
        }
    }
    return realloc(block, size);
}

// The script's try(fn, ...): like pcall, but an allocation may fail during the call.
static int try_call(lua_State *L) {
    can_fail = true;
    bool ok = lua_pcall(L, lua_gettop(L) - 1, 1, 0) == LUA_OK;
    can_fail = expects_retry = false;
    lua_pushboolean(L, ok);
    lua_insert(L, 1);
    return 2;
}

// The script returns the final height of a body, and the number of calls that failed. The Lua
// library is not loaded, so the script registers callbacks of its own.
//
// `fingerprint` checks that each body has a Lua value, and sums up the world as a string. `call`
// calls a function that may run out of memory. If that happens, it checks that the world is
// unchanged and calls the function again.
static const char script[] =
    "local nadir, native = require 'nadir.core', require 'nadir.native'\n"
    "local function ignore() end\n"
    "native.set_callbacks { spawn = ignore, subscribe = ignore, deliver_events = ignore,\n"
    "  read_camera = tostring, set_planet_camera = ignore, get_planet_camera = ignore,\n"
    "  plot = ignore, trail = ignore, make_job = ignore, find_scripted = ignore }\n"
    "collectgarbage 'stop' -- Lua drops a finalizer that it has no memory to call.\n"
    "local world, failures = nil, 0\n"
    "local function fingerprint()\n"
    "  local _, count = native.profile(world)\n"
    "  local bodies = world:bodies()\n"
    "  for i = 1, count do assert(bodies[i].valid) end\n"
    "  return table.concat({ world:hash(), #world:joints(), #world:fields(), #world:thrusters() }, "
    "' ')\n"
    "end\n"
    "local function call(fn, ...)\n"
    "  local before = world and fingerprint()\n"
    "  local ok, result = try(fn, ...)\n"
    "  if ok then return result end\n"
    "  assert(result:find 'memory', result)\n"
    "  assert(before == (world and fingerprint()), 'a call that failed changed the world')\n"
    "  failures = failures + 1\n"
    "  return fn(...)\n"
    "end\n"
    "local function get(object, name) return object[name] end\n"
    "local function set(object, name, value) object[name] = value end\n"
    "local corners = { { 0, 0, 0 }, { 0, 0, 1 }, { 1, 0, 0 }, { 0, 1, 0 } }\n"
    "local ball, hull = call(nadir.sphere, 0.5), call(nadir.hull, corners)\n"
    "local compound = call(nadir.compound, { { shape = ball }, { shape = hull } })\n"
    "call(nadir.mesh, { vertices = corners, triangles = { 1, 2, 3 } })\n"
    "call(nadir.pid, { p = 1 })\n"
    "local terrain = call(nadir.heightfield, { columns = 2, rows = 2, cell = 40, heights = { 0, 0, "
    "0, 0 } })\n"
    "world = call(nadir.world, { threads = 1, bounds = { max = { 9, 9, 9 } } })\n"
    "native.set_wanted_events(world, { contact = true })\n"
    "call(world.body, world, { type = 'static', shape = terrain })\n"
    "local bodies = {}\n"
    "for i = 1, 3 do\n"
    "  local body = call(world.body, world, { shape = i == 1 and compound or nadir.box(1, 1, 1), "
    "position = { i, 0.5, 0 } })\n"
    "  bodies[i] = body\n"
    "  call(set, body, 'name', 'body ' .. i)\n"
    "  call(world.joint, world, { type = 'ball', a = body, b = bodies[i - 1] })\n"
    "  call(world.character, world, { position = { i, 0, 5 } })\n"
    "  call(world.field, world, { kind = 'uniform', volume = ball, body = body })\n"
    "  call(world.planet, world)\n"
    "  call(body.thruster, body, { at = { 0, 0, 0 } })\n"
    "  call(body.hover, body, { thrusters = { { at = { 0, 0, 0 } } }, enabled = false })\n"
    "  local wheel = call(body.wheel, body, { at = { 0, -0.2, 0 } })\n"
    "  call(body.drivetrain, body, { wheels = { wheel }, gears = { 2, 1 } })\n"
    "  call(body.wing, body, { at = { 0, 0, 0 }, area = 1 })\n"
    "  call(body.flight, body, { thrusters = { { at = { 0, 0, 0 } } } })\n"
    "  call(world.water, world, { volume = ball, position = { i, 0, 0 } })\n"
    "  if not try(world.step, world) then -- A step may fail after its tick has run.\n"
    "    failures = failures + 1\n"
    "    world:step(i - world.tick)\n"
    "  end\n"
    "end\n"
    "call(terrain.set_heights, terrain, { 0, 0, 0, 0.01 })\n"
    "local saved = call(world.snapshot, world)\n"
    "collectgarbage()\n"
    "assert(call(get, bodies[2], 'shape').volume == 1)\n"
    "assert(call(world.find, world, 'body 2') == bodies[2])\n"
    "assert(call(world.raycast_all, world, { 3, 5, 0 }, { 0, -1, 0 }, 9)[1].body == bodies[3])\n"
    "assert(#call(world.overlap, world, ball, { 3, 0.4, 0 }) > 0)\n"
    "call(bodies[3].contacts, bodies[3])\n"
    "call(world.explode, world, { position = { 0, 0, 0 }, radius = 4, impulse = 100 })\n"
    "call(bodies[2].destroy, bodies[2])\n"
    "call(world.restore, world, saved)\n"
    "assert(#call(world.bodies, world) == 7 and #call(world.joints, world) == 3)\n"
    "assert(bodies[2].valid and world:find 'body 2' == bodies[2])\n"
    "world:step(2)\n"
    "return bodies[3].position.y, failures\n";

// Runs the script, adds its failed calls to `*failures`, and returns the final height of a body.
static double run_script(long *failures) {
    script_context context = {.world_defaults = nd_world_defaults()};
    lua_State *L = lua_newstate(allocate_for_lua, NULL);
    luaL_openlibs(L);
    script_open(L, &context);
    lua_register(L, "try", try_call);
    allocation_count = 0;
    if (luaL_dostring(L, script) != LUA_OK) {
        fail_msg("with allocation %ld failing: %s", failing_allocation, lua_tostring(L, -1));
    }
    double height = lua_tonumber(L, -2);
    *failures += lua_tointeger(L, -1);
    lua_close(L);
    return height;
}

static void each_failed_allocation_is_an_error_that_leaves_the_world_as_it_was(void **state) {
    (void)state;
    long failures = 0;
    failing_allocation = -1;
    double expected = run_script(&failures);
    long total = allocation_count;
    for (failing_allocation = 0; failing_allocation < total; failing_allocation++) {
        assert_near(run_script(&failures), expected, 0);
    }
    // Not every failed allocation is an error: Lua carries on without some, such as a larger string
    // table.
    assert_true(total > 200 && failures > total * 9 / 10);
}

// Each missing field runs the metamethod, which frees the heightfield's current version.
// AddressSanitizer reports a binding that goes on to use the version that it read first.
static void a_heightfield_may_change_while_a_table_of_fields_is_being_read(void **state) {
    (void)state;
    static const char changing[] =
        "local nadir = require 'nadir.core'\n"
        "local world, top = nadir.world { threads = 1 }, 0\n"
        "local land = nadir.heightfield { columns = 2, rows = 2, heights = { 0, 0, 0, 0 } }\n"
        "local function raise() top = top + 1; land:set_heights { 0, 0, 0, top } end\n"
        "local function fields(given) raise(); return setmetatable(given, { __index = raise }) "
        "end\n"
        "local _, message = pcall(world.field, world, fields { kind = 'uniform', volume = land })\n"
        "assert(message:find 'solid', message)\n"
        "local body = world:body(fields { type = 'static', shape = land })\n"
        "local hit = world:raycast({ 0.499, 999, 0.499 }, { 0, -1, 0 }, 999)\n"
        "assert(hit.body == body and math.abs(hit.point.y - top) < 0.5)\n";
    script_context context = {.world_defaults = nd_world_defaults()};
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    script_open(L, &context);
    if (luaL_dostring(L, changing) != LUA_OK) {
        fail_msg("%s", lua_tostring(L, -1));
    }
    lua_close(L);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_failed_allocation_is_an_error_that_leaves_the_world_as_it_was),
        cmocka_unit_test(a_heightfield_may_change_while_a_table_of_fields_is_being_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
