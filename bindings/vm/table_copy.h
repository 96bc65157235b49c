// Copies a table exactly: the same entries, in the same places, in parts of the same sizes.
//
// For a list with holes, what `#` gives depends on the size of the table's array part, and when
// that part grows depends on how full the hash part is. A table that was only filled again with the
// same entries could therefore have another future. None of these functions looks at metatables.
#ifndef VM_TABLE_COPY_H
#define VM_TABLE_COPY_H

#include "layout.h"

// Pushes a copy of the table at stack position `table`. The copy must not be changed.
void vm_push_table_copy(lua_State *L, int table);

// Returns whether a table is still as it was when the copy was made.
bool vm_table_matches(const vm_table *table, const vm_table *copy);

// Makes the table at stack position `table` as it was when the copy at `copy` was made. Afterwards,
// call vm_forget_key_order.
void vm_restore_table(lua_State *L, int table, int copy);

// Returns the bytes that a table takes, without the objects that it refers to.
size_t vm_table_bytes(const vm_table *table);

#endif
