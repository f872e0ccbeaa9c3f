#include "base/buffer.h"
#include "content/glb.h"
#include "tests/unit/support/suite.h"

#include <endian.h>

#define MESH(accessors)                                                                      \
    "{\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0, \"NORMAL\": 1}}]}, " \
    "{\"primitives\": [{\"attributes\": {\"POSITION\": 2}}]}], \"accessors\": [" accessors "]}"
#define BOX "{\"min\": [-1, 0, 0], \"max\": [1, 2, 0.5]}"

static buffer model_of(const char *json, size_t json_size)
{
    buffer file = {0};
    const uint32_t words[] = {htole32(2), htole32(GLB_HEADER_BYTES + json_size), htole32(json_size)};
    buffer_append_text(&file, "glTF");
    buffer_append(&file, words, sizeof(words));
    buffer_append_text(&file, "JSON");
    buffer_append_text(&file, json);
    memset(buffer_reserve(&file, json_size), ' ', json_size - strlen(json));
    file.size = GLB_HEADER_BYTES + json_size;
    return file;
}

static glb_bounds assert_outcome(const char *json, size_t json_size, glb_outcome expected, const char *reason)
{
    buffer file = model_of(json, json_size ? json_size : strlen(json));
    glb_bounds bounds;
    problem why = {""};
    ck_assert_int_eq(glb_measure(file.data, file.size, file.size, &bounds, &why), expected);
    ck_assert_msg(strstr(why.text, reason), "%s", why.text);
    buffer_free(&file);
    return bounds;
}

START_TEST(bounds_cover_the_positions_of_every_mesh)
{
    glb_bounds b =
        assert_outcome(MESH(BOX ", {\"min\": [-9, -9, -9], \"max\": [9, 9, 9]}, {\"componentType\": 5122, "
                                "\"normalized\": true, \"min\": [0, 0, -32767], \"max\": [5, 5, 5]}"),
                       0, GLB_MEASURED, "");
    ck_assert(b.min[0] == -1 && b.min[1] == 0 && b.min[2] == -1);
    ck_assert(b.max[0] == 1 && b.max[1] == 2 && b.max[2] == 0.5);
}
END_TEST

START_TEST(a_damaged_model_is_refused_with_the_cause)
{
    assert_outcome(MESH(BOX), 0, GLB_REFUSED, "names no accessor");
    assert_outcome(MESH(BOX ", {}, {\"min\": [0, 0], \"max\": [1, 1]}"), 0, GLB_REFUSED,
                   "accessor 2 needs three");
    assert_outcome(MESH("{\"min\": [2, 0, 0], \"max\": [1, 1, 1]}"), 0, GLB_REFUSED, "from 2 to 1");
    assert_outcome("[]", 0, GLB_REFUSED, "expected an object");
}
END_TEST

START_TEST(nesting_coordinates_and_size_stop_at_their_limits)
{
    for (size_t over = 0; over <= 1; over++) {
        char nested[4200] = "{\"extras\":";
        size_t start = strlen(nested), lists = 2047 + over;
        memset(nested + start, '[', lists);
        memset(nested + start + lists, ']', lists);
        nested[start + 2 * lists] = '}';
        assert_outcome(nested, 0, over ? GLB_REFUSED : GLB_SKIPPED, over ? "depth" : "no mesh");
    }
    assert_outcome(MESH(BOX ", {}, {\"min\": [-1e9, 0, 0], \"max\": [1e9, 0, 0]}"), 0, GLB_MEASURED, "");
    assert_outcome(MESH("{\"min\": [-1000000001, 0, 0], \"max\": [0, 0, 0]}"), 0, GLB_REFUSED, "cannot be");
    assert_outcome(MESH("{\"min\": [0, 0, 0], \"max\": [1000000001, 0, 0]}"), 0, GLB_REFUSED, "cannot be");
    assert_outcome("{}", GLB_JSON_MAX_BYTES, GLB_SKIPPED, "no mesh");
    assert_outcome("{}", GLB_JSON_MAX_BYTES + 1, GLB_REFUSED, "over the limit");
}
END_TEST

START_TEST(a_model_cut_anywhere_is_refused_as_truncated)
{
    const char *json = MESH(BOX "," BOX "," BOX);
    buffer file = model_of(json, strlen(json));
    for (size_t size = 1; size < file.size; size++) {
        glb_bounds bounds;
        problem why;
        ck_assert(glb_measure(file.data, size, size, &bounds, &why) == GLB_REFUSED &&
                  strstr(why.text, "truncated"));
    }
    buffer_free(&file);
}
END_TEST

SUITE("glb", bounds_cover_the_positions_of_every_mesh, a_damaged_model_is_refused_with_the_cause,
      nesting_coordinates_and_size_stop_at_their_limits, a_model_cut_anywhere_is_refused_as_truncated)
