// Replaces `math.random` and `math.randomseed` with versions that give the same numbers in every
// run. The generator's whole state is one integer, which a checkpoint can save.
#include "functions.h"
#include "registration.h"

#include <string.h>

static uint64_t *current_state(lua_State *L) {
    script_context *context = script_context_of(L);
    return context->read_only ? &context->read_only_random : &context->random;
}

// SplitMix64, by Steele, Lea and Flood.
static uint64_t next_bits(uint64_t *state) {
    uint64_t x = *state += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

// Returns a uniform number from 0 to `max`, inclusive. The lowest 2^64 mod (max + 1) values are
// drawn again, since they would bias the remainder.
static uint64_t next_up_to(uint64_t *state, uint64_t max) {
    uint64_t bits = next_bits(state);
    if (max == UINT64_MAX) {
        return bits;
    }
    while (bits < (0 - (max + 1)) % (max + 1)) {
        bits = next_bits(state);
    }
    return bits % (max + 1);
}

// Takes the same arguments as Lua's own `math.random`.
static int math_random(lua_State *L) {
    int count = lua_gettop(L);
    if (count == 0) {
        lua_pushnumber(L, (double)(next_bits(current_state(L)) >> 11) * 0x1p-53);
        return 1;
    }
    luaL_argcheck(L, count <= 2, 3, "too many arguments");
    lua_Integer low = count == 2 ? luaL_checkinteger(L, 1) : 1, high = luaL_checkinteger(L, count);
    if (count == 1 && high == 0) {
        low = LUA_MININTEGER;
        high = LUA_MAXINTEGER;
    }
    luaL_argcheck(L, low <= high, count, "interval is empty");
    uint64_t result = (uint64_t)low + next_up_to(current_state(L), (uint64_t)high - (uint64_t)low);
    lua_pushinteger(L, (lua_Integer)result);
    return 1;
}

// With no argument, this returns to the run's seed. Lua's own version would pick a random one.
static int math_randomseed(lua_State *L) {
    int is_whole = 1;
    lua_Integer seed =
        lua_isnone(L, 1) ? script_context_of(L)->seed : lua_tointegerx(L, 1, &is_whole);
    if (!is_whole) {
        double number = luaL_checknumber(L, 1);
        memcpy(&seed, &number, sizeof seed);
    }
    *current_state(L) = (uint64_t)seed + 0xd1342543de82ef95u * (uint64_t)luaL_optinteger(L, 2, 0);
    lua_pushinteger(L, (lua_Integer)*current_state(L));
    lua_pushinteger(L, 0);
    return 2;
}

void script_open_random(lua_State *L) {
    script_context *context = script_context_of(L);
    context->random = (uint64_t)context->seed;
    context->read_only_random = ~context->random;
    lua_getglobal(L, "math");
    script_set_functions(
        L, (luaL_Reg[]){{"random", math_random}, {"randomseed", math_randomseed}, {0}});
    lua_pop(L, 1);
}
