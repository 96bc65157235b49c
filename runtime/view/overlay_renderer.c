// Lays out and draws an overlay. Lines, text and panels all become coloured vertices in one buffer,
// drawn with one shader program and the font's atlas.
#include "overlay_renderer.h"

#include "errors.h"
#include "font.h"
#include "shader_program.h"

#include <cglm/cglm.h>

// A line is moved towards the camera by this fraction of its distance, so that a line on a surface
// does not z-fight with it.
#define LINE_DEPTH_BIAS 0.002f

// Sizes in UI units.
#define LINE_HEIGHT 23
#define MARGIN 14
#define BAR_WIDTH 180
#define BAR_INSET 5            // From a bar's left edge to its text.
#define SEE_THROUGH_WIDTH 2.2f // The width of a line that shows through bodies.

typedef struct vertex {
    vec3 position;
    vec2 atlas; // Texture coordinates in the glyph atlas, or negative for a solid colour.
    nd_color color;
    float alpha;
} vertex;

// The two draw calls, in the order of their vertices in the buffer.
enum {
    LINES,     // Lines in the world, which are depth tested.
    TRIANGLES, // Everything on the screen, in UI units, with no depth test.
    BATCH_COUNT
};

struct nd_overlay_renderer {
    GLuint vertex_array, buffer;
    nd_font *font;
    float scale; // Pixels per UI unit.
    float alert_height;
    ND_ARRAY(vertex) vertices;
    uint32_t starts[BATCH_COUNT + 1]; // Each batch's first vertex, and then the total count.
    bool out_of_memory;               // Set if a vertex of this frame could not be added.
};

nd_overlay_renderer *nd_overlay_renderer_create(nd_error *error) {
    nd_overlay_renderer *renderer = nd_allocate(sizeof *renderer);
    if (!renderer) {
        nd_out_of_memory(error);
        return NULL;
    }
    renderer->font = nd_font_open(error);
    if (!renderer->font) {
        nd_overlay_renderer_destroy(renderer);
        return NULL;
    }
    glGenVertexArrays(1, &renderer->vertex_array);
    glGenBuffers(1, &renderer->buffer);
    glBindVertexArray(renderer->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, renderer->buffer);
    nd_set_vertex_attributes(0, 3, (int[]){3, 2, 4}, 0);
    return renderer;
}

void nd_overlay_renderer_destroy(nd_overlay_renderer *renderer) {
    if (renderer) {
        nd_font_close(renderer->font);
        nd_free(&renderer->vertices);
        nd_deallocate(renderer);
    }
}

static void add_vertex(nd_overlay_renderer *renderer, vertex added) {
    if (nd_reserve_more(&renderer->vertices, 1)) {
        nd_push(&renderer->vertices, added);
    } else {
        renderer->out_of_memory = true;
    }
}

// Adds a rectangle as two triangles. `box` and `atlas` are each left, top, right and bottom.
static void add_quad(nd_overlay_renderer *renderer, const float box[4], const float atlas[4],
                     nd_color color, float alpha) {
    static const int xs[6] = {0, 0, 2, 2, 0, 2}, ys[6] = {1, 3, 1, 1, 3, 3};
    for (int i = 0; i < 6; i++) {
        add_vertex(
            renderer,
            (vertex){{box[xs[i]], box[ys[i]], 0}, {atlas[xs[i]], atlas[ys[i]]}, color, alpha});
    }
}

// Adds a glyph, snapped to a whole pixel so that it stays sharp.
static void add_glyph(nd_overlay_renderer *renderer, const nd_glyph *glyph, float x, float baseline,
                      nd_color color, float alpha) {
    float box[4], scale = renderer->scale;
    for (int i = 0; i < 4; i++) {
        box[i] = (roundf((i % 2 ? baseline : x) * scale) + glyph->box[i]) / scale;
    }
    add_quad(renderer, box, glyph->atlas, color, alpha);
}

