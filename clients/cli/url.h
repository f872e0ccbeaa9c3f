/* URLs of a stack, and how libcurl is to reach them. */
#pragma once

#include "base/buffer.h"
#include "base/region.h"

#include <curl/curl.h>

bool url_is_secure(const char *url);
/* A copy without slashes at its end, so that a path can follow. */
const char *url_as_base(const char *url, region *memory);
/* Appends a path, with each name in it escaped. */
void url_append_path(buffer *url, const char *path);
/* Appends "?name=value" or "&name=value", escaped. Does nothing if `value` is NULL. */
void url_append_query(buffer *url, const char *name, const char *value);
/* Sets the URL, the proxy and the authorities to trust. */
void url_aim(CURL *call, const char *url);
