// JSON through cJSON, which is loaded on first use, and typed access to the members of an object.
//
// Every getter accepts NULL for the object, as if it were empty. A member that is absent gives the
// fallback, and one of the wrong type ends the import with an error that names it.
#ifndef ND_JSON_H
#define ND_JSON_H

#include "model_builder.h"

#include <cJSON.h>

// Parses a document, which the builder then owns.
const cJSON *nd_parse_json(nd_model_builder *builder, nd_file_bytes text);
void nd_release_json(nd_model_builder *builder);

// Returns a member of any type, or NULL if it is absent or null.
const cJSON *nd_json_member(const cJSON *object, const char *key);
// Returns a member of a cJSON type, such as cJSON_Object, or NULL if it is absent.
const cJSON *nd_json_typed(nd_model_builder *builder, const cJSON *object, const char *key,
                           int type);

// Returns the first item of an array that is a member, or NULL. Follow `next` for the others.
const cJSON *nd_json_first(nd_model_builder *builder, const cJSON *object, const char *key);
// Returns the number of items from `first` on.
uint32_t nd_json_count(const cJSON *first);

bool nd_json_boolean(nd_model_builder *builder, const cJSON *object, const char *key);
const char *nd_json_string(nd_model_builder *builder, const cJSON *object, const char *key,
                           const char *fallback);
float nd_json_float(nd_model_builder *builder, const cJSON *object, const char *key,
                    float fallback);

// These return a whole number below ND_MODEL_NONE: the value itself, or a member.
uint32_t nd_json_as_whole(nd_model_builder *builder, const cJSON *value, const char *key);
uint32_t nd_json_whole(nd_model_builder *builder, const cJSON *object, const char *key,
                       uint32_t fallback);

// Reads an array of exactly `count` numbers. If it is absent, returns false and writes nothing.
bool nd_json_floats(nd_model_builder *builder, const cJSON *object, const char *key, float *numbers,
                    uint32_t count);

// Copies the member "extras" into the model. Returns NULL unless it is an object.
const nd_model_property *nd_json_extras(nd_model_builder *builder, const cJSON *object);

#endif
