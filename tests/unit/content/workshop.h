/* The shipped content, and short ways to lay text or files over it. What these make lasts until the test
 * ends. */
#pragma once

#include "content/load.h"
#include "tests/unit/support/suite.h"

const content *shipped(void);
symbol id_of(const char *name);

/* For the rest of the test: one more file under those of with_files(); lenient files and folders. */
void ship_also(const char *path, const char *text);
void read_leniently(void);

/* These fail the test on a fault. */
const content *overlaid(const char *text);
/* Pairs of a path and its text, as one folder; then NULL. */
const content *with_files(const char *path, ...) __attribute__((sentinel));
const content *with_folder(const char *folder);

/* These fail the test unless there is a fault. They give a line for each. */
const char *faults_of(const char *text);
const char *faults_of_files(const char *path, ...) __attribute__((sentinel));
const char *faults_of_folder(const char *folder);

/* The notes of the last load. */
const char *last_notes(void);
/* Fails the test unless the content's bundle loads back to the same bundle, in another symbol table. */
void assert_round_trip(const content *c);

#define assert_has(text, part) assert_has_at(text, part, __LINE__)
void assert_has_at(const char *text, const char *part, int line);
