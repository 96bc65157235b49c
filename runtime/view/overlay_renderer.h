// Draws an overlay: its lines in the world, then its text over everything.
#ifndef ND_OVERLAY_RENDERER_H
#define ND_OVERLAY_RENDERER_H

#include "overlay.h"

#include <cglm/types.h>
#include <glad/gl.h>

typedef struct nd_overlay_renderer nd_overlay_renderer;

// The size of the image that is being drawn.
typedef struct nd_viewport {
    int width, height; // In pixels.
    float scale;       // Pixels per UI unit.
} nd_viewport;

nd_overlay_renderer *nd_overlay_renderer_create(nd_error *error);
void nd_overlay_renderer_destroy(nd_overlay_renderer *renderer);

// Lays out the frame's overlay, and uploads its vertices. `world_to_clip` transforms positions that
// are relative to the camera. Fails only if there is no memory.
bool nd_overlay_renderer_prepare(nd_overlay_renderer *renderer, const nd_frame *frame,
                                 mat4 world_to_clip, nd_viewport viewport);
// Returns the height that the prepared alerts cover at the bottom of the screen, in UI units.
float nd_overlay_renderer_alert_height(const nd_overlay_renderer *renderer);
// Draws the prepared overlay, and returns the number of draw calls.
int nd_overlay_renderer_draw(const nd_overlay_renderer *renderer, GLuint program,
                             mat4 world_to_clip, nd_viewport viewport);

#endif
