#include "services/world/world.h"

typedef struct {
    setting_list content;
    bool lenient;
} options;

static const setting SETTINGS[] = {
    SETTING_LIST(options, content, "content", "DIR", "A folder of content to lay over the shipped set"),
    SETTING_SWITCH(options, lenient, "lenient",
                   "Skip unknown keys and unusable entries of content, with notes"),
};

static const service_spec SPEC = {
    .role = "world",
    .summary = "Checks, versions and publishes content, and answers route, sight and zone queries.",
    .settings = SETTINGS,
    .setting_count = COUNT_OF(SETTINGS),
    .listens = true,
};

int main(int argc, char **argv)
{
    options o = {0};
    service *s = service_new(&SPEC, &o, argc, argv);
    world *w = world_new(s, &o.content, o.lenient);
    service_hooks hooks = world_hooks(w);
    service_run(s, &hooks);
    world_free(w);
    return service_finish(s);
}
