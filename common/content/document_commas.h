/* Finds numbers such as 2,500 or 0,5 in the lists of a JSON or YAML text, where the comma makes two of one.
 */
#pragma once

#include "base/memory.h"

/* `list` is the text of the list, without an ending zero. */
typedef void split_number_handler(void *context, size_t line, const char *list, int size);

/* Only a list that starts with an id counts, and only if it has a space after some other comma. That spares
 * positions such as [10,5], and files with no spaces at all. */
void document_find_split_numbers(const char *text, size_t size, split_number_handler *found, void *context);
