// Lines, text and panels, all as coloured vertices that sample one atlas of glyphs.
#include "painter.h"

#include "failure.h"
#include "font.h"
#include "program.h"

#include <cglm/cglm.h>

// A line that lies on a surface is brought this share of the way to the camera, to be seen.
#define LINE_LIFT 0.002f

// In units of the overlay.
#define LINE_HEIGHT 23
#define MARGIN 14
#define BAR_WIDTH 180
#define BAR_INSET 5
#define SEE_THROUGH_WIDTH 2.2f

typedef struct vertex {
    vec3 position;
    vec2 atlas; // Negative for solid colour.
    nd_color color;
    float alpha;
} vertex;

// The vertices are in this order.
enum {
    LINES,
    TRIANGLES,
    BATCHES
};

struct nd_painter {
    GLuint vertex_array, buffer;
    nd_font *font;
    float scale, alert_height;
    ND_ARRAY(vertex) vertices;
    uint32_t starts[BATCHES + 1];
    bool out_of_memory;
};

nd_painter *nd_painter_create(nd_error *error) {
    nd_painter *painter = nd_allocate(sizeof *painter);
    if (!painter) {
        nd_out_of_memory(error);
        return NULL;
    }
    painter->font = nd_font_open(error);
    if (!painter->font) {
        nd_painter_destroy(painter);
        return NULL;
    }
    glGenVertexArrays(1, &painter->vertex_array);
    glGenBuffers(1, &painter->buffer);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->buffer);
    nd_describe_attributes(0, 3, (int[]){3, 2, 4}, 0);
    return painter;
}

void nd_painter_destroy(nd_painter *painter) {
    if (painter) {
        nd_font_close(painter->font);
        nd_free(&painter->vertices);
        nd_deallocate(painter);
    }
}

static void add_vertex(nd_painter *painter, vertex added) {
    if (nd_reserve_more(&painter->vertices, 1)) {
        nd_push(&painter->vertices, added);
    } else {
        painter->out_of_memory = true;
    }
}

// Both boxes are left, top, right and bottom.
static void add_quad(nd_painter *painter, const float box[4], const float atlas[4], nd_color color,
                     float alpha) {
    static const int xs[6] = {0, 0, 2, 2, 0, 2}, ys[6] = {1, 3, 1, 1, 3, 3};
    for (int i = 0; i < 6; i++) {
        add_vertex(
            painter,
            (vertex){{box[xs[i]], box[ys[i]], 0}, {atlas[xs[i]], atlas[ys[i]]}, color, alpha});
    }
}

// It starts on a whole pixel, which keeps it sharp.
static void add_glyph(nd_painter *painter, const nd_glyph *glyph, float x, float baseline,
                      nd_color color, float alpha) {
    float box[4], scale = painter->scale;
    for (int i = 0; i < 4; i++) {
        box[i] = (roundf((i % 2 ? baseline : x) * scale) + glyph->box[i]) / scale;
    }
    add_quad(painter, box, glyph->atlas, color, alpha);
}

static void add_stroke(nd_painter *painter, const nd_stroke *stroke) {
    static const int end[6] = {0, 0, 2, 2, 0, 2};
    static const float side[6] = {-1, 1, -1, -1, 1, 1};
    vec2 across = {stroke->ends[1] - stroke->ends[3], stroke->ends[2] - stroke->ends[0]};
    glm_vec2_scale_as(across, stroke->width / 2, across);
    for (int i = 0; i < 6; i++) {
        const float *at = &stroke->ends[end[i]];
        add_vertex(painter, (vertex){{at[0] + side[i] * across[0], at[1] + side[i] * across[1], 0},
                                     {-1, -1},
                                     stroke->color,
                                     stroke->alpha});
    }
}

static float word_width(const nd_painter *painter, const char *text) {
    float width = 0;
    while ((unsigned char)*text > ' ') {
        width += nd_next_glyph(painter->font, &text).advance;
    }
    return width;
}

// Sets text between `left` and `right`, from `top` down, and returns where it ends. With no alpha
// it only measures.
static float set_text(nd_painter *painter, const char *text, float left, float right, float top,
                      nd_color color, float alpha) {
    float x = left;
    for (bool new_word = false; *text;) {
        bool newline = *text == '\n';
        if (newline ||
            (x > left && x + (new_word ? word_width(painter, text) : ND_FONT_SIZE) > right)) {
            x = left;
            top += LINE_HEIGHT;
            text += newline;
        }
        new_word = *text == ' ';
        if (!newline) {
            nd_glyph glyph = nd_next_glyph(painter->font, &text);
            if (alpha > 0) {
                add_glyph(painter, &glyph, x, top + 0.8f * ND_FONT_SIZE, color, alpha);
            }
            x += glyph.advance;
        }
    }
    return top + LINE_HEIGHT;
}

