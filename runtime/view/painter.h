// Draws an overlay: its lines in the world, then its text over everything.
#ifndef ND_PAINTER_H
#define ND_PAINTER_H

#include "overlay.h"

#include <cglm/types.h>
#include <glad/gl.h>

typedef struct nd_painter nd_painter;

typedef struct nd_canvas {
    int width, height; // In pixels.
    float scale;       // Pixels to a unit of the overlay.
} nd_canvas;

nd_painter *nd_painter_create(nd_error *error);
void nd_painter_destroy(nd_painter *painter);

// `world_to_clip` takes positions relative to the camera. Fails only for lack of memory.
bool nd_stage_overlay(nd_painter *painter, const nd_frame *frame, mat4 world_to_clip,
                      nd_canvas canvas);
// How much of the bottom of the picture the staged alerts cover, in units of the overlay.
float nd_alert_height(const nd_painter *painter);
// Draws what was staged, and returns the number of draw calls.
int nd_paint_overlay(const nd_painter *painter, GLuint program, mat4 world_to_clip,
                     nd_canvas canvas);

#endif
