/* A bundle as the files of a content folder, which loads to the same bundle whatever content is shipped. */
#pragma once

#include "base/problem.h"
#include "content/files.h"

/* Adds the files to `out`. False if the text is no bundle. */
bool content_export(const char *bundle, content_files *out, problem *why);
