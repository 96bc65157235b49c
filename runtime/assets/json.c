// Calls cJSON, and checks the types of what it parsed.
#include "json.h"

#include "shared_library.h"

#include <float.h>
#include <math.h>

#define EACH_FUNCTION(apply) apply(cJSON_ParseWithLengthOpts) apply(cJSON_Delete)
ND_FUNCTION_TABLE(cjson, EACH_FUNCTION)

const cJSON *nd_parse_json(nd_model_builder *builder, nd_file_bytes text) {
    static bool is_loaded;
    nd_load_error load_error;
    is_loaded = is_loaded || load_cjson(ND_CJSON_LIBRARY, &load_error);
    if (!is_loaded) {
        nd_abort_import(builder, ND_ERROR_PLATFORM, "glTF files need the cJSON library: %s",
                        load_error.message);
    }
    const char *stop = text.start;
    builder->json = cjson.cJSON_ParseWithLengthOpts(text.start, text.size, &stop, false);
    if (!builder->json) {
        long line = 1;
        for (const char *at = text.start; at < stop; at++) {
            line += *at == '\n';
        }
        nd_reject(builder, "line %ld: it is not valid JSON: the file is damaged or cut off", line);
    }
    return builder->json;
}

void nd_release_json(nd_model_builder *builder) {
    if (builder->json) {
        cjson.cJSON_Delete(builder->json);
        builder->json = NULL;
    }
}

const cJSON *nd_json_member(const cJSON *object, const char *key) {
    const cJSON *member = object && object->type == cJSON_Object ? object->child : NULL;
    while (member && strcmp(member->string, key) != 0) {
        member = member->next;
    }
    return member && member->type != cJSON_NULL ? member : NULL;
}

const cJSON *nd_json_typed(nd_model_builder *builder, const cJSON *object, const char *key,
                           int type) {
    const cJSON *member = nd_json_member(object, key);
    if (member && !(member->type & type)) {
        nd_reject(builder, "\"%s\" must be %s", key,
                  type == cJSON_Object   ? "an object"
                  : type == cJSON_Array  ? "an array"
                  : type == cJSON_String ? "a string"
                                         : "true or false");
    }
    return member;
}

const cJSON *nd_json_first(nd_model_builder *builder, const cJSON *object, const char *key) {
    const cJSON *array = nd_json_typed(builder, object, key, cJSON_Array);
    return array ? array->child : NULL;
}

uint32_t nd_json_count(const cJSON *first) {
    uint32_t count = 0;
    for (; first; first = first->next) {
        count++;
    }
    return count;
}

bool nd_json_boolean(nd_model_builder *builder, const cJSON *object, const char *key) {
    const cJSON *member = nd_json_typed(builder, object, key, cJSON_True | cJSON_False);
    return member && member->type == cJSON_True;
}

const char *nd_json_string(nd_model_builder *builder, const cJSON *object, const char *key,
                           const char *fallback) {
    const cJSON *member = nd_json_typed(builder, object, key, cJSON_String);
    return member ? member->valuestring : fallback;
}

static float as_float(nd_model_builder *builder, const cJSON *value, const char *key) {
    if (value->type != cJSON_Number || !(fabs(value->valuedouble) <= FLT_MAX)) {
        nd_reject(builder, "\"%s\" has a value that is not a finite number", key);
    }
    return (float)value->valuedouble;
}

float nd_json_float(nd_model_builder *builder, const cJSON *object, const char *key,
                    float fallback) {
    const cJSON *member = nd_json_member(object, key);
    return member ? as_float(builder, member, key) : fallback;
}

uint32_t nd_json_as_whole(nd_model_builder *builder, const cJSON *value, const char *key) {
    double number = value && value->type == cJSON_Number ? value->valuedouble : -1;
    if (!(number >= 0 && number < ND_MODEL_NONE) || number != floor(number)) {
        nd_reject(builder, "\"%s\" %s", key,
                  value ? "must be a whole number from 0 to 4294967294" : "is missing");
    }
    return (uint32_t)number;
}

uint32_t nd_json_whole(nd_model_builder *builder, const cJSON *object, const char *key,
                       uint32_t fallback) {
    const cJSON *member = nd_json_member(object, key);
    return member ? nd_json_as_whole(builder, member, key) : fallback;
}

bool nd_json_floats(nd_model_builder *builder, const cJSON *object, const char *key, float *numbers,
                    uint32_t count) {
    const cJSON *item = nd_json_first(builder, object, key);
    uint32_t found = nd_json_count(item);
    if (found != count && found > 0) {
        nd_reject(builder, "a \"%s\" has %u numbers, not %u%s", key, found, count,
                  found > count ? ": does it have decimal commas?" : "");
    }
    for (; item; item = item->next) {
        *numbers++ = as_float(builder, item, key);
    }
    return found > 0;
}

// cJSON refuses a document that is over CJSON_NESTING_LIMIT deep, which bounds this recursion.
static void copy_property(nd_model_builder *builder, const cJSON *value, nd_model_property *copy) {
    copy->key = value->string ? nd_keep_string(builder, value->string) : NULL;
    if (value->type == cJSON_True || value->type == cJSON_False) {
        copy->kind = ND_JSON_BOOLEAN;
        copy->number = value->type == cJSON_True;
    } else if (value->type == cJSON_Number && isfinite(value->valuedouble)) {
        copy->kind = ND_JSON_NUMBER;
        copy->number = value->valuedouble;
    } else if (value->type == cJSON_String) {
        copy->kind = ND_JSON_STRING;
        copy->string = nd_keep_string(builder, value->valuestring);
    } else if (value->type == cJSON_Array || value->type == cJSON_Object) {
        copy->kind = value->type == cJSON_Array ? ND_JSON_LIST : ND_JSON_OBJECT;
        copy->count = nd_json_count(value->child);
        nd_model_property *items = nd_keep(builder, copy->count, sizeof *items);
        copy->items = items;
        for (const cJSON *item = value->child; item; item = item->next) {
            copy_property(builder, item, items++);
        }
    }
}

const nd_model_property *nd_json_extras(nd_model_builder *builder, const cJSON *object) {
    const cJSON *extras = nd_json_member(object, "extras");
    if (!extras || extras->type != cJSON_Object) {
        return NULL;
    }
    nd_model_property *copy = nd_keep(builder, 1, sizeof *copy);
    copy_property(builder, extras, copy);
    return copy;
}
