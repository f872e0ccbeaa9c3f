/* Any JSON as a question for `tickstone calc`: one that is accepted has a real chance to hit. */
#include "clients/cli/calc_question.h"
#include "content/load.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const content *shipped;
    static content_report report;
    if (!shipped)
        shipped = content_load_shipped(symbols_new(), NULL, 0, &report);
    assert(shipped);

    json_t *input = json_loadb((const char *)data, size, JSON_DECODE_ANY, NULL);
    calc_question q;
    problem why;
    if (calc_question_read(shipped, input, &q, &why)) {
        const hit_roll *roll = &q.plan.usual;
        assert(roll->accuracy.numerator < roll->accuracy.denominator && roll->max_hit >= roll->min_hit);
    }
    json_decref(input);
    return 0;
}
