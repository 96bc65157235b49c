// Makes `#` leave its table unchanged.
//
// Lua stores the last result of `#` in the table as a hint, and reading an item can move the hint.
// For a list with holes, the hint then decides which border the next `#` finds. So a `draw`
// function that only looked at such a list would change what the simulation does. Without the hint,
// `#` is a binary search, as it was in Lua 5.3.
#include "layout.h"

lua_Unsigned vm_stock_length(vm_table *table);
lua_Unsigned luaH_getn(vm_table *table);

lua_Unsigned luaH_getn(vm_table *table) {
    unsigned limit = table->array_limit;
    uint8_t flags = table->flags;
    lua_Unsigned length = vm_stock_length(table);
    table->array_limit = limit;
    table->flags = flags;
    return length;
}
