// The checks for each mesh format. OBJ and ASCII STL files are rewritten with only their geometry
// and object names. The other formats are copied as they are.
#include "validation.h"

#include "array.h"
#include "errors.h"

#include <float.h>
#include <math.h>

#define WORD_SIZE 128       // A longer word is truncated to fit this many bytes.
#define MAX_NAME_LENGTH 255 // An OBJ object's name is truncated to this many bytes.

// The layout of the binary formats, in bytes.
#define STL_HEADER_SIZE 84 // The last four bytes are the triangle count.
#define STL_TRIANGLE_SIZE 50
#define GLB_HEADER_SIZE 12 // The last four bytes are the file's size. The JSON's size follows.
#define GLB_JSON_OFFSET 20

#define reject(error, ...) nd_fail(error, ND_ERROR_ARGUMENT, __VA_ARGS__)

// A position in a text file, which is read one word at a time.
typedef struct scanner {
    const char *at, *end;
    long line;
    char word[WORD_SIZE]; // The word that was read last.
} scanner;

// Starts at the beginning of a file, after its UTF-8 byte order mark if it has one.
static scanner start_scanner(nd_file_bytes file) {
    size_t bom_size = file.size >= 3 && memcmp(file.start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (scanner){file.start + bom_size, file.start + file.size, .line = 1};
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

// Reads three coordinates, and writes them as one line that starts with `keyword`.
static bool copy_vertex(scanner *s, const char *keyword, nd_text_buffer *cleaned, nd_error *error) {
    nd_append_string(cleaned, keyword);
    for (int axis = 0; axis < 3; axis++) {
        char *rest;
        if (!next_word(s)) {
            return reject(error, "line %ld: a vertex needs three numbers%s", s->line,
                          s->at == s->end ? ": the file is cut off" : "");
        }
        double number = strtod(s->word, &rest);
        if (strchr(s->word, ',')) {
            return reject(error,
                          "line %ld: '%.40s' has a decimal comma: export it with decimal points",
                          s->line, s->word);
        }
        // "1.#QNAN" is how some Windows programs write NaN.
        if (*rest != '\0' || !(fabs(number) <= FLT_MAX) ||
            (s->at < s->end && *s->at == '#' && rest[-1] == '.')) {
            return reject(error, "line %ld: a vertex has '%.40s', which is not a finite number",
                          s->line, s->word);
        }
        nd_append_format(cleaned, " %.9g", number);
    }
    nd_append_string(cleaned, "\n");
    return true;
}

// What has been seen of an OBJ file so far.
typedef struct obj_totals {
    long long vertices;  // The number of vertices.
    long long max_index; // The highest vertex index that a face uses, counting from 1.
    long max_index_line; // The line on which that index first appears.
    // Whether the last face mixes forms of corner, as in "f 1/1 2/2 3". That suggests truncation.
    bool mixed_corners;
} obj_totals;

// Copies an OBJ face with only its vertex indices. A negative index counts back from the latest
// vertex, and is made absolute.
static bool copy_face(scanner *s, obj_totals *totals, nd_text_buffer *cleaned, nd_error *error) {
    int corners = 0, first_parts = 0;
    nd_append_string(cleaned, "f");
    for (totals->mixed_corners = false; next_word(s); corners++) {
        char *rest;
        long long written = strtoll(s->word, &rest, 10),
                  index = written < 0 ? totals->vertices + 1 + written : written;
        if (index < 1 || (*rest != '\0' && *rest != '/')) {
            return reject(error, "line %ld: a face has the bad vertex index '%.40s'", s->line,
                          s->word);
        }
        int parts = 0;
        for (; *rest; rest++) {
            parts += *rest == '/' && rest[1] != '\0';
        }
        first_parts = corners == 0 ? parts : first_parts;
        totals->mixed_corners |= parts != first_parts;
        totals->max_index_line = index > totals->max_index ? s->line : totals->max_index_line;
        totals->max_index = index > totals->max_index ? index : totals->max_index;
        nd_append_format(cleaned, " %lld", index);
    }
    nd_append_string(cleaned, "\n");
    return corners >= 3 || reject(error, "line %ld: a face needs three vertices or more%s", s->line,
                                  s->at == s->end ? ": the file is cut off" : "");
}

// Starts an OBJ object whose name is the rest of the line, encoded as ND_ENCODED_NAME_PREFIX
// describes.
static void copy_object_name(scanner *s, nd_text_buffer *cleaned) {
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
    nd_append_format(cleaned, "o " ND_ENCODED_NAME_PREFIX "%ld-", s->line);
    for (const char *at = start; at < end && at < start + MAX_NAME_LENGTH; at++) {
        nd_append_format(cleaned, "%02x", (unsigned char)*at);
    }
    nd_append_string(cleaned, "\n");
}

char *nd_decode_node_name(const char *name) {
    bool encoded = strncmp(name, ND_ENCODED_NAME_PREFIX, strlen(ND_ENCODED_NAME_PREFIX)) == 0,
         invented = strncmp(name, "nodes[", 6) == 0 || strcmp(name, "defaultobject") == 0;
    nd_text_buffer copy = {0};
    nd_append_string(&copy, invented ? "" : encoded ? strrchr(name, '-') + 1 : name);
    char *decoded = copy.bytes;
    size_t length = decoded && encoded ? strlen(decoded) / 2 : 0;
    for (size_t i = 0; i < length; i++) {
        decoded[i] = (char)strtol((char[]){decoded[2 * i], decoded[2 * i + 1], 0}, NULL, 16);
    }
    if (decoded && encoded) {
        decoded[length] = '\0';
    }
    return decoded;
}

static bool is_text(nd_file_bytes file) {
    return !memchr(file.start, '\0', file.size);
}

bool nd_validate_obj(nd_file_bytes file, nd_text_buffer *cleaned, nd_error *error) {
    if (!is_text(file)) {
        return reject(error, "it is not UTF-8 text: if it is UTF-16, save it as UTF-8");
    }
    scanner s = start_scanner(file);
    obj_totals totals = {0};
    bool ok = true, has_objects = false, ends_in_edge;
    nd_append_string(cleaned, "# This line makes the file long enough for assimp.\n");
    do {
        next_word(&s);
        ends_in_edge = strcmp(s.word, "l") == 0;
        if (strcmp(s.word, "v") == 0) {
            totals.vertices++;
            ok = copy_vertex(&s, "v", cleaned, error);
        } else if (strcmp(s.word, "f") == 0) {
            ok = copy_face(&s, &totals, cleaned, error);
        } else if (strcmp(s.word, "o") == 0 || (strcmp(s.word, "g") == 0 && !has_objects)) {
            // A group counts as an object, until the file has named a real object.
            has_objects |= s.word[0] == 'o';
            copy_object_name(&s, cleaned);
        }
    } while (ok && next_line(&s));
    if (ok && totals.max_index > totals.vertices) {
        return reject(error,
                      "line %ld: a face has the bad vertex index %lld, since there are only %lld",
                      totals.max_index_line, totals.max_index, totals.vertices);
    }
    // OBJ has no end marker, so truncation has to be inferred. The file is taken as complete if it
    // ends with a line ending or with an edge ("l"), or if its last face is well formed and some
    // face uses the last vertex.
    bool truncated = !line_ending_length(&s, s.end - 1) && !ends_in_edge &&
                     (totals.mixed_corners || totals.max_index < totals.vertices);
    return ok && (!truncated || reject(error, "the file is cut off in line %ld", s.line - 1)) &&
           (totals.max_index > 0 || reject(error, "it has no faces: is the file cut off?"));
}

static uint32_t read_uint32_le(const char *bytes) {
    const unsigned char *b = (const unsigned char *)bytes;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static bool validate_ascii_stl(nd_file_bytes file, nd_text_buffer *cleaned, nd_error *error) {
    scanner s = start_scanner(file);
    int corners = 0;
    bool ended = false;
    nd_append_string(cleaned, "solid mesh\n");
    do {
        while (next_word(&s)) {
            bool is_vertex = nd_equal_ignoring_case(s.word, "vertex"),
                 is_endloop = nd_equal_ignoring_case(s.word, "endloop");
            ended = nd_equal_ignoring_case(s.word, "endsolid") || (ended && !is_vertex);
            if (nd_equal_ignoring_case(s.word, "solid") ||
                nd_equal_ignoring_case(s.word, "endsolid")) {
                ended = strlen(s.word) > strlen("solid");
                break; // The rest of the line is the solid's name.
            }
            if (is_endloop && corners != 3) {
                return reject(error, "line %ld: a facet has %d vertices, not 3", s.line, corners);
            }
            if (is_endloop) {
                nd_append_string(cleaned, "endloop\nendfacet\n");
            } else if (is_vertex && corners == 0) {
                nd_append_string(cleaned, "facet normal 0 0 0\nouter loop\n");
            }
            corners = is_endloop ? 0 : corners + is_vertex;
            if (is_vertex && !copy_vertex(&s, "vertex", cleaned, error)) {
                return false;
            }
        }
    } while (next_line(&s));
    nd_append_string(cleaned, "endsolid mesh\n");
    return (ended && corners == 0) ||
           reject(error, "it does not end with 'endsolid': the file is cut off, or is not STL");
}

// A binary STL file may also start with "solid", so the two kinds are told apart by zero bytes.
bool nd_validate_stl(nd_file_bytes file, nd_text_buffer *cleaned, nd_error *error) {
    if (is_text(file)) {
        return validate_ascii_stl(file, cleaned, error);
    }
    uint32_t count =
        file.size >= STL_HEADER_SIZE ? read_uint32_le(file.start + STL_HEADER_SIZE - 4) : 0;
    uint64_t size = STL_HEADER_SIZE + (uint64_t)STL_TRIANGLE_SIZE * count;
    if (file.size < size || file.size >= size + STL_TRIANGLE_SIZE) {
        return reject(error, "its %u triangles need %llu bytes, and it has %zu: the file is %s",
                      count, (unsigned long long)size, file.size,
                      file.size < size ? "cut off, or is not STL" : "damaged");
    }
    nd_append_bytes(cleaned, file.start, size);
    return true;
}

// Counts the items of the flat JSON array that follows a key, where `at` is just past the key.
// Returns 0 if the key's value is not an array.
static int count_items(const char *at, const char *end) {
    while (at < end && ((unsigned char)*at <= ' ' || *at == ':')) {
        at++;
    }
    int count = at < end && *at == '[';
    for (; count > 0 && at < end && *at != ']'; at++) {
        count += *at == ',';
    }
    return count;
}

// Rejects glTF that assimp would import wrongly with no error: extensions that it ignores, and
// transforms with too many numbers, as decimal commas produce.
static bool validate_json(const char *start, const char *end, nd_error *error) {
    static const char *const extensions[] = {
        "\"EXT_mesh_gpu_instancing\"", "\"KHR_mesh_quantization\"", "\"EXT_meshopt_compression\""};
    static const struct {
        const char *key;
        int max_items;
    } arrays[] = {
        {"\"translation\"", 3}, {"\"rotation\"", 4}, {"\"scale\"", 3}, {"\"matrix\"", 16}};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (nd_find_bytes(start, end, extensions[i], strlen(extensions[i]))) {
            return reject(error, "it uses the extension %s: export it without that", extensions[i]);
        }
    }
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++) {
        size_t length = strlen(arrays[i].key);
        for (const char *at = start; (at = nd_find_bytes(at, end, arrays[i].key, length));
             at += length) {
            if (count_items(at + length, end) > arrays[i].max_items) {
                return reject(error, "a %s has more than %d numbers: does it have decimal commas?",
                              arrays[i].key, arrays[i].max_items);
            }
        }
    }
    return true;
}

// A truncated file is detected by an unclosed brace or string.
bool nd_validate_gltf(nd_file_bytes file, nd_text_buffer *cleaned, nd_error *error) {
    scanner s = start_scanner(file);
    long depth = 0;
    bool quoted = false;
    for (const char *at = s.at; at < s.end; at += quoted && *at == '\\' ? 2 : 1) {
        quoted ^= *at == '"';
        depth += quoted ? 0 : (*at == '{') - (*at == '}');
    }
    nd_append_bytes(cleaned, s.at, (size_t)(s.end - s.at));
    return (is_text(file) ||
            reject(error, "it is not UTF-8 text: a binary glTF must be named .glb")) &&
           ((depth <= 0 && !quoted) ||
            reject(error, "its JSON does not end: the file is cut off")) &&
           validate_json(s.at, s.end, error);
}

bool nd_validate_glb(nd_file_bytes file, nd_text_buffer *cleaned, nd_error *error) {
    if (memcmp(file.start, "glTF", file.size < 4 ? file.size : 4) != 0) {
        return reject(error, "it is not a binary glTF file");
    }
    uint32_t size = file.size >= GLB_HEADER_SIZE ? read_uint32_le(file.start + 8) : GLB_HEADER_SIZE;
    nd_append_bytes(cleaned, file.start, file.size);
    if (file.size < size || file.size < GLB_JSON_OFFSET) {
        return reject(error, "it has %zu of its %u bytes: the file is cut off", file.size, size);
    }
    size_t json_size = read_uint32_le(file.start + GLB_HEADER_SIZE),
           available = file.size - GLB_JSON_OFFSET;
    return validate_json(
        file.start + GLB_JSON_OFFSET,
        file.start + GLB_JSON_OFFSET + (json_size < available ? json_size : available), error);
}
