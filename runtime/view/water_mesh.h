// Makes the triangles of a water's volume for one frame. They are finer near the camera wherever
// the surface is curved or has waves. The vertex shader adds the waves themselves.
#ifndef ND_WATER_MESH_H
#define ND_WATER_MESH_H

#include "array.h"
#include "nadir/view.h"
#include "nadir/water.h"

// An edge that has waves is no longer than its distance from the camera over this. water.vert
// fades out the waves that are too short for that.
#define ND_EDGES_PER_DISTANCE 14

// The layout matches the attributes in water.vert. All three are in world axes.
typedef struct nd_water_vertex {
    nd_vec3 position; // Relative to the camera.
    nd_vec3 normal;
    nd_vec3 up; // Against gravity. It need not have unit length.
} nd_water_vertex;

typedef ND_ARRAY(nd_water_vertex) nd_water_vertices;

// Appends three vertices for each triangle of a volume at `pose`. Returns false if there is no
// memory.
bool nd_add_water_mesh(nd_water_vertices *vertices, const nd_frame *frame,
                       const nd_water_settings *water, nd_pose pose);

#endif