// Adds a thick line on the screen, as two triangles.
static void add_stroke(nd_overlay_renderer *renderer, const nd_stroke *stroke) {
    static const int end[6] = {0, 0, 2, 2, 0, 2};
    static const float side[6] = {-1, 1, -1, -1, 1, 1};
    vec2 half_width = {stroke->ends[1] - stroke->ends[3], stroke->ends[2] - stroke->ends[0]};
    glm_vec2_scale_as(half_width, stroke->width / 2, half_width);
    for (int i = 0; i < 6; i++) {
        const float *at = &stroke->ends[end[i]];
        add_vertex(renderer,
                   (vertex){{at[0] + side[i] * half_width[0], at[1] + side[i] * half_width[1], 0},
                            {-1, -1},
                            stroke->color,
                            stroke->alpha});
    }
}

// Returns the width of `text` up to its first space or control character, in UI units.
static float word_width(const nd_overlay_renderer *renderer, const char *text) {
    float width = 0;
    while ((unsigned char)*text > ' ') {
        width += nd_font_next_glyph(renderer->font, &text).advance;
    }
    return width;
}

// Lays out text from `top` downward, wrapping it between `left` and `right`, and returns the Y of
// its bottom edge. If `alpha` is 0, the text is measured and not drawn.
static float lay_out_text(nd_overlay_renderer *renderer, const char *text, float left, float right,
                          float top, nd_color color, float alpha) {
    float x = left;
    for (bool new_word = false; *text;) {
        bool newline = *text == '\n';
        if (newline ||
            (x > left && x + (new_word ? word_width(renderer, text) : ND_FONT_SIZE) > right)) {
            x = left;
            top += LINE_HEIGHT;
            text += newline;
        }
        new_word = *text == ' ';
        if (!newline) {
            nd_glyph glyph = nd_font_next_glyph(renderer->font, &text);
            if (alpha > 0) {
                add_glyph(renderer, &glyph, x, top + 0.8f * ND_FONT_SIZE, color, alpha);
            }
            x += glyph.advance;
        }
    }
    return top + LINE_HEIGHT;
}

static void add_panel(nd_overlay_renderer *renderer, const float corners[4], nd_color color,
                      float alpha) {
    add_quad(renderer, corners, (float[]){-1, -1, -1, -1}, color, alpha);
}

// Returns the width of the longest line of `text`, in UI units.
static float text_width(const nd_overlay_renderer *renderer, const char *text) {
    float widest = 0;
    for (float width = 0; *text; widest = glm_max(widest, width)) {
        bool newline = *text == '\n';
        float advance = nd_font_next_glyph(renderer->font, &text).advance;
        width = newline ? 0 : width + advance;
    }
    return widest;
}

// Projects a tag's anchor onto the screen, and sets the tag's `x` and `y` to centre its text above
// that point. Returns false if the anchor is off the screen or behind the camera.
static bool project_tag(nd_overlay_renderer *renderer, const nd_frame *frame, mat4 to_clip,
                        const vec2 screen_size, nd_label *tag) {
    const char *text = frame->overlay->characters.items + tag->text_offset;
    nd_point at = tag->anchor, camera = frame->camera.position;
    vec4 clip = {(float)(at.x - camera.x), (float)(at.y - camera.y), (float)(at.z - camera.z), 1};
    glm_mat4_mulv(to_clip, clip, clip);
    if (!(fabsf(clip[0]) < clip[3] && fabsf(clip[1]) < clip[3])) {
        return false;
    }
    tag->x = (screen_size[0] * (1 + clip[0] / clip[3]) - text_width(renderer, text)) / 2;
    tag->y = screen_size[1] * (1 - clip[1] / clip[3]) / 2 -
             lay_out_text(renderer, text, 0, FLT_MAX, 0, tag->color, 0);
    return true;
}

