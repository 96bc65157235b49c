// Places an overlay's items on the screen: the column at the top left, tags, alerts and the rest.
#ifndef ND_OVERLAY_LAYOUT_H
#define ND_OVERLAY_LAYOUT_H

#include "overlay_mesh.h"
#include "overlay_textures.h"

#include <cglm/types.h>

// Adds the items of the frame's overlay to a mesh, in order. `world_to_clip` transforms positions
// that are relative to the camera. Returns the height that alerts cover, in UI units.
float nd_lay_out_overlay(nd_overlay_mesh *mesh, nd_overlay_textures *textures,
                         const nd_frame *frame, mat4 world_to_clip);

#endif
