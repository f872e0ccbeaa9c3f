/* What env_content is inside. */
#pragma once

#include "clients/python/native/env.h"
#include "content/content.h"

struct env_content {
    symbols *table;
    const content *content;
};
