// The wings' parts of a tick.
#ifndef ND_WING_STEP_H
#define ND_WING_STEP_H

#include "wing_panel.h"
#include "wing_store.h"

// The working data of one awake body that has wings.
typedef struct nd_wing_job {
    nd_wing_record *first_wing;
    nd_wing_panel *panels; // Two for each wing.
    // The results, in world axes: an acceleration, and a change of spin to make at once.
    nd_velocity acceleration;
    nd_vec3 spin_change;
} nd_wing_job;

// Adds the air's forces. Fails only for lack of memory. If a later phase fails and the tick is
// taken again, the forces are not added a second time.
bool nd_apply_wings(nd_tick tick, nd_wing_store *store);

// After the solver: measures what contacts, wheels and joints did to each body that has wings.
void nd_measure_wing_reactions(const nd_scene *scene, nd_wing_store *store);

#endif
