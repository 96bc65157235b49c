// Finds the key that follows another in a table, in the order of sort_key.h.
#ifndef SCRIPT_KEY_INDEX_H
#define SCRIPT_KEY_INDEX_H

#include "context.h"

void script_open_key_index(lua_State *L);

// Takes a table and a key, at stack positions 1 and 2. The table need not have the key, and nil
// comes before all. Pushes the next key and its value and returns 2, or pushes nil and returns 1.
int script_push_next_entry(lua_State *L);

#endif
