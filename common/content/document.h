/* JSON or YAML, as people save it, into one kind of tree: UTF-8 or UTF-16, with or without a byte-order mark,
 * with any line ends. A repeated key is refused. */
#pragma once

#include "base/problem.h"
#include "content/document_commas.h"

#include <jansson.h>

enum {
    DOCUMENT_MAX_BYTES = 32 << 20,
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_VALUES = 4000000,
    DOCUMENT_MAX_ALIASED_VALUES = 100000, /* that YAML aliases may add, in all */
};

typedef enum {
    DOCUMENT_JSON,
    DOCUMENT_YAML
} document_format;

/* The caller releases the result with json_decref(). NULL on a fault, whose message gives the line. */
json_t *document_parse(const void *bytes, size_t size, document_format format, problem *why);

/* The same, and tells `found` of each list in which a comma seems to split a number. */
json_t *document_parse_noting(const void *bytes, size_t size, document_format format,
                              split_number_handler *found, void *context, problem *why);

/* Whether JSON text keeps within the limits of nesting and of values. */
bool document_check_json_extent(const char *text, size_t size, problem *why);

/* False if the name ends in none of .json, .yaml and .yml, in any letter case. */
bool document_format_of(const char *path, document_format *format);
