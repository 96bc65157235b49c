// Fixes the seed of Lua's string hashes.
//
// The hashes decide where a table puts its keys and when it grows, and so what `#` gives for a list
// with holes in a table that has other keys too. Stock Lua takes the seed from addresses and the
// time.
#include <stddef.h>

// Called in place of luaS_hash, by lua_newstate alone.
unsigned vm_hash_seed(const char *bytes, size_t length, unsigned seed) {
    (void)bytes;
    (void)length;
    (void)seed;
    return 0x9e3779b9u;
}
