// Copies the lines of OBJ, MTL and text STL files that assimp needs, and refuses what it misreads.
#include "text_filter.h"

#include "assimp_library.h"

#include <float.h>
#include <math.h>

#define WORD_SIZE 128 // A longer word is truncated to fit this many bytes.

// A position in a text file, which is read one word at a time.
typedef struct scanner {
    nd_model_builder *builder;
    nd_text_buffer *copy; // Where the plain form is written.
    const char *at, *end;
    long line;
    char word[WORD_SIZE]; // The word that was read last.
} scanner;

// Starts at the beginning of a file, after its UTF-8 byte order mark if it has one.
static scanner start_scanner(nd_model_builder *builder, nd_file_bytes file, nd_text_buffer *copy) {
    size_t bom_size = file.size >= 3 && memcmp(file.start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (scanner){builder, copy, file.start + bom_size, file.start + file.size, .line = 1};
}

// Returns the length of the line ending (LF, CR or CRLF) at `at`, or 0 if there is none.
static int line_ending_length(const scanner *s, const char *at) {
    if (at >= s->end || (*at != '\r' && *at != '\n')) {
        return 0;
    }
    return *at == '\r' && at + 1 < s->end && at[1] == '\n' ? 2 : 1;
}

// Reads the next word of the current line, or returns false if there is none. A backslash at the
// end of a line continues the line, and "#" starts a comment.
static bool next_word(scanner *s) {
    size_t length = 0;
    while (s->at < s->end && !line_ending_length(s, s->at) && *s->at != '#') {
        int continued = *s->at == '\\' ? line_ending_length(s, s->at + 1) : 0;
        bool space = continued || (unsigned char)*s->at <= ' ';
        if (space && length > 0) {
            break;
        }
        if (!space && length < WORD_SIZE - 1) {
            s->word[length++] = *s->at;
        }
        s->line += continued > 0;
        s->at += 1 + continued;
    }
    s->word[length] = '\0';
    return length > 0;
}

// Moves to the start of the next line. Returns false at the end of the file.
static bool next_line(scanner *s) {
    while (s->at < s->end && !line_ending_length(s, s->at)) {
        s->at++;
    }
    s->at += line_ending_length(s, s->at);
    s->line++;
    return s->at < s->end;
}

static bool is_word(const scanner *s, const char *word) {
    return strcmp(s->word, word) == 0;
}

// Returns the rest of the line without the spaces around it, in memory that the model keeps.
static char *rest_of_line(const scanner *s) {
    const char *start = s->at, *end = start;
    while (end < s->end && !line_ending_length(s, end)) {
        end++;
    }
    while (start < end && (unsigned char)*start <= ' ') {
        start++;
    }
    while (end > start && (unsigned char)end[-1] <= ' ') {
        end--;
    }
    return memcpy(nd_keep(s->builder, end - start + 1, 1), start, end - start);
}

// Reads the current word as a number. Returns false unless all of it is one, and is finite.
static bool word_as_number(const scanner *s, double *number) {
    char *rest;
    *number = strtod(s->word, &rest);
    // "1.#QNAN" is how some Windows programs write NaN.
    return *rest == '\0' && fabs(*number) <= FLT_MAX &&
           !(s->at < s->end && *s->at == '#' && rest[-1] == '.');
}

// Reads the next word as a number of `what`, such as "a vertex". Returns false at the line's end.
static bool next_number(scanner *s, const char *what, double *number) {
    if (!next_word(s)) {
        return false;
    }
    if (strchr(s->word, ',')) {
        nd_reject(s->builder,
                  "line %ld: '%.40s' has a decimal comma in %s: export it with decimal points",
                  s->line, s->word, what);
    }
    if (!word_as_number(s, number)) {
        nd_reject(s->builder, "line %ld: %s has '%.40s', which is not a finite number", s->line,
                  what, s->word);
    }
    return true;
}

// Starts a line with `keyword`, and copies `count` numbers. Those past `required` default to 0.
static void copy_numbers(scanner *s, const char *keyword, int required, int count,
                         const char *what) {
    nd_append_format(s->copy, "\n%s", keyword);
    for (int i = 0; i < count; i++) {
        double number = 0;
        if (!next_number(s, what, &number) && i < required) {
            nd_reject(s->builder, "line %ld: %s needs %s%s", s->line, what,
                      required == 3 ? "three numbers" : "a number",
                      s->at == s->end ? ": the file is cut off" : "");
        }
        nd_append_format(s->copy, " %.9g", number);
    }
}

// Copies a material's colour, where one number stands for a grey. Returns false for another form,
// such as "spectral". A file that is only collided with is not refused for a bad colour.
static bool copy_color(scanner *s, int count, const char *what) {
    const scanner keyword = *s;
    double numbers[3];
    int found = 0;
    while (found < count && next_word(s) && word_as_number(s, &numbers[found])) {
        found++;
    }
    if (strchr(s->word, ',') && !s->builder->geometry_only) {
        nd_reject(s->builder,
                  "%.100s: line %ld: '%.40s' has a decimal comma: export it with decimal points",
                  what, s->line, s->word);
    }
    nd_append_format(s->copy, "\n%s", found > 0 ? keyword.word : "#");
    for (int i = 0; found > 0 && i < count; i++) {
        nd_append_format(s->copy, " %.9g", numbers[i < found ? i : 0]);
    }
    return found > 0;
}

// Reads the options that scale and shift a texture, which assimp skips.
static void read_texture_options(scanner s, nd_mtl_material *material) {
    float *option = NULL;
    for (int given = 0; next_word(&s); given++) {
        double number;
        if (!word_as_number(&s, &number)) {
            option = is_word(&s, "-s")   ? material->uv_scale
                     : is_word(&s, "-o") ? material->uv_offset
                                         : NULL;
            given = -1;
        } else if (option && given < 2) {
            option[given] = (float)number;
        }
    }
}

static char *with_forward_slashes(char *path) {
    for (char *at = path; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    return path;
}

// Appends an MTL file to the one that assimp reads. Returns false if there is no such file.
static bool copy_material_library(nd_model_builder *builder, const char *name) {
    nd_filtered_text *text = &builder->text;
    nd_file_bytes file = nd_read_beside(builder, name);
    if (!file.start) {
        return false;
    }
    if (memchr(file.start, '\0', file.size) && !builder->geometry_only) {
        nd_reject(builder, "%.100s is not UTF-8 text: if it is UTF-16, save it as UTF-8", name);
    }
    scanner s = start_scanner(builder, file, &text->mtl);
    const char *folder = nd_folder_of(builder, name);
    nd_mtl_material *material = NULL;
    do {
        next_word(&s);
        if (is_word(&s, "newmtl")) {
            nd_mtl_material added = {rest_of_line(&s), folder, .uv_scale = {1, 1}};
            uint32_t index = nd_append(builder, &text->materials, added);
            material = &text->materials.items[index];
            nd_append_format(s.copy, "\nnewmtl %s", added.name);
        } else if (material && is_word(&s, "Kd")) {
            material->has_color = copy_color(&s, 3, name);
        } else if (material && (is_word(&s, "Ke") || is_word(&s, "d") || is_word(&s, "Tr"))) {
            copy_color(&s, is_word(&s, "Ke") ? 3 : 1, name);
        } else if (material && !builder->geometry_only &&
                   (is_word(&s, "map_Kd") || is_word(&s, "map_Ke") || is_word(&s, "map_d"))) {
            read_texture_options(s, material);
            nd_append_format(s.copy, "\n%s %s", s.word, with_forward_slashes(rest_of_line(&s)));
        }
    } while (next_line(&s));
    return true;
}

// The format lets "mtllib" list several files, but Blender writes one name with its spaces.
static void copy_material_libraries(scanner *s) {
    const char *whole = with_forward_slashes(rest_of_line(s));
    if (whole[0] && !copy_material_library(s->builder, whole) && strchr(whole, ' ')) {
        while (next_word(s)) {
            copy_material_library(s->builder, with_forward_slashes(s->word));
        }
    }
}

// What has been seen of an OBJ file so far.
typedef struct obj_totals {
    long long vertices;  // The number of vertices.
    long long max_index; // The highest vertex index that a face uses, counting from 1.
    long max_index_line; // The line on which that index first appears.
    // Whether the last face mixes forms of corner, as in "f 1/1 2/2 3". That suggests truncation.
    bool mixed_corners;
    bool has_objects; // Whether an "o" line has been seen. Until then, a group counts as an object.
} obj_totals;

// assimp needs a colour on every vertex or on none, so a vertex without one is given white. A lone
// fourth number is a weight for curves, which assimp would divide the position by.
static void copy_vertex(scanner *s) {
    copy_numbers(s, "v", 3, 3, "a vertex");
    bool has_look = !s->builder->geometry_only;
    double color[3] = {0};
    int count = 0;
    while (count < 3 && (has_look ? next_number(s, "a vertex", &color[count]) : next_word(s))) {
        count++;
    }
    s->builder->text.has_colors |= count == 3;
    for (int i = 0; has_look && i < 3; i++) {
        nd_append_format(s->copy, " %.9g", count == 3 ? color[i] : 1);
    }
}

// Checks the vertex index of each corner. A negative one counts back from the latest vertex.
static void copy_face(scanner *s, obj_totals *totals) {
    int corners = 0, first_parts = 0;
    nd_append_string(s->copy, "\nf");
    for (totals->mixed_corners = false; next_word(s); corners++) {
        char *rest;
        long long written = strtoll(s->word, &rest, 10),
                  index = written < 0 ? totals->vertices + 1 + written : written;
        if (index < 1 || (*rest != '\0' && *rest != '/')) {
            nd_reject(s->builder, "line %ld: a face has the bad vertex index '%.40s'", s->line,
                      s->word);
        }
        nd_append_format(s->copy, " %lld%s", index, s->builder->geometry_only ? "" : rest);
        int parts = 0;
        for (; *rest; rest++) {
            parts += *rest == '/' && rest[1] != '\0';
        }
        first_parts = corners == 0 ? parts : first_parts;
        totals->mixed_corners |= parts != first_parts;
        totals->max_index_line = index > totals->max_index ? s->line : totals->max_index_line;
        totals->max_index = index > totals->max_index ? index : totals->max_index;
    }
    if (corners < 3) {
        nd_reject(s->builder, "line %ld: a face needs three vertices or more%s", s->line,
                  s->at == s->end ? ": the file is cut off" : "");
    }
    s->builder->text.triangle_count += corners - 2;
}

static void start_object(scanner *s, const char *name) {
    nd_append_format(s->copy, "\no %u",
                     nd_append(s->builder, &s->builder->text.object_names, name));
}

static void copy_obj_line(scanner *s, obj_totals *totals) {
    bool has_look = !s->builder->geometry_only;
    if (is_word(s, "v")) {
        totals->vertices++;
        copy_vertex(s);
    } else if (is_word(s, "f")) {
        copy_face(s, totals);
    } else if (has_look && is_word(s, "vt")) {
        copy_numbers(s, "vt", 1, 2, "a texture coordinate");
    } else if (has_look && is_word(s, "vn")) {
        copy_numbers(s, "vn", 3, 3, "a normal");
    } else if (is_word(s, "o") || (is_word(s, "g") && !totals->has_objects)) {
        totals->has_objects |= is_word(s, "o");
        start_object(s, rest_of_line(s));
    } else if (is_word(s, "usemtl")) {
        const char *name = rest_of_line(s);
        nd_append_format(s->copy, "\nusemtl %s", name[0] ? name : ND_COMPANION_FILE);
    } else if (is_word(s, "mtllib")) {
        copy_material_libraries(s);
    }
}

void nd_filter_obj(nd_model_builder *builder) {
    if (memchr(builder->file.start, '\0', builder->file.size)) {
        nd_reject(builder, "it is not UTF-8 text: if it is UTF-16, save it as UTF-8");
    }
    scanner s = start_scanner(builder, builder->file, &builder->text.main);
    obj_totals totals = {0};
    bool ends_in_edge;
    // Without a first "usemtl", assimp gives faces the last material of the library.
    nd_append_string(s.copy, "mtllib " ND_COMPANION_FILE);
    start_object(&s, "");
    nd_append_string(s.copy, "\nusemtl " ND_COMPANION_FILE);
    do {
        next_word(&s);
        ends_in_edge = is_word(&s, "l");
        copy_obj_line(&s, &totals);
    } while (next_line(&s));
    nd_append_string(s.copy, "\n");
    nd_append_string(&builder->text.mtl, "\n# assimp needs a library that is not empty.\n");
    if (totals.max_index > totals.vertices) {
        nd_reject(builder,
                  "line %ld: a face has the bad vertex index %lld, since there are only %lld",
                  totals.max_index_line, totals.max_index, totals.vertices);
    }
    // OBJ has no end marker, so truncation has to be inferred. The file is taken as complete if it
    // ends with a line ending or with an edge ("l"), or if its last face is well formed and some
    // face uses the last vertex.
    if (!line_ending_length(&s, s.end - 1) && !ends_in_edge &&
        (totals.mixed_corners || totals.max_index < totals.vertices)) {
        nd_reject(builder, "the file is cut off in line %ld", s.line - 1);
    }
    if (totals.max_index == 0) {
        nd_reject(builder, "it has no faces: is the file cut off?");
    }
}

// assimp knows the keywords only in lower case, and takes any three vertices in a row as a
// triangle.
void nd_filter_stl(nd_model_builder *builder) {
    scanner s = start_scanner(builder, builder->file, &builder->text.main);
    int corners = 0;
    bool ended = false;
    nd_append_string(s.copy, "solid mesh");
    do {
        while (next_word(&s) && !nd_equal_ignoring_case(s.word, "solid")) {
            if (nd_equal_ignoring_case(s.word, "endsolid")) {
                ended = true;
                break; // The rest of the line is the solid's name, as it is after "solid".
            }
            if (nd_equal_ignoring_case(s.word, "vertex")) {
                nd_append_string(s.copy, corners++ == 0 ? "\nfacet normal 0 0 0" : "");
                copy_numbers(&s, "vertex", 3, 3, "a vertex");
                ended = false;
            } else if (nd_equal_ignoring_case(s.word, "endloop")) {
                if (corners != 3) {
                    nd_reject(builder, "line %ld: a facet has %d vertices, not 3", s.line, corners);
                }
                builder->text.triangle_count++;
                corners = 0;
            }
        }
    } while (next_line(&s));
    nd_append_string(s.copy, "\nendsolid mesh\n");
    if (!ended || corners > 0) {
        nd_reject(builder, "it does not end with 'endsolid': the file is cut off, or is not STL");
    }
}
