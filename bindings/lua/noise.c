// Ken Perlin's gradient noise in two dimensions, for scripts/nadir/scenery/noise.lua.
#include "functions.h"
#include "registration.h"
#include "vec3.h"

#include <math.h>

#define GRADIENT_COUNT 256

typedef struct perlin_noise {
    uint64_t seed;
    double gradients[GRADIENT_COUNT][2]; // Unit vectors, as X and Z.
} perlin_noise;

// Returns the contribution of one lattice point: the dot product of its gradient with the offset
// (x, z).
static double corner_value(const perlin_noise *noise, int64_t column, int64_t row, double x,
                           double z) {
    // The gradient is chosen by hashing the coordinates with SplitMix64's mixing function. Unlike
    // Perlin's permutation table, this gives a pattern that does not repeat.
    uint64_t bits =
        noise->seed + (uint64_t)column * 0x9e3779b97f4a7c15u + (uint64_t)row * 0xd1342543de82ef95u;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
    const double *gradient =
        noise->gradients[((bits ^ bits >> 27) * 0x94d049bb133111ebu >> 40) % GRADIENT_COUNT];
    return gradient[0] * x + gradient[1] * z;
}

// Perlin's fade curve, 6t^5 - 15t^4 + 10t^3, whose first two derivatives are zero at 0 and 1.
static double fade(double t) {
    return t * t * t * (t * (t * 6 - 15) + 10);
}

// Takes (x, z), and returns the noise there. The upvalues are the function's name and the
// perlin_noise.
static int sample(lua_State *L) {
    const perlin_noise *noise = lua_touserdata(L, lua_upvalueindex(2));
    double x = lua_tonumber(L, 1), z = lua_tonumber(L, 2);
    // The bound refuses NaN and infinity, and keeps the lattice coordinates within an int64_t.
    if (lua_type(L, 1) != LUA_TNUMBER || lua_type(L, 2) != LUA_TNUMBER || !(x * x + z * z < 1e30)) {
        lua_settop(L, 2);
        const char *first = luaL_tolstring(L, 1, NULL);
        script_fail(L, "x and z must be finite numbers, got %s and %s", first,
                    luaL_tolstring(L, 2, NULL));
    }
    int64_t column = (int64_t)floor(x), row = (int64_t)floor(z);
    x -= (double)column;
    z -= (double)row;
    double a = corner_value(noise, column, row, x, z),
           b = corner_value(noise, column + 1, row, x - 1, z),
           c = corner_value(noise, column, row + 1, x, z - 1),
           d = corner_value(noise, column + 1, row + 1, x - 1, z - 1);
    a += (b - a) * fade(x);
    c += (d - c) * fade(x);
    lua_pushnumber(L, a + (c - a) * fade(z));
    return 1;
}

// Takes a seed and a list of GRADIENT_COUNT directions, and returns a function of x and z.
static int new_perlin(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_pushliteral(L, "perlin");
    perlin_noise *noise = lua_newuserdatauv(L, sizeof *noise, 0);
    noise->seed = (uint64_t)luaL_checkinteger(L, 1) * 0x2545f4914f6cdd1du;
    for (int i = 0; i < GRADIENT_COUNT; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 2, i + 1);
        nd_point direction = script_check_vec3(L, -1, "each direction");
        noise->gradients[i][0] = direction.x;
        noise->gradients[i][1] = direction.z;
    }
    lua_pushcclosure(L, sample, 2);
    return 1;
}

void script_open_noise(lua_State *L) {
    script_set_native_function(L, "new_perlin", "perlin", new_perlin);
}
