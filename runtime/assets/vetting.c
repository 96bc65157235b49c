// The checks on each format. The two text formats are written out again with only their geometry.
#include "vetting.h"

#include "array.h"
#include "failure.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#define WORD_SIZE 128
#define LONGEST_NAME 255
#define STL_HEADER 84
#define STL_TRIANGLE 50
#define GLB_HEADER 12
#define GLB_JSON 20 // Where that starts.

#define refuse(error, ...) nd_fail(error, ND_ERROR_ARGUMENT, __VA_ARGS__)

typedef struct scanner {
    const char *at, *end;
    long line;
    char word[WORD_SIZE];
} scanner;

static scanner scan(nd_file_bytes file) {
    size_t mark = file.size >= 3 && memcmp(file.start, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (scanner){file.start + mark, file.start + file.size, .line = 1};
}

// The length of the line ending at `at`, or 0.
static int ending(const scanner *s, const char *at) {
    if (at >= s->end || (*at != '\r' && *at != '\n')) {
        return 0;
    }
    return *at == '\r' && at + 1 < s->end && at[1] == '\n' ? 2 : 1;
}

// Reads the next word of this line, which a backslash continues and a "#" ends.
static bool next_word(scanner *s) {
    size_t length = 0;
    while (s->at < s->end && !ending(s, s->at) && *s->at != '#') {
        int continued = *s->at == '\\' ? ending(s, s->at + 1) : 0;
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

static bool next_line(scanner *s) {
    while (s->at < s->end && !ending(s, s->at)) {
        s->at++;
    }
    s->at += ending(s, s->at);
    s->line++;
    return s->at < s->end;
}

static bool copy_point(scanner *s, const char *keyword, FILE *tidy, nd_error *error) {
    fputs(keyword, tidy);
    for (int axis = 0; axis < 3; axis++) {
        char *rest;
        if (!next_word(s)) {
            return refuse(error, "line %ld: a vertex needs three numbers%s", s->line,
                          s->at == s->end ? ": the file is cut off" : "");
        }
        double number = strtod(s->word, &rest);
        if (strchr(s->word, ',')) {
            return refuse(error,
                          "line %ld: '%.40s' has a decimal comma: export it with decimal points",
                          s->line, s->word);
        }
        // "1.#QNAN" is how some Windows programs write NaN.
        if (*rest != '\0' || !(fabs(number) <= FLT_MAX) ||
            (s->at < s->end && *s->at == '#' && rest[-1] == '.')) {
            return refuse(error, "line %ld: a vertex has '%.40s', which is not a finite number",
                          s->line, s->word);
        }
        fprintf(tidy, " %.9g", number);
    }
    fputc('\n', tidy);
    return true;
}

typedef struct obj_totals {
    long long vertices, highest; // How many there are so far, and the last that a face uses.
    long highest_line;
    bool ragged; // The last face's corners are not all written alike.
} obj_totals;

static bool copy_face(scanner *s, obj_totals *totals, FILE *tidy, nd_error *error) {
    int corners = 0, first_parts = 0;
    fputc('f', tidy);
    for (totals->ragged = false; next_word(s); corners++) {
        char *rest;
        long long written = strtoll(s->word, &rest, 10),
                  index = written < 0 ? totals->vertices + 1 + written : written;
        if (index < 1 || (*rest != '\0' && *rest != '/')) {
            return refuse(error, "line %ld: a face has the bad vertex index '%.40s'", s->line,
                          s->word);
        }
        int parts = 0;
        for (; *rest; rest++) {
            parts += *rest == '/' && rest[1] != '\0';
        }
        first_parts = corners == 0 ? parts : first_parts;
        totals->ragged |= parts != first_parts;
        totals->highest_line = index > totals->highest ? s->line : totals->highest_line;
        totals->highest = index > totals->highest ? index : totals->highest;
        fprintf(tidy, " %lld", index);
    }
    fputc('\n', tidy);
    return corners >= 3 || refuse(error, "line %ld: a face needs three vertices or more%s", s->line,
                                  s->at == s->end ? ": the file is cut off" : "");
}

static void copy_name(scanner *s, FILE *tidy) {
    const char *start = s->at, *end = start;
    while (end < s->end && !ending(s, end)) {
        end++;
    }
    while (start < end && (unsigned char)*start <= ' ') {
        start++;
    }
    while (end > start && (unsigned char)end[-1] <= ' ') {
        end--;
    }
    fprintf(tidy, "o " ND_OBJECT_MARK "%ld-", s->line);
    for (const char *at = start; at < end && at < start + LONGEST_NAME; at++) {
        fprintf(tidy, "%02x", (unsigned char)*at);
    }
    fputc('\n', tidy);
}

char *nd_own_name(const char *name) {
    bool coded = strncmp(name, ND_OBJECT_MARK, strlen(ND_OBJECT_MARK)) == 0,
         made_up = strncmp(name, "nodes[", 6) == 0 || strcmp(name, "defaultobject") == 0;
    char *own = strdup(made_up ? "" : coded ? strrchr(name, '-') + 1 : name);
    size_t length = own && coded ? strlen(own) / 2 : 0;
    for (size_t i = 0; i < length; i++) {
        own[i] = (char)strtol((char[]){own[2 * i], own[2 * i + 1], 0}, NULL, 16);
    }
    if (own && coded) {
        own[length] = '\0';
    }
    return own;
}

static bool is_text(nd_file_bytes file) {
    return !memchr(file.start, '\0', file.size);
}

bool nd_vet_obj(nd_file_bytes file, FILE *tidy, nd_error *error) {
    if (!is_text(file)) {
        return refuse(error, "it is not UTF-8 text: if it is UTF-16, save it as UTF-8");
    }
    scanner s = scan(file);
    obj_totals totals = {0};
    bool ok = true, has_objects = false, ends_in_edge;
    fputs("# Tidied, and long enough for assimp to accept.\n", tidy);
    do {
        next_word(&s);
        ends_in_edge = strcmp(s.word, "l") == 0;
        if (strcmp(s.word, "v") == 0) {
            totals.vertices++;
            ok = copy_point(&s, "v", tidy, error);
        } else if (strcmp(s.word, "f") == 0) {
            ok = copy_face(&s, &totals, tidy, error);
        } else if (strcmp(s.word, "o") == 0 || (strcmp(s.word, "g") == 0 && !has_objects)) {
            has_objects |= s.word[0] == 'o';
            copy_name(&s, tidy);
        }

    } while (ok && next_line(&s));
    if (ok && totals.highest > totals.vertices) {
        return refuse(error,
                      "line %ld: a face has the bad vertex index %lld, since there are only %lld",
                      totals.highest_line, totals.highest, totals.vertices);
    }
    // The format has no end mark. A whole file ends its last line, or has used its last vertex.
    bool unfinished = !ending(&s, s.end - 1) && !ends_in_edge &&
                      (totals.ragged || totals.highest < totals.vertices);
    return ok && (!unfinished || refuse(error, "the file is cut off in line %ld", s.line - 1)) &&
           (totals.highest > 0 || refuse(error, "it has no faces: is the file cut off?"));
}

static uint32_t little_endian(const char *bytes) {
    const unsigned char *b = (const unsigned char *)bytes;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static bool vet_text_stl(nd_file_bytes file, FILE *tidy, nd_error *error) {
    scanner s = scan(file);
    int corners = 0;
    bool ended = false;
    fputs("solid mesh\n", tidy);
    do {
        while (next_word(&s)) {
            bool is_vertex = strcasecmp(s.word, "vertex") == 0,
                 closes = strcasecmp(s.word, "endloop") == 0;
            ended = strcasecmp(s.word, "endsolid") == 0 || (ended && !is_vertex);
            if (strcasecmp(s.word, "solid") == 0 || strcasecmp(s.word, "endsolid") == 0) {
                ended = strlen(s.word) > strlen("solid");
                break; // The rest is its name.
            }
            if (closes && corners != 3) {
                return refuse(error, "line %ld: a facet has %d vertices, not 3", s.line, corners);
            }
            fputs(closes                      ? "endloop\nendfacet\n"
                  : is_vertex && corners == 0 ? "facet normal 0 0 0\nouter loop\n"
                                              : "",
                  tidy);
            corners = closes ? 0 : corners + is_vertex;
            if (is_vertex && !copy_point(&s, "vertex", tidy, error)) {
                return false;
            }
        }
    } while (next_line(&s));
    fputs("endsolid mesh\n", tidy);
    return (ended && corners == 0) ||
           refuse(error, "it does not end with 'endsolid': the file is cut off, or is not STL");
}

// A binary one may start with "solid" too.
bool nd_vet_stl(nd_file_bytes file, FILE *tidy, nd_error *error) {
    if (is_text(file)) {
        return vet_text_stl(file, tidy, error);
    }
    uint32_t count = file.size >= STL_HEADER ? little_endian(file.start + STL_HEADER - 4) : 0;
    uint64_t size = STL_HEADER + (uint64_t)STL_TRIANGLE * count;
    if (file.size < size || file.size >= size + STL_TRIANGLE) {
        return refuse(error, "its %u triangles need %llu bytes, and it has %zu: the file is %s",
                      count, (unsigned long long)size, file.size,
                      file.size < size ? "cut off, or is not STL" : "damaged");
    }
    fwrite(file.start, 1, size, tidy);
    return true;
}

// How many items the list under a key has, if `at` is just past that key and it has a list.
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

// What assimp would pass over in silence.
static bool vet_json(const char *start, const char *end, nd_error *error) {
    static const char *const extensions[] = {
        "\"EXT_mesh_gpu_instancing\"", "\"KHR_mesh_quantization\"", "\"EXT_meshopt_compression\""};
    static const struct {
        const char *key;
        int most;
    } lists[] = {{"\"translation\"", 3}, {"\"rotation\"", 4}, {"\"scale\"", 3}, {"\"matrix\"", 16}};
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (memmem(start, (size_t)(end - start), extensions[i], strlen(extensions[i]))) {
            return refuse(error, "it uses the extension %s: export it without that", extensions[i]);
        }
    }
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        size_t length = strlen(lists[i].key);
        for (const char *at = start; (at = memmem(at, (size_t)(end - at), lists[i].key, length));
             at += length) {
            if (count_items(at + length, end) > lists[i].most) {
                return refuse(error, "a %s has more than %d numbers: does it have decimal commas?",
                              lists[i].key, lists[i].most);
            }
        }
    }
    return true;
}

bool nd_vet_gltf(nd_file_bytes file, FILE *tidy, nd_error *error) {
    scanner s = scan(file);
    long depth = 0;
    bool quoted = false;
    for (const char *at = s.at; at < s.end; at += quoted && *at == '\\' ? 2 : 1) {
        quoted ^= *at == '"';
        depth += quoted ? 0 : (*at == '{') - (*at == '}');
    }
    fwrite(s.at, 1, (size_t)(s.end - s.at), tidy);
    return (is_text(file) ||
            refuse(error, "it is not UTF-8 text: a binary glTF must be named .glb")) &&
           ((depth <= 0 && !quoted) ||
            refuse(error, "its JSON does not end: the file is cut off")) &&
           vet_json(s.at, s.end, error);
}

bool nd_vet_glb(nd_file_bytes file, FILE *tidy, nd_error *error) {
    if (memcmp(file.start, "glTF", file.size < 4 ? file.size : 4) != 0) {
        return refuse(error, "it is not a binary glTF file");
    }
    uint32_t size = file.size >= GLB_HEADER ? little_endian(file.start + 8) : GLB_HEADER;
    fwrite(file.start, 1, file.size, tidy);
    if (file.size < size || file.size < GLB_JSON) {
        return refuse(error, "it has %zu of its %u bytes: the file is cut off", file.size, size);
    }
    size_t json = little_endian(file.start + GLB_HEADER), room = file.size - GLB_JSON;
    return vet_json(file.start + GLB_JSON, file.start + GLB_JSON + (json < room ? json : room),
                    error);
}
