/* The assets of a publish. The request names them by their hashes, and only those that the stack lacks are
 * uploaded. */
#pragma once

#include "clients/cli/cli.h"
#include "content/assets.h"
#include "tickstone/v1/world.pb-c.h"

/* Appends them to the request's files, for which there is room. */
void content_assets_name(const cli_call *call, const asset_set *assets, Pb__PublishRequest *request);
/* Uploads those that the answer asks for. False, having said why, if it fails. */
bool content_assets_upload(const cli_call *call, const asset_set *assets, const Pb__PublishResponse *answer);
