/* Requests that wait for the next tick. */
#include "services/tick/inputs/inputs.h"

enum {
    DEFERRED_MAX = 65536
};

void requests_defer(input_state *inputs, bus_origin origin, input_handler *handle,
                    const ProtobufCMessage *message)
{
    if (inputs->deferred.count >= DEFERRED_MAX)
        context_fail(inputs->ctx, origin,
                     (client_error){"busy", "Too many actions are waiting for the next tick."});
    else
        *vector_push(&inputs->deferred) =
            (deferred_request){origin, handle, message_copy(message, &inputs->texts)};
}

void requests_handle(input_state *inputs, bus_origin origin, input_handler *handle, const void *message)
{
    inputs->commit->operator_name = origin.operator_name;
    handle(inputs, origin, message);
    inputs->commit->operator_name = NULL;
}

void requests_run(input_state *inputs)
{
    client_error unavailable = context_unavailable_error(inputs->ctx);
    vector_each (request, &inputs->deferred) {
        if (unavailable.code)
            context_fail(inputs->ctx, request->origin, unavailable);
        else
            requests_handle(inputs, request->origin, request->handle, request->message);
    }
    vector_clear(&inputs->deferred);
}

void inputs_end_round(input_state *inputs)
{
    region_reset(&inputs->texts);
    inputs->hints_given = 0;
}

void inputs_close(input_state *inputs)
{
    vector_free(&inputs->queued);
    buffer_free(&inputs->list_results);
    vector_free(&inputs->commands);
    vector_free(&inputs->deferred);
    vector_free(&inputs->pending_answers);
    region_free(&inputs->texts);
}
