// Checks what nadir/shape.h declared in 0.1.0, itself and through the headers that it included.
#ifndef RELEASED_SHAPE_H
#define RELEASED_SHAPE_H

#include "error.h"
#include "values.h"

VALUE(ND_MAX_HULL_VERTICES, 256);
VALUE(ND_MAX_HULL_POINTS, 4000000);
VALUE(ND_MAX_MESH_TRIANGLES, 16000000);
VALUE(ND_MAX_COMPOUND_PARTS, 65536);
VALUE(ND_MAX_HEIGHTFIELD_SIDE, 4097);

TYPE(struct, nd_shape);

TYPE(enum, nd_shape_kind);
VALUE(ND_SHAPE_SPHERE, 0);
VALUE(ND_SHAPE_CAPSULE, 1);
VALUE(ND_SHAPE_BOX, 2);
VALUE(ND_SHAPE_HULL, 3);
VALUE(ND_SHAPE_CYLINDER, 4);
VALUE(ND_SHAPE_COMPOUND, 5);
VALUE(ND_SHAPE_MESH, 6);
VALUE(ND_SHAPE_HEIGHTFIELD, 7);

FIRST_FIELD(nd_part, shape, nd_shape *);
NEXT_FIELD(nd_part, shape, position, nd_vec3);
NEXT_FIELD(nd_part, position, rotation, nd_quat);

FIRST_FIELD(nd_shape_info, kind, nd_shape_kind);
NEXT_FIELD(nd_shape_info, kind, low, nd_vec3);
NEXT_FIELD(nd_shape_info, low, high, nd_vec3);
NEXT_FIELD(nd_shape_info, high, volume, float);
NEXT_FIELD(nd_shape_info, volume, digest, uint64_t);
NEXT_FIELD(nd_shape_info, digest, center, nd_vec3);
NEXT_FIELD(nd_shape_info, center, first_form, const nd_shape *);

FUNCTION(nd_shape *, nd_sphere_create, (float, nd_error *));
FUNCTION(nd_shape *, nd_capsule_create, (float, float, nd_error *));
FUNCTION(nd_shape *, nd_cylinder_create, (float, float, nd_error *));
FUNCTION(nd_shape *, nd_box_create, (nd_vec3, nd_error *));
FUNCTION(nd_shape *, nd_hull_create, (const nd_vec3 *, uint32_t, nd_error *));
FUNCTION(nd_shape *, nd_mesh_create,
         (const nd_vec3 *, uint32_t, const uint32_t *, uint32_t, nd_error *));
FUNCTION(nd_shape *, nd_compound_create, (const nd_part *, uint32_t, nd_error *));
FUNCTION(nd_shape *, nd_heightfield_create, (uint32_t, uint32_t, float, const float *, nd_error *));
FUNCTION(nd_shape *, nd_heightfield_morph, (const nd_shape *, const float *, nd_error *));
FUNCTION(nd_shape *, nd_shape_retain, (nd_shape *));
FUNCTION(void, nd_shape_release, (nd_shape *));
FUNCTION(nd_shape_info, nd_shape_describe, (const nd_shape *));

FIRST_FIELD(nd_grid, columns, uint32_t);
NEXT_FIELD(nd_grid, columns, rows, uint32_t);
NEXT_FIELD(nd_grid, rows, cell, float);
NEXT_FIELD(nd_grid, cell, heights, const float *);

FUNCTION(nd_grid, nd_heightfield_grid, (const nd_shape *));
FUNCTION(uint32_t, nd_shape_parts, (const nd_shape *, const nd_part **));
FUNCTION(uint32_t, nd_shape_triangles, (const nd_shape *, nd_vec3 *, uint32_t));

#endif
