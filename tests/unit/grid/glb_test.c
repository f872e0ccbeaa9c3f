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

#define SCENE(nodes, more)                                                                     \
    "{\"meshes\": [{\"primitives\": [{\"attributes\": {\"POSITION\": 0}}]}], " more            \
    "\"accessors\": [{\"min\": [-100, 0, 0], \"max\": [100, 100, 50]}, {\"bufferView\": 0}], " \
    "\"scenes\": [{\"nodes\": [0]}], \"nodes\": [" nodes "]}"

static void assert_extent(glb_bounds b, double x, double y, double z)
{
    const double expected[] = {x, y, z};
    for (size_t axis = 0; axis < COUNT_OF(expected); axis++)
        ck_assert_double_eq_tol(b.max[axis] - b.min[axis], expected[axis], 1e-4);
}

START_TEST(nodes_scale_turn_and_move_their_meshes)
{
    const struct {
        const char *json;
        double x, y, z;
    } cases[] = {
        {SCENE("{\"scale\": [0.01, 0.01, 0.01], \"children\": [1]}, {\"mesh\": 0}", ""), 2, 1, 0.5},
        {SCENE("{\"mesh\": 0, \"matrix\": [0.01,0,0,0, 0,0.02,0,0, 0,0,0.04,0, 5,5,5,1]}", ""), 2, 2, 2},
        {SCENE("{\"mesh\": 0, \"scale\": [0.01, 1, 1], \"rotation\": [0, 0.70710678, 0, 0.70710678]}", ""),
         50, 100, 2},
        {SCENE("{\"mesh\": 0, \"children\": [1]}, {\"mesh\": 0, \"translation\": [0, 0, 10]}", ""), 200, 100,
         60},
        {SCENE("{\"mesh\": 0}, {\"mesh\": 0, \"name\": \"outside the scene\", \"scale\": [9, 9, 9]}", ""),
         200, 100, 50},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_extent(assert_outcome(cases[i].json, 0, GLB_MEASURED, ""), cases[i].x, cases[i].y, cases[i].z);
}
END_TEST

START_TEST(joints_place_a_skinned_mesh_and_its_own_node_does_not)
{
    const char *json = SCENE("{\"scale\": [0.01, 0.01, 0.01], \"children\": [1, 2]}, {}, "
                             "{\"mesh\": 0, \"skin\": 0, \"scale\": [7, 7, 7]}",
                             "\"skins\": [{\"joints\": [1], \"inverseBindMatrices\": 1}], "
                             "\"bufferViews\": [{\"buffer\": 0}], \"buffers\": [{}], ");
    const float inverse_bind[] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1};
    buffer file = model_of(json, strlen(json));
    buffer_append(&file, "\x40\0\0\0BIN", 8);
    buffer_append(&file, inverse_bind, sizeof inverse_bind);
    glb_bounds bounds;
    problem why;
    ck_assert_int_eq(glb_measure(file.data, file.size, file.size, &bounds, &why), GLB_MEASURED);
    assert_extent(bounds, 4, 2, 1);
    ck_assert_int_eq(glb_measure(file.data, file.size - 1, file.size, &bounds, &why), GLB_MEASURED);
    assert_extent(bounds, 200, 100, 50);
    buffer_free(&file);
}
END_TEST

START_TEST(nodes_must_be_a_tree_within_the_limits)
{
    assert_outcome(SCENE("{\"children\": [1]}, {\"children\": [0]}", ""), 0, GLB_REFUSED,
                   "node 0 is in its scene twice");
    assert_outcome(SCENE("{\"children\": [1]}", ""), 0, GLB_REFUSED, "does not have");
    assert_outcome(SCENE("{\"mesh\": 0, \"scale\": [1e300, 1, 1]}", ""), 0, GLB_REFUSED, "cannot be");
    for (int over = 0; over <= 1; over++) {
        buffer chain = {0};
        for (int i = 1; i < GLB_NODE_DEPTH_MAX + over; i++)
            buffer_printf(&chain, "{\"children\": [%d]}, ", i);
        buffer json = {0};
        buffer_printf(&json, SCENE("%s{\"mesh\": 0}", ""), buffer_text(&chain));
        assert_outcome(buffer_text(&json), 0, over ? GLB_REFUSED : GLB_MEASURED, over ? "256 deep" : "");
        buffer_free(&json);
        buffer_free(&chain);
    }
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

SUITE("glb", bounds_cover_the_positions_of_every_mesh, nodes_scale_turn_and_move_their_meshes,
      joints_place_a_skinned_mesh_and_its_own_node_does_not, nodes_must_be_a_tree_within_the_limits,
      a_damaged_model_is_refused_with_the_cause, nesting_coordinates_and_size_stop_at_their_limits,
      a_model_cut_anywhere_is_refused_as_truncated)
