#include "services/world/asset_index.h"

static int by_hash(const void *hash, const void *item)
{
    return strcmp(hash, (*(asset_data *const *)item)->hash);
}

asset_data *asset_index_find(const asset_index *index, const char *hash)
{
    asset_data **found = index->count ? (asset_data **)bsearch(hash, (void *)index->items, index->count,
                                                               sizeof(asset_data *), by_hash)
                                      : NULL;
    return found ? *found : NULL;
}

void asset_index_add(asset_index *index, asset_data *data)
{
    if (asset_index_find(index, data->hash))
        return;
    vector_push(index);
    uint32_t place = index->count - 1;
    for (; place > 0 && strcmp(index->items[place - 1]->hash, data->hash) > 0; place--)
        index->items[place] = index->items[place - 1];
    index->items[place] = asset_data_retain(data);
}

void asset_index_add_set(asset_index *index, const asset_set *set)
{
    vector_each (each, &set->list)
        asset_index_add(index, each->data);
}

void asset_index_free(asset_index *index)
{
    vector_each (each, index)
        asset_data_release(*each);
    vector_free(index);
}
