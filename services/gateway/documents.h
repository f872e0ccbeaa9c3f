/* What the gateway serves whole, with an ETag: the web pages, the content, its schemas and the OpenAPI
 * description. */
#pragma once

#include "services/gateway/exchange.h"

typedef struct documents documents;

documents *documents_new(gateway *g);
void documents_free(documents *all);

/* "/play" finds play.html or play/index.html in clients/web. Files are read for each request. */
void documents_handle_page(exchange *e);
void documents_handle_content(exchange *e);
void documents_handle_schemas(exchange *e);
void documents_handle_openapi(exchange *e);