static void add_panel(nd_painter *painter, const float corners[4], nd_color color, float alpha) {
    add_quad(painter, corners, (float[]){-1, -1, -1, -1}, color, alpha);
}

static float text_width(const nd_painter *painter, const char *text) {
    float widest = 0;
    for (float width = 0; *text; widest = glm_max(widest, width)) {
        bool newline = *text == '\n';
        float advance = nd_next_glyph(painter->font, &text).advance;
        width = newline ? 0 : width + advance;
    }
    return widest;
}

// Gives a tag its place on the picture. Returns false if it is out of sight.
static bool place_tag(nd_painter *painter, const nd_frame *frame, mat4 to_clip, const vec2 size,
                      nd_label *tag) {
    const char *text = frame->overlay->characters.items + tag->start;
    nd_point at = tag->place, eye = frame->camera.position;
    vec4 clip = {(float)(at.x - eye.x), (float)(at.y - eye.y), (float)(at.z - eye.z), 1};
    glm_mat4_mulv(to_clip, clip, clip);
    if (!(fabsf(clip[0]) < clip[3] && fabsf(clip[1]) < clip[3])) {
        return false;
    }
    tag->x = (size[0] * (1 + clip[0] / clip[3]) - text_width(painter, text)) / 2;
    tag->y = size[1] * (1 - clip[1] / clip[3]) / 2 -
             set_text(painter, text, 0, FLT_MAX, 0, tag->color, 0);
    return true;
}

static void add_bar(nd_painter *painter, nd_label *bar) {
    float corners[4] = {bar->x, bar->y, bar->x + BAR_WIDTH, bar->y + LINE_HEIGHT - 2};
    add_panel(painter, corners, (nd_color){0, 0, 0}, 0.45f);
    corners[2] = bar->x + BAR_WIDTH * glm_clamp_zo(bar->share);
    add_panel(painter, corners, bar->color, 1);
    bar->x += BAR_INSET;
    bar->color = (nd_color){1, 1, 1};
}

// Adds those from `next` that go under a label, and returns the one after.
static uint32_t add_strokes(nd_painter *painter, const nd_overlay *overlay, uint32_t next,
                            uint32_t label) {
    while (next < overlay->strokes.count && overlay->strokes.items[next].labels_before <= label) {
        add_stroke(painter, &overlay->strokes.items[next++]);
    }
    return next;
}

static void add_labels(nd_painter *painter, const nd_frame *frame, mat4 to_clip, const vec2 size) {
    const nd_overlay *overlay = frame->overlay;
    float stack_top = MARGIN, alert_bottom = size[1];
    uint32_t strokes = 0;
    for (uint32_t i = 0; i < overlay->labels.count; i++) {
        strokes = add_strokes(painter, overlay, strokes, i);
        nd_label label = overlay->labels.items[i];
        const char *text = overlay->characters.items + label.start;
        bool stacked = label.kind == ND_LABEL_STACKED || label.kind == ND_LABEL_BAR;
        float right = stacked || label.kind == ND_LABEL_ALERT ? size[0] - MARGIN : FLT_MAX;
        if (stacked) {
            label.x = MARGIN;
            label.y = stack_top;
        }
        if (label.kind == ND_LABEL_BAR) {
            add_bar(painter, &label);
        } else if (label.kind == ND_LABEL_ALERT) {
            float height = set_text(painter, text, MARGIN, right, 0, label.color, 0) + 2 * MARGIN,
                  top = glm_max(alert_bottom - height, 0);
            add_panel(painter, (float[]){0, top, size[0], alert_bottom},
                      (nd_color){0.55f, 0.07f, 0.07f}, 0.92f);
            alert_bottom = top;
            label.x = MARGIN;
            label.y = top + MARGIN;
        } else if (label.kind == ND_LABEL_TAG &&
                   !place_tag(painter, frame, to_clip, size, &label)) {
            continue;
        }
        set_text(painter, text, label.x + 1, right + 1, label.y + 1, (nd_color){0, 0, 0}, 0.7f);
        float bottom = set_text(painter, text, label.x, right, label.y, label.color, 1);
        stack_top = stacked ? bottom : stack_top;
    }
    add_strokes(painter, overlay, strokes, overlay->labels.count);
    painter->alert_height = size[1] - alert_bottom;
}

