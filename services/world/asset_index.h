/* The bytes of assets by their hash: all that one change of content can draw on. A zeroed index is empty. */
#pragma once

#include "content/assets.h"

typedef VECTOR(asset_data *) asset_index; /* in the order of their hashes */

/* Retains the data, unless the index has that hash already. */
void asset_index_add(asset_index *index, asset_data *data);
void asset_index_add_set(asset_index *index, const asset_set *set);
/* NULL if there is none. */
asset_data *asset_index_find(const asset_index *index, const char *hash);
void asset_index_free(asset_index *index);
