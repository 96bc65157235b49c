// Finds the basins near a place. A basin is one convex part of a water's volume, which is the whole
// volume unless that is a compound.
#ifndef ND_BASIN_H
#define ND_BASIN_H

#include "tree_search.h"
#include "water_store.h"

// A face is part of the surface, and has waves, if its normal points up by more than this cosine.
#define ND_MIN_SURFACE_COSINE 0.01f

// Where and when water is looked for. Positions in this folder are relative to `origin`.
typedef struct nd_water_probe {
    const nd_water_store *store;
    const nd_scene *scene;
    nd_point origin;
    nd_vec3 up;    // A unit vector.
    float time;    // Seconds after the poses in the scene.
    uint32_t body; // The waters on this body are left out. It may be ND_NONE.
} nd_water_probe;

typedef struct nd_basin {
    const nd_water_record *water;
    uint32_t water_index, part;
    const nd_shape *shape; // Convex.
    nd_pose pose;          // The pose of `shape` in the world.
    nd_pose frame;         // See nd_water_frame.
} nd_basin;

// An iterator over the basins whose boxes overlap a box.
typedef struct nd_basin_search {
    const nd_water_probe *probe;
    nd_bounds box;
    nd_box_search waters, parts;
    nd_basin whole; // The water whose parts are being searched.
} nd_basin_search;

void nd_begin_basin_search(nd_basin_search *search, const nd_water_probe *probe, nd_bounds box);
bool nd_next_basin(nd_basin_search *search, nd_basin *basin);

// Whether `a` counts, and not `b`, where both are.
bool nd_basin_outranks(const nd_basin *a, const nd_basin *b);

// Samples the waves of a basin, as nd_sample_waves does. There are none where the basin's top is
// under another part of the same volume.
nd_wave_sample nd_basin_waves(const nd_water_probe *probe, const nd_basin *basin, nd_vec3 top,
                              float depth, float width);

// Returns the velocity of a basin's water at a point, leaving out the waves.
nd_velocity nd_basin_current(const nd_water_probe *probe, const nd_basin *basin, nd_vec3 at);

#endif
