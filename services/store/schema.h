/* The numbered migrations, which are compiled in. */
#pragma once

#include "services/store/database.h"

/* Adds statements that apply those that the database lacks, under a lock, and then read its version. They
 * change nothing in a database that is newer than the program. */
void schema_migrate(script *s);
void schema_read_version(script *s);
/* The database's version, from a script that ended with one of those. */
uint32_t schema_found(const script *s);
/* The version that this program knows. */
uint32_t schema_version(void);