// Adds a bar's background and fill, and sets the label's position and colour for the text on it.
static void add_bar(nd_overlay_renderer *renderer, nd_label *bar) {
    float corners[4] = {bar->x, bar->y, bar->x + BAR_WIDTH, bar->y + LINE_HEIGHT - 2};
    add_panel(renderer, corners, (nd_color){0, 0, 0}, 0.45f);
    corners[2] = bar->x + BAR_WIDTH * glm_clamp_zo(bar->fill);
    add_panel(renderer, corners, bar->color, 1);
    bar->x += BAR_INSET;
    bar->color = (nd_color){1, 1, 1};
}

// Adds the strokes, from index `next`, that are drawn under the label with index `label`. Returns
// the index of the first stroke that is left.
static uint32_t add_strokes(nd_overlay_renderer *renderer, const nd_overlay *overlay, uint32_t next,
                            uint32_t label) {
    while (next < overlay->strokes.count && overlay->strokes.items[next].labels_before <= label) {
        add_stroke(renderer, &overlay->strokes.items[next++]);
    }
    return next;
}

// Adds the labels and strokes, in the order in which the overlay received them.
static void add_labels(nd_overlay_renderer *renderer, const nd_frame *frame, mat4 to_clip,
                       const vec2 screen_size) {
    const nd_overlay *overlay = frame->overlay;
    float stack_top = MARGIN, alert_bottom = screen_size[1];
    uint32_t strokes = 0;
    for (uint32_t i = 0; i < overlay->labels.count; i++) {
        strokes = add_strokes(renderer, overlay, strokes, i);
        nd_label label = overlay->labels.items[i];
        const char *text = overlay->characters.items + label.text_offset;
        bool stacked = label.kind == ND_LABEL_STACKED || label.kind == ND_LABEL_BAR;
        float right = stacked || label.kind == ND_LABEL_ALERT ? screen_size[0] - MARGIN : FLT_MAX;
        if (stacked) {
            label.x = MARGIN;
            label.y = stack_top;
        }
        if (label.kind == ND_LABEL_BAR) {
            add_bar(renderer, &label);
        } else if (label.kind == ND_LABEL_ALERT) {
            float height =
                      lay_out_text(renderer, text, MARGIN, right, 0, label.color, 0) + 2 * MARGIN,
                  top = glm_max(alert_bottom - height, 0);
            add_panel(renderer, (float[]){0, top, screen_size[0], alert_bottom},
                      (nd_color){0.55f, 0.07f, 0.07f}, 0.92f);
            alert_bottom = top;
            label.x = MARGIN;
            label.y = top + MARGIN;
        } else if (label.kind == ND_LABEL_TAG &&
                   !project_tag(renderer, frame, to_clip, screen_size, &label)) {
            continue;
        }
        // A dark copy, offset by one unit, keeps the text readable on any background.
        lay_out_text(renderer, text, label.x + 1, right + 1, label.y + 1, (nd_color){0, 0, 0},
                     0.7f);
        float bottom = lay_out_text(renderer, text, label.x, right, label.y, label.color, 1);
        stack_top = stacked ? bottom : stack_top;
    }
    add_strokes(renderer, overlay, strokes, overlay->labels.count);
    renderer->alert_height = screen_size[1] - alert_bottom;
}

// Adds a line that shows through bodies, as a stroke on the screen. `ends` are in clip space. The
// line is first clipped to the four side planes of the frustum (Liang-Barsky).
static void add_see_through_line(nd_overlay_renderer *renderer, vec4 ends[2], nd_color color,
                                 const vec2 screen_size) {
    float range[2] = {0, 1}; // The part of the line that is left, as fractions of its length.
    for (int side = 0; side < 4; side++) {
        // `first` and `second` are the distances of the two ends from this plane, positive inside.
        float sign = side < 2 ? 1 : -1, first = ends[0][3] - sign * ends[0][side % 2],
              second = ends[1][3] - sign * ends[1][side % 2], crossing = first / (first - second);
        range[0] = first > 0 ? range[0] : second > 0 ? glm_max(range[0], crossing) : 1;
        range[1] = second > 0 ? range[1] : first > 0 ? glm_min(range[1], crossing) : 0;
    }
    nd_stroke stroke = {.width = SEE_THROUGH_WIDTH, .alpha = 1, .color = color};
    for (size_t i = 0; i < 2; i++) {
        vec4 at;
        glm_vec4_lerp(ends[0], ends[1], range[i], at);
        stroke.ends[2 * i] = screen_size[0] * (1 + at[0] / at[3]) / 2;
        stroke.ends[2 * i + 1] = screen_size[1] * (1 - at[1] / at[3]) / 2;
    }
    if (range[0] < range[1]) {
        add_stroke(renderer, &stroke);
    }
}

