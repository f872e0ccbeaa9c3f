/* The YAML half of document.h. */
#pragma once

#include "content/document.h"

/* `text` is UTF-8. Scalars are typed by YAML 1.2's core schema; anchors and `<<` merges work. */
json_t *document_parse_yaml(const char *text, size_t size, problem *why);
