/* The settings that every service has, and its --help. */
#include "service/service_private.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static const setting WORLD_SETTINGS[] = {
    SETTING_INTEGER(common_options, world, "world", "1", 1, 1000, "The number of the world to serve"),
};

static const setting OPTIONAL_WORLD_SETTINGS[] = {
    SETTING_INTEGER(common_options, world, "world", "1", 0, 1000,
                    "The number of the world to serve; 0 for none"),
};

static const setting LISTENER_SETTINGS[] = {
    SETTING_TEXT(common_options, bus_listen, "bus-listen", "ADDRESS", NULL,
                 "Where other services connect: ipc:NAME (the default) or tcp://0.0.0.0:PORT"),
    SETTING_TEXT(common_options, bus_advertise, "bus-advertise", "ADDRESS", NULL,
                 "The address that others are told, if not this host's name and that port"),
};

static const setting COMMON_SETTINGS[] = {
    SETTING_TEXT(common_options, data_dir, "data-dir", "DIR", ".tickstone",
                 "The folder for secrets and ipc sockets"),
    SETTING_TEXT(common_options, secrets_dir, "secrets-dir", "DIR", NULL,
                 "The secrets folder, if not DATA_DIR/secrets"),
    SETTING_SECRET(common_options, operator_token, "operator-token", "TOKEN",
                   "The operator's token, in place of the one in the secrets folder"),
    SETTING_TEXT(common_options, name, "name", "NAME", NULL, "This process's name in logs and status"),
    SETTING_TEXT(common_options, store_address, "store-address", "ADDRESS", "ipc:store",
                 "Where store listens, such as tcp://store:7391"),
    SETTING_TEXT(common_options, world_address, "world-address", "ADDRESS", "ipc:world",
                 "Where the world service listens"),
    SETTING_INTEGER(common_options, bus_timeout_ms, "bus-timeout-ms", "5000", 1000, 600000,
                    "Silence after which another service counts as down"),
    SETTING_INTEGER(common_options, bus_queue_limit, "bus-queue-limit", "50000", 16, 10000000,
                    "Messages that may wait for one other service"),
    SETTING_TEXT(common_options, admin_host, "admin-host", "HOST", "127.0.0.1",
                 "Where the admin port listens"),
    SETTING_INTEGER(common_options, admin_port, "admin-port", "0", 0, 65535,
                    "The port for /healthz, /readyz, /metrics and /inspect; 0 takes a free one"),
    SETTING_TEXT(common_options, admin_url_file, "admin-url-file", "FILE", NULL,
                 "A file to write the admin URL to"),
    SETTING_CHOICE(common_options, log_level, "log-level", "debug|info|warning|error", "info",
                   "The lowest level that is logged"),
    SETTING_CHOICE(common_options, log_format, "log-format", "auto|json|text", "auto",
                   "auto is text on a terminal, and otherwise JSON"),
};

static const setting DRAIN_SETTING =
    SETTING_INTEGER(common_options, drain_timeout_ms, "drain-timeout-ms", "10000", 0, 3600000,
                    "The longest that a clean stop may take");

static _Noreturn void leave(service *s, int status)
{
    region_free(&s->memory);
    free(s);
    exit(status);
}

static const char *default_name(service *s)
{
    const service_spec *spec = s->spec;
    if (s->options.world)
        return region_printf(&s->memory, "%s-%" PRId64, spec->role, s->options.world);
    if (!spec->replicated)
        return spec->role;
    char host[256] = "";
    gethostname(host, sizeof(host) - 1);
    return region_printf(&s->memory, "%s-%.40s-%d", spec->role, host, (int)getpid());
}

void service_read_settings(service *s, void *values, int argc, char **argv)
{
    const service_spec *spec = s->spec;
    common_options *o = &s->options;
    setting *drain = region_copy(&s->memory, &DRAIN_SETTING, sizeof(DRAIN_SETTING));
    if (spec->drain_timeout_ms)
        drain->fallback = region_printf(&s->memory, "%" PRIu32, spec->drain_timeout_ms);
    const setting_group groups[SERVICE_SETTING_GROUPS] = {
        {spec->settings, spec->setting_count, values},
        {spec->replicated ? OPTIONAL_WORLD_SETTINGS : WORLD_SETTINGS,
         spec->per_world ? COUNT_OF(WORLD_SETTINGS) : 0, o},
        {LISTENER_SETTINGS, spec->listens ? COUNT_OF(LISTENER_SETTINGS) : 0, o},
        {COMMON_SETTINGS, COUNT_OF(COMMON_SETTINGS), o},
        {drain, 1, o},
    };
    memcpy(s->groups, groups, sizeof(groups));

    problem why;
    buffer help = {0};
    switch (settings_read(groups, COUNT_OF(groups), argv + 1, (size_t)argc - 1, NULL, &s->memory, &why)) {
    case SETTINGS_WRONG:
        fprintf(stderr, "tickstone-%s: %s\nSee `tickstone-%s --help`.\n", spec->role, why.text, spec->role);
        leave(s, EXIT_USAGE);
    case SETTINGS_WANT_HELP:
        settings_append_help(groups, COUNT_OF(groups), &help);
        printf("Usage: tickstone-%s [OPTION]...\n\n%s\n\n%s", spec->role, spec->summary, buffer_text(&help));
        buffer_free(&help);
        leave(s, EXIT_SUCCESS);
    case SETTINGS_WANT_VERSION:
        printf("tickstone-%s " TICKSTONE_VERSION "\n", spec->role);
        leave(s, EXIT_SUCCESS);
    case SETTINGS_READ:
        break;
    }
    if (!o->name)
        o->name = default_name(s);
    if (!o->secrets_dir)
        o->secrets_dir = region_printf(&s->memory, "%s/secrets", o->data_dir);
    if (!o->bus_listen)
        o->bus_listen = region_printf(&s->memory, "ipc:%s", o->name);
}
