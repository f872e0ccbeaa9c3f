/* What env_content is inside. */
#pragma once

#include "clients/python/native/env.h"
#include "content/content.h"

struct env_content {
    symbols *table;
    const content *content;
};

/* Says that there is no such kit set, and which there are. Returns false. */
bool refuse_kit_set(const content *c, const char *wanted, problem *why);