// Adds either the overlay's see-through lines or its ordinary lines, as `see_through` says.
static void add_lines(nd_overlay_renderer *renderer, const nd_frame *frame, bool see_through,
                      mat4 to_clip, const vec2 screen_size) {
    for (uint32_t i = 0; i < frame->overlay->lines.count; i++) {
        const nd_line *line = &frame->overlay->lines.items[i];
        vec4 ends[2];
        for (int k = 0; k < 2 && line->see_through == see_through; k++) {
            nd_point at = line->ends[k], camera = frame->camera.position;
            vertex end = {
                {(float)(at.x - camera.x), (float)(at.y - camera.y), (float)(at.z - camera.z)},
                {-1, -1},
                line->color,
                1};
            glm_vec3_scale(end.position, 1 - LINE_DEPTH_BIAS, end.position);
            glm_vec4(end.position, 1, ends[k]);
            if (see_through) {
                glm_mat4_mulv(to_clip, ends[k], ends[k]);
            } else {
                add_vertex(renderer, end);
            }
        }
        if (see_through && line->see_through) {
            add_see_through_line(renderer, ends, line->color, screen_size);
        }
    }
}

bool nd_overlay_renderer_prepare(nd_overlay_renderer *renderer, const nd_frame *frame,
                                 mat4 world_to_clip, nd_viewport viewport) {
    renderer->out_of_memory = false;
    renderer->vertices.count = 0;
    renderer->scale = viewport.scale;
    renderer->alert_height = 0;
    nd_font_begin_frame(renderer->font, viewport.scale);
    const vec2 screen_size = {(float)viewport.width / viewport.scale,
                              (float)viewport.height / viewport.scale};
    for (int batch = 0; batch < BATCH_COUNT; batch++) {
        if (frame->overlay) {
            add_lines(renderer, frame, batch == TRIANGLES, world_to_clip, screen_size);
        }
        if (frame->overlay && batch == TRIANGLES) {
            add_labels(renderer, frame, world_to_clip, screen_size);
        }
        renderer->starts[batch + 1] = renderer->vertices.count;
    }
    glBindBuffer(GL_ARRAY_BUFFER, renderer->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(renderer->vertices.count * sizeof(vertex)),
                 renderer->vertices.items, GL_STREAM_DRAW);
    return !renderer->out_of_memory;
}

float nd_overlay_renderer_alert_height(const nd_overlay_renderer *renderer) {
    return renderer->alert_height;
}

int nd_overlay_renderer_draw(const nd_overlay_renderer *renderer, GLuint program,
                             mat4 world_to_clip, nd_viewport viewport) {
    mat4 units_to_clip;
    glm_ortho(0, (float)viewport.width / viewport.scale, (float)viewport.height / viewport.scale, 0,
              -1, 1, units_to_clip);
    glUseProgram(program);
    nd_font_bind(renderer->font);
    glBindVertexArray(renderer->vertex_array);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    int calls = 0;
    for (int batch = 0; batch < BATCH_COUNT; batch++) {
        uint32_t first = renderer->starts[batch], count = renderer->starts[batch + 1] - first;
        if (count > 0) {
            glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE,
                               (batch == TRIANGLES ? units_to_clip : world_to_clip)[0]);
            glDrawArrays(batch == TRIANGLES ? GL_TRIANGLES : GL_LINES, (GLint)first,
                         (GLsizei)count);
            calls++;
        }
        glDisable(GL_DEPTH_TEST);
    }
    glDisable(GL_BLEND);
    return calls;
}
