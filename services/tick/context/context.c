/* Opening and closing the context, and answering requests. */
#include "services/tick/context/context.h"

void context_open(tick_context *ctx, const core_options *options, const core_ports *ports)
{
    ctx->options = *options;
    ctx->options.address = memory_copy_text(options->address);
    ctx->ports = *ports;
    ctx->log = options->log;
    ctx->workers = workers_new(options->threads);
    measures_open(ctx);
}

void context_close(tick_context *ctx)
{
    game_free(ctx->game);
    workers_free(ctx->workers);
    content_release(ctx->next_content);
    buffer_free(&ctx->reply);
    buffer_free(&ctx->scratch);
    region_free(&ctx->memory);
    if (ctx->measures.own_registry)
        metrics_free(ctx->measures.own_registry);
    free((char *)ctx->options.address);
}

void context_reply(tick_context *ctx, bus_origin origin, const ProtobufCMessage *answer)
{
    buffer_clear(&ctx->reply);
    message_pack(answer, &ctx->reply);
    ctx->ports.reply(ctx->ports.context, origin, answer->descriptor, ctx->reply.data, ctx->reply.size);
}

void context_fail(tick_context *ctx, bus_origin origin, client_error why)
{
    ctx->ports.fail(ctx->ports.context, origin, why.code, why.message);
}

client_error error_of(refusal why)
{
    return why == ACCEPTED ? (client_error){0} : (client_error){refusal_code(why), refusal_message(why)};
}

client_error context_unavailable_error(const tick_context *ctx)
{
    if (ctx->stop_wanted || ctx->state == CORE_FENCED)
        return (client_error){"shutting_down", "This world is shutting down. Try again shortly."};
    if (ctx->state == CORE_OPENING)
        return (client_error){"unavailable", "This world is still starting. Try again shortly."};
    if (ctx->state == CORE_PAUSED)
        return (client_error){"paused", "The world is paused until the database catches up."};
    return (client_error){0};
}
