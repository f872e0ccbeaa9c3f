#include "tests/unit/content/workshop.h"

START_TEST(a_model_gives_its_footprint_only_under_the_name_that_its_bounds_have)
{
    const content *c =
        overlaid("{models: [{assetPath: 'asset://models/kiln.glb', dimensions: {x: 3, z: 2}}],"
                 " stations: [{id: a, name: A, model: 'asset://models/kiln.glb'},"
                 " {id: b, name: B, model: 'asset://kiln.glb'}, {id: c, name: C, model: kiln.glb},"
                 " {id: d, name: D, model: other.glb}]}");
    for (const char *id = "abcd"; *id; id++)
        ck_assert_int_eq(content_object(c, id_of((char[]){*id, 0}))->width, *id == 'a' ? 3 : 1);
    ck_assert_ptr_nonnull(strstr(last_notes(), "write the model as asset://models/kiln.glb"));
}
END_TEST

SUITE("models", a_model_gives_its_footprint_only_under_the_name_that_its_bounds_have)
