/* Content ids ("lobster") as small numbers. A table only grows, and every content version of a process shares
 * one, so live state needs no renumbering when content changes, and an item that content has dropped keeps
 * its name. Numbers depend on the order of arrival: never store or send one, or let its value order a rule.
 */
#pragma once

#include "base/memory.h"

typedef uint16_t symbol;
enum {
    SYMBOL_NONE = 0,
    SYMBOL_NAME_MAX = 64,
    SYMBOL_SHORT_BYTES = 32,
};

typedef struct symbols symbols;

symbols *symbols_new(void);
void symbols_free(symbols *table);
/* SYMBOL_NONE if the name is empty or over SYMBOL_NAME_MAX bytes, or the table is full. For trusted names. */
symbol symbols_add(symbols *table, const char *name);
/* SYMBOL_NONE if the name was never added. For names that come from clients. */
symbol symbols_find(const symbols *table, const char *name);
/* "" for SYMBOL_NONE. The table owns the text, which never moves. */
const char *symbols_name(const symbols *table, symbol s);
/* The length in a byte, and then the name. At least SYMBOL_SHORT_BYTES may be read, for a copy of fixed size.
 */
const uint8_t *symbols_counted(const symbols *table, symbol s);
/* One more than the highest symbol. */
uint32_t symbols_count(const symbols *table);
