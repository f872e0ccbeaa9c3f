/* What the routes do, but for documents, streams and MCP. Each answers its exchange, now or later. */
#pragma once

#include "services/gateway/exchange.h"
#include "tickstone/v1/command.pb-c.h"
#include "tickstone/v1/http.pb-c.h"

void handle_by_passing_on(exchange *e);
void handle_observe(exchange *e);
void handle_command(exchange *e);
void handle_without_upgrade(exchange *e);
void handle_register(exchange *e);
void handle_login(exchange *e);
void handle_inspect(exchange *e);
void handle_health(exchange *e);
void handle_ready(exchange *e);

/* These ask the world of the exchange's player: for an Update, and for a CommandResult. `command` must live
 * as long as the exchange. */
void ask_to_observe(exchange *e, const Pb__ObserveRequest *request, exchange_step *next);
void ask_to_run(exchange *e, Pb__Command *command, exchange_step *next);
