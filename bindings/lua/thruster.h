// The thruster type, and the lists of thrusters that hover rigs and flight controllers take.
#ifndef SCRIPT_THRUSTER_H
#define SCRIPT_THRUSTER_H

#include "component.h"

// The kind to pass to script_check_component, to read a thruster.
extern const script_component_kind script_thruster_kind;

// The thrusters that a script has listed for a rig or a flight controller. This userdata is a
// to-be-closed value, which destroys the thrusters that were created for it. So a call that fails
// leaves none behind, and a call that succeeds must set `created_count` to 0.
typedef struct script_thruster_list {
    nd_world *world;
    uint32_t count;
    uint32_t created_count;
    nd_thruster items[]; // All `count` thrusters, and then the created ones again.
} script_thruster_list;

// Reads the list at stack position `index`. Each item is a thruster, or a table of fields from
// which one is created on the body at stack position `body`. The result is left on the stack.
script_thruster_list *script_read_thrusters(lua_State *L, int index, int body,
                                            const script_world *world);
// Does that for the required field "thrusters" in a declare_ function, which has the world, the
// fields and the body at stack positions 1, 2 and 5.
script_thruster_list *script_read_thrusters_field(lua_State *L);

// Pushes a list of the thrusters of `driver`, which is at stack position 1.
void script_push_thrusters(lua_State *L, const script_component *driver,
                           bool (*next)(const nd_world *, script_handle, nd_thruster *));

#endif
