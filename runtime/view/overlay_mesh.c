// Makes the triangles of an overlay. Straight edges and glyphs are snapped to whole pixels, which
// keeps them sharp.
#include "overlay_mesh.h"

#include "text_layout.h"

#include <cglm/cglm.h>

#define ASCENT 0.8f // From the top of a line to its baseline, as a fraction of the text's size.
#define SHADOW_OFFSET 0.04f // As a fraction of the text's size.
#define SHADOW_ALPHA 0.7f
#define MAX_CORNER_SEGMENTS 24

static const float SOLID[4] = {-1, -1, -1, -1};

void nd_overlay_mesh_vertex(nd_overlay_mesh *mesh, nd_overlay_vertex vertex) {
    if (nd_reserve_more(&mesh->vertices, 1)) {
        nd_push(&mesh->vertices, vertex);
    } else {
        mesh->out_of_memory = true;
    }
}

static void add_solid_vertex(nd_overlay_mesh *mesh, float x, float y, nd_rgba color) {
    nd_overlay_mesh_vertex(mesh, (nd_overlay_vertex){{x, y, 0}, {-1, -1}, color});
}

// Adds a rectangle as two triangles. `edges` and `uv` are each left, top, right and bottom.
static void add_quad(nd_overlay_mesh *mesh, const float edges[4], const float uv[4],
                     nd_rgba color) {
    static const int xs[6] = {0, 0, 2, 2, 0, 2}, ys[6] = {1, 3, 1, 1, 3, 3};
    for (int i = 0; i < 6; i++) {
        nd_overlay_mesh_vertex(
            mesh,
            (nd_overlay_vertex){{edges[xs[i]], edges[ys[i]], 0}, {uv[xs[i]], uv[ys[i]]}, color});
    }
}

static float snap(const nd_overlay_mesh *mesh, float position) {
    return roundf(position * mesh->scale) / mesh->scale;
}

static void snap_edges(const nd_overlay_mesh *mesh, nd_screen_box box, float edges[4]) {
    edges[0] = snap(mesh, box.x);
    edges[1] = snap(mesh, box.y);
    edges[2] = snap(mesh, box.x + box.width);
    edges[3] = snap(mesh, box.y + box.height);
}

void nd_overlay_mesh_stroke(nd_overlay_mesh *mesh, nd_screen_box box, float thickness,
                            nd_rgba color) {
    static const float along[6] = {0, 0, 1, 1, 0, 1}, side[6] = {-1, 1, -1, -1, 1, 1};
    vec2 half_width = {-box.height, box.width};
    glm_vec2_scale_as(half_width, thickness / 2, half_width);
    for (int i = 0; i < 6; i++) {
        add_solid_vertex(mesh, box.x + along[i] * box.width + side[i] * half_width[0],
                         box.y + along[i] * box.height + side[i] * half_width[1], color);
    }
}

// A point on the outline of a rounded rectangle, half a pixel inside it and half a pixel outside.
typedef struct outline_point {
    vec2 inner, outer;
} outline_point;

// `index` counts clockwise from the right side's lower end. Each corner has `segments` + 1 points.
static outline_point rounded_outline(const float edges[4], float radius, float half_pixel,
                                     int segments, int index) {
    int corner = index / (segments + 1) % 4;
    float angle = GLM_PI_2f * ((float)corner + (float)(index % (segments + 1)) / (float)segments);
    vec2 normal = {cosf(angle), sinf(angle)};
    vec2 center = {corner == 0 || corner == 3 ? edges[2] - radius : edges[0] + radius,
                   corner < 2 ? edges[3] - radius : edges[1] + radius};
    outline_point point;
    for (int i = 0; i < 2; i++) {
        point.inner[i] = center[i] + normal[i] * (radius - half_pixel);
        point.outer[i] = center[i] + normal[i] * (radius + half_pixel);
    }
    return point;
}

