/* A secrets folder as a JSON object of its files, each in hexadecimal, and putting those files back. */
#pragma once

#include "base/problem.h"

#include <jansson.h>

/* The one secret without which a restored world would refuse every token. */
#define SECRET_FILE_NEEDED "token-key"

/* A new object, or NULL. */
json_t *secret_files_read(const char *folder, problem *why);
/* Whether the object is one that secret_files_read() could have given. */
bool secret_files_check(const json_t *files, problem *why);

/* Writes the files that the folder lacks, or has with other contents, under names that no service reads. */
bool secret_files_stage(const json_t *files, const char *folder, problem *why);
/* Gives those their own names. A file that was there stays as NAME.replaced, numbered if need be. */
bool secret_files_install(const json_t *files, const char *folder, problem *why);
void secret_files_unstage(const json_t *files, const char *folder);