// It is drawn on the picture, once what lies beyond the picture's four sides has been cut off.
static void add_see_through_line(nd_painter *painter, vec4 ends[2], nd_color color,
                                 const vec2 size) {
    float shares[2] = {0, 1};
    for (int side = 0; side < 4; side++) {
        float sign = side < 2 ? 1 : -1, first = ends[0][3] - sign * ends[0][side % 2],
              second = ends[1][3] - sign * ends[1][side % 2], crossing = first / (first - second);
        shares[0] = first > 0 ? shares[0] : second > 0 ? glm_max(shares[0], crossing) : 1;
        shares[1] = second > 0 ? shares[1] : first > 0 ? glm_min(shares[1], crossing) : 0;
    }
    nd_stroke stroke = {.width = SEE_THROUGH_WIDTH, .alpha = 1, .color = color};
    for (size_t i = 0; i < 2; i++) {
        vec4 at;
        glm_vec4_lerp(ends[0], ends[1], shares[i], at);
        stroke.ends[2 * i] = size[0] * (1 + at[0] / at[3]) / 2;
        stroke.ends[2 * i + 1] = size[1] * (1 - at[1] / at[3]) / 2;
    }
    if (shares[0] < shares[1]) {
        add_stroke(painter, &stroke);
    }
}

static void add_lines(nd_painter *painter, const nd_frame *frame, bool see_through, mat4 to_clip,
                      const vec2 size) {
    for (uint32_t i = 0; i < frame->overlay->lines.count; i++) {
        const nd_line *line = &frame->overlay->lines.items[i];
        vec4 ends[2];
        for (int k = 0; k < 2 && line->see_through == see_through; k++) {
            nd_point at = line->ends[k], eye = frame->camera.position;
            vertex end = {{(float)(at.x - eye.x), (float)(at.y - eye.y), (float)(at.z - eye.z)},
                          {-1, -1},
                          line->color,
                          1};
            glm_vec3_scale(end.position, 1 - LINE_LIFT, end.position);
            glm_vec4(end.position, 1, ends[k]);
            if (see_through) {
                glm_mat4_mulv(to_clip, ends[k], ends[k]);
            } else {
                add_vertex(painter, end);
            }
        }
        if (see_through && line->see_through) {
            add_see_through_line(painter, ends, line->color, size);
        }
    }
}

bool nd_stage_overlay(nd_painter *painter, const nd_frame *frame, mat4 world_to_clip,
                      nd_canvas canvas) {
    painter->out_of_memory = false;
    painter->vertices.count = 0;
    painter->scale = canvas.scale;
    painter->alert_height = 0;
    nd_font_begin_frame(painter->font, canvas.scale);
    const vec2 size = {(float)canvas.width / canvas.scale, (float)canvas.height / canvas.scale};
    for (int batch = 0; batch < BATCHES; batch++) {
        if (frame->overlay) {
            add_lines(painter, frame, batch == TRIANGLES, world_to_clip, size);
        }
        if (frame->overlay && batch == TRIANGLES) {
            add_labels(painter, frame, world_to_clip, size);
        }
        painter->starts[batch + 1] = painter->vertices.count;
    }
    glBindBuffer(GL_ARRAY_BUFFER, painter->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(painter->vertices.count * sizeof(vertex)),
                 painter->vertices.items, GL_STREAM_DRAW);
    return !painter->out_of_memory;
}

float nd_alert_height(const nd_painter *painter) {
    return painter->alert_height;
}

int nd_paint_overlay(const nd_painter *painter, GLuint program, mat4 world_to_clip,
                     nd_canvas canvas) {
    mat4 units_to_clip;
    glm_ortho(0, (float)canvas.width / canvas.scale, (float)canvas.height / canvas.scale, 0, -1, 1,
              units_to_clip);
    glUseProgram(program);
    nd_font_bind(painter->font);
    glBindVertexArray(painter->vertex_array);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    int calls = 0;
    for (int batch = 0; batch < BATCHES; batch++) {
        uint32_t first = painter->starts[batch], count = painter->starts[batch + 1] - first;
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
