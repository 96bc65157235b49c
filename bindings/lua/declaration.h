// What the declare_ functions share. Those let a reload change only what an edit changed.
//
// A declaration is a userdata that remembers the fields from which a script made an object. When
// the script runs again after a reload, the object's declare_ function gets the new fields, the
// live object and its previous declaration. It applies each field that differs from that
// declaration, and leaves the others as play has left them. scripts/nadir/sim/declarations.lua
// matches up the objects.
#ifndef SCRIPT_DECLARATION_H
#define SCRIPT_DECLARATION_H

#include <stdbool.h>
#include <string.h>

// If an edit has changed a field from the value `before` to the value `now`, copies `now` to `live`
// and returns true. Each points at `size` bytes.
static inline bool script_apply_edit(void *live, const void *before, const void *now, size_t size) {
    bool changed = memcmp(before, now, size) != 0;
    if (changed) {
        memcpy(live, now, size);
    }
    return changed;
}

#endif
