// Draws an overlay: its lines in the world, then its text over everything.
#ifndef ND_PAINTER_H
#define ND_PAINTER_H

#include "overlay.h"

#include <cglm/types.h>

typedef struct nd_painter nd_painter;

nd_painter *nd_painter_create(const char *shader_folder, nd_error *error);
void nd_painter_destroy(nd_painter *painter);

// `world_to_clip` takes positions relative to the camera. Fails only for lack of memory.
bool nd_paint_overlay(nd_painter *painter, const nd_frame *frame, mat4 world_to_clip, int width,
                      int height);

#endif
