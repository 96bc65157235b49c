// Ken Perlin's gradient noise in two dimensions, for scripts/nadir/scenery/noise.lua.
#include "functions.h"
#include "registration.h"
#include "vec3.h"

#include <math.h>

#define DIRECTIONS 256

typedef struct lattice {
    uint64_t seed;
    double gradients[DIRECTIONS][2];
} lattice;

// The height that the gradient at a lattice point gives at an offset from it.
static double corner(const lattice *noise, int64_t column, int64_t row, double x, double z) {
    // The SplitMix64 finaliser, so that the pattern never repeats.
    uint64_t bits =
        noise->seed + (uint64_t)column * 0x9e3779b97f4a7c15u + (uint64_t)row * 0xd1342543de82ef95u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    const double *gradient =
        noise->gradients[((bits ^ bits >> 27) * 0x94d049bb133111ebu >> 40) % DIRECTIONS];
    return gradient[0] * x + gradient[1] * z;
}

static double fade(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// Its upvalues are its name and its lattice.
static int sample(lua_State *L) {
    const lattice *noise = lua_touserdata(L, lua_upvalueindex(2));
    double x = lua_tonumber(L, 1), z = lua_tonumber(L, 2);
    if (lua_type(L, 1) != LUA_TNUMBER || lua_type(L, 2) != LUA_TNUMBER || !(x * x + z * z < 1e30)) {
        lua_settop(L, 2);
        const char *first = luaL_tolstring(L, 1, NULL);
        script_fail(L, "x and z must be finite numbers, got %s and %s", first,
                    luaL_tolstring(L, 2, NULL));
    }
    int64_t column = (int64_t)floor(x), row = (int64_t)floor(z);
    x -= (double)column;
    z -= (double)row;
    double a = corner(noise, column, row, x, z), b = corner(noise, column + 1, row, x - 1, z),
           c = corner(noise, column, row + 1, x, z - 1),
           d = corner(noise, column + 1, row + 1, x - 1, z - 1);
    a += (b - a) * fade(x);
    c += (d - c) * fade(x);
    lua_pushnumber(L, a + (c - a) * fade(z));
    return 1;
}

// noise(seed, directions) gives a function of x and z.
static int make_noise(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_pushliteral(L, "perlin");
    lattice *noise = lua_newuserdatauv(L, sizeof *noise, 0);
    noise->seed = (uint64_t)luaL_checkinteger(L, 1) * 0x2545f4914f6cdd1du;
    for (int i = 0; i < DIRECTIONS; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, i + 1);
        nd_point direction = script_check_vec3(L, -1, "each direction");
        noise->gradients[i][0] = direction.x;
        noise->gradients[i][1] = direction.z;
    }
    lua_pushcclosure(L, sample, 2);
    return 1;
}

void script_open_noise(lua_State *L) {
    script_set_native_function(L, "noise", "perlin", make_noise);
}