// A rounded rectangle is a fan of triangles, in a fringe one pixel wide that fades out. So its
// corners are smooth even with no multisampling.
void nd_overlay_mesh_rect(nd_overlay_mesh *mesh, nd_screen_box box, float corner_radius,
                          nd_rgba color) {
    float edges[4], half_pixel = 0.5f / mesh->scale;
    snap_edges(mesh, box, edges);
    float radius = fminf(corner_radius, fminf(edges[2] - edges[0], edges[3] - edges[1]) / 2);
    if (!(radius > half_pixel)) {
        add_quad(mesh, edges, SOLID, color);
        return;
    }
    int segments = (int)fminf(2 + sqrtf(radius * mesh->scale), MAX_CORNER_SEGMENTS);
    nd_rgba clear = {color.red, color.green, color.blue, 0};
    vec2 middle = {(edges[0] + edges[2]) / 2, (edges[1] + edges[3]) / 2};
    outline_point from = rounded_outline(edges, radius, half_pixel, segments, 0);
    for (int i = 1; i <= 4 * (segments + 1); i++) {
        outline_point to = rounded_outline(edges, radius, half_pixel, segments, i);
        const float *corners[9] = {middle,     from.inner, to.inner,   to.inner, from.inner,
                                   from.outer, to.inner,   from.outer, to.outer};
        for (int k = 0; k < 9; k++) {
            bool is_outer = corners[k] == from.outer || corners[k] == to.outer;
            add_solid_vertex(mesh, corners[k][0], corners[k][1], is_outer ? clear : color);
        }
        from = to;
    }
}

void nd_overlay_mesh_image(nd_overlay_mesh *mesh, nd_screen_box box, GLuint texture, nd_rgba tint) {
    if (!nd_reserve_more(&mesh->image_runs, 1)) {
        mesh->out_of_memory = true;
        return;
    }
    uint32_t first = mesh->vertices.count;
    float edges[4];
    snap_edges(mesh, box, edges);
    add_quad(mesh, edges, (float[]){0, 0, 1, 1}, tint);
    nd_image_run *runs = mesh->image_runs.items;
    uint32_t last = mesh->image_runs.count - 1;
    if (mesh->image_runs.count > 0 && runs[last].texture == texture &&
        runs[last].first + runs[last].count == first) {
        runs[last].count = mesh->vertices.count - runs[last].first;
    } else {
        nd_push(&mesh->image_runs, ((nd_image_run){first, mesh->vertices.count - first, texture}));
    }
}

static void add_glyph(nd_overlay_mesh *mesh, unsigned code, float x, float baseline, float size,
                      nd_rgba color) {
    float reach = 2 * size; // No glyph goes further than this from the pen.
    if (code == ' ' || !(x > -reach && x < mesh->width + reach && baseline > -reach &&
                         baseline < mesh->height + reach)) {
        return;
    }
    float raster_size = fminf(size * mesh->scale, mesh->max_raster_size), edges[4];
    nd_glyph glyph = nd_font_glyph(mesh->font, code, raster_size);
    for (int i = 0; i < 4; i++) {
        edges[i] = snap(mesh, i % 2 ? baseline : x) + glyph.box[i] * (size / raster_size);
    }
    add_quad(mesh, edges, glyph.atlas, color);
}

static void add_lines_of_text(nd_overlay_mesh *mesh, const stbtt_fontinfo *typeface,
                              const char *text, nd_screen_box box, const nd_text_style *style,
                              nd_rgba color) {
    float baseline = box.y + ASCENT * style->size;
    while (text) {
        nd_text_line line = nd_first_line(typeface, text, style);
        float x = box.x + style->align * (box.width - line.width);
        while (text < line.end) {
            unsigned code = nd_next_character(&text);
            add_glyph(mesh, code, x, baseline, style->size, color);
            x += style->size * nd_typeface_advance(typeface, code);
        }
        text = line.next;
        baseline += ND_LINE_SPACING * style->size;
    }
}

void nd_overlay_mesh_text(nd_overlay_mesh *mesh, const stbtt_fontinfo *typeface, const char *text,
                          nd_screen_box box, const nd_text_style *style) {
    if (style->shadow) {
        float offset = fmaxf(snap(mesh, SHADOW_OFFSET * style->size), 1 / mesh->scale);
        nd_rgba black = {0, 0, 0, SHADOW_ALPHA * style->color.alpha};
        add_lines_of_text(mesh, typeface, text,
                          (nd_screen_box){box.x + offset, box.y + offset, box.width, box.height},
                          style, black);
    }
    add_lines_of_text(mesh, typeface, text, box, style, style->color);
}
