// Lines, text and panels, all as coloured vertices that sample one atlas of glyphs.
#include "painter.h"

#include "failure.h"
#include "program.h"

#include <cglm/cglm.h>
#include <stb_truetype.h>

// The atlas holds the Latin letters of Unicode. Other characters are drawn as a question mark.
#define FIRST_GLYPH 32
#define GLYPH_COUNT (0x250 - FIRST_GLYPH)
#define ATLAS_SIZE 512

// In pixels.
#define FONT_SIZE 19
#define LINE_HEIGHT 23
#define MARGIN 14
#define BAR_WIDTH 180
#define BAR_INSET 5

typedef struct vertex {
    vec3 position;
    vec2 atlas; // Negative for solid colour.
    nd_color color;
    float alpha;
} vertex;

struct nd_painter {
    GLuint program, atlas, vertex_array, buffer;
    stbtt_bakedchar glyphs[GLYPH_COUNT];
    ND_ARRAY(vertex) vertices;
    bool out_of_memory;
};

static bool load_font(nd_painter *painter, nd_error *error) {
    char *font = nd_read_file(ND_FONT_FILE, error);
    unsigned char *pixels = font ? nd_allocate((size_t)ATLAS_SIZE * ATLAS_SIZE) : NULL;
    bool ok = pixels != NULL || (font && nd_out_of_memory(error));
    if (ok) {
        stbtt_BakeFontBitmap((unsigned char *)font, 0, FONT_SIZE, pixels, ATLAS_SIZE, ATLAS_SIZE,
                             FIRST_GLYPH, GLYPH_COUNT, painter->glyphs);
        glGenTextures(1, &painter->atlas);
        glBindTexture(GL_TEXTURE_2D, painter->atlas);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, ATLAS_SIZE, ATLAS_SIZE, 0, GL_RED, GL_UNSIGNED_BYTE,
                     pixels);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    }
    free(pixels);
    free(font);
    return ok;
}

nd_painter *nd_painter_create(const char *shader_folder, nd_error *error) {
    nd_painter *painter = nd_allocate(sizeof *painter);
    if (!painter) {
        nd_out_of_memory(error);
        return NULL;
    }
    painter->program = nd_build_program(shader_folder, "overlay.vert", "overlay.frag", error);
    if (!painter->program || !load_font(painter, error)) {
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
        nd_free(&painter->vertices);
        free(painter);
    }
}

static void add_vertex(nd_painter *painter, vertex added) {
    if (nd_reserve_more(&painter->vertices, 1)) {
        nd_push(&painter->vertices, added);
    } else {
        painter->out_of_memory = true;
    }
}

static void add_quad(nd_painter *painter, stbtt_aligned_quad q, nd_color color, float alpha) {
    static const bool right[6] = {0, 0, 1, 1, 0, 1}, bottom[6] = {0, 1, 0, 0, 1, 1};
    for (int i = 0; i < 6; i++) {
        add_vertex(painter, (vertex){{right[i] ? q.x1 : q.x0, bottom[i] ? q.y1 : q.y0, 0},
                                     {right[i] ? q.s1 : q.s0, bottom[i] ? q.t1 : q.t0},
                                     color,
                                     alpha});
    }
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

// Reads one character of UTF-8, and returns its glyph.
static int next_glyph(const char **text) {
    unsigned code = (unsigned char)*(*text)++, extra = 0;
    for (unsigned first = code; first >= 0xc0 && (**text & 0xc0) == 0x80; extra++) {
        code = (code & 0x1f) << 6 | (*(*text)++ & 0x3f);
    }
    code = code < FIRST_GLYPH ? ' ' : code;
    return (int)(extra > 1 || code >= FIRST_GLYPH + GLYPH_COUNT ? '?' : code) - FIRST_GLYPH;
}

static float word_width(const nd_painter *painter, const char *text) {
    float width = 0;
    while ((unsigned char)*text > ' ') {
        width += painter->glyphs[next_glyph(&text)].xadvance;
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
            (x > left && x + (new_word ? word_width(painter, text) : FONT_SIZE) > right)) {
            x = left;
            top += LINE_HEIGHT;
            text += newline;
        }
        new_word = *text == ' ';
        if (!newline) {
            stbtt_aligned_quad quad;
            float baseline = top + 0.8f * FONT_SIZE;
            stbtt_GetBakedQuad(painter->glyphs, ATLAS_SIZE, ATLAS_SIZE, next_glyph(&text), &x,
                               &baseline, &quad, 1);
            if (alpha > 0) {
                add_quad(painter, quad, color, alpha);
            }
        }
    }
    return top + LINE_HEIGHT;
}

static void add_panel(nd_painter *painter, const float corners[4], nd_color color, float alpha) {
    add_quad(painter,
             (stbtt_aligned_quad){corners[0], corners[1], -1, -1, corners[2], corners[3], -1, -1},
             color, alpha);
}

static float text_width(const nd_painter *painter, const char *text) {
    float widest = 0;
    for (float width = 0; *text; widest = glm_max(widest, width)) {
        bool newline = *text == '\n';
        int glyph = next_glyph(&text);
        width = newline ? 0 : width + painter->glyphs[glyph].xadvance;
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

static void add_labels(nd_painter *painter, const nd_frame *frame, mat4 to_clip, const vec2 size) {
    const nd_overlay *overlay = frame->overlay;
    float stack_top = MARGIN, alert_bottom = size[1];
    for (uint32_t i = 0; i < overlay->labels.count; i++) {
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
}

static void flush(nd_painter *painter, GLenum primitive, mat4 to_clip) {
    glUniformMatrix4fv(glGetUniformLocation(painter->program, "to_clip"), 1, GL_FALSE, to_clip[0]);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(painter->vertices.count * sizeof(vertex)),
                 painter->vertices.items, GL_STREAM_DRAW);
    glDrawArrays(primitive, 0, (GLsizei)painter->vertices.count);
    painter->vertices.count = 0;
}

bool nd_paint_overlay(nd_painter *painter, const nd_frame *frame, mat4 world_to_clip, int width,
                      int height) {
    const nd_overlay *overlay = frame->overlay;
    painter->out_of_memory = false;
    glUseProgram(painter->program);
    glBindTexture(GL_TEXTURE_2D, painter->atlas);
    glBindVertexArray(painter->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, painter->buffer);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);

    for (uint32_t i = 0; i < 2 * overlay->lines.count; i++) {
        const nd_line *line = &overlay->lines.items[i / 2];
        nd_point at = line->ends[i % 2], eye = frame->camera.position;
        add_vertex(painter,
                   (vertex){{(float)(at.x - eye.x), (float)(at.y - eye.y), (float)(at.z - eye.z)},
                            {-1, -1},
                            line->color,
                            1});
    }
    flush(painter, GL_LINES, world_to_clip);

    mat4 pixels_to_clip;
    glm_ortho(0, (float)width, (float)height, 0, -1, 1, pixels_to_clip);
    glDisable(GL_DEPTH_TEST);
    for (uint32_t i = 0; i < overlay->strokes.count; i++) {
        add_stroke(painter, &overlay->strokes.items[i]);
    }
    add_labels(painter, frame, world_to_clip, (vec2){(float)width, (float)height});
    flush(painter, GL_TRIANGLES, pixels_to_clip);
    glDisable(GL_BLEND);
    return !painter->out_of_memory;
}
