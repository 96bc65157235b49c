// Turns strokes, rectangles, images and text into coloured vertices. Positions are in UI units.
#ifndef ND_OVERLAY_MESH_H
#define ND_OVERLAY_MESH_H

#include "font.h"
#include "overlay.h"

typedef struct nd_overlay_vertex {
    float position[3];
    float uv[2]; // Texture coordinates in the glyph atlas or an image. Negative for a solid colour.
    nd_rgba color;
} nd_overlay_vertex;

// A run of vertices that shows an image, and not the glyph atlas.
typedef struct nd_image_run {
    uint32_t first, count;
    GLuint texture;
} nd_image_run;

typedef struct nd_overlay_mesh {
    ND_ARRAY(nd_overlay_vertex) vertices;
    ND_ARRAY(nd_image_run) image_runs;
    nd_font *font;
    float width, height;   // Of the screen. Text beyond it is left out.
    float scale;           // Pixels per UI unit.
    float max_raster_size; // In pixels. Larger text is magnified from this size.
    bool out_of_memory;    // Set if something could not be added.
} nd_overlay_mesh;

void nd_overlay_mesh_vertex(nd_overlay_mesh *mesh, nd_overlay_vertex vertex);
// Adds a thick line from the top left corner of `box` to the opposite one.
void nd_overlay_mesh_stroke(nd_overlay_mesh *mesh, nd_screen_box box, float thickness,
                            nd_rgba color);
void nd_overlay_mesh_rect(nd_overlay_mesh *mesh, nd_screen_box box, float corner_radius,
                          nd_rgba color);
void nd_overlay_mesh_image(nd_overlay_mesh *mesh, nd_screen_box box, GLuint texture, nd_rgba tint);
void nd_overlay_mesh_text(nd_overlay_mesh *mesh, const stbtt_fontinfo *typeface, const char *text,
                          nd_screen_box box, const nd_text_style *style);

#endif
