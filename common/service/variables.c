#include "service/variables.h"

#include "base/region.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "TICKSTONE_"

/* Without the prefix. A '*' stands for a model's alias. */
static const char *const KNOWN[] = {
#include "variable_names.h"
};

/* Patterns of whole entries that are not the product's: the tests' own, and those by which Kubernetes
 * announces a Service whose name starts with "tickstone". */
static const char *const FOREIGN[] = {
    PREFIX "TEST_*",
    PREFIX "BENCH_*",
    PREFIX "*SERVICE_HOST=*",
    PREFIX "*SERVICE_PORT*",
    PREFIX "*PORT=[tu][cd]p://*",
    PREFIX "*PORT_[0-9]*_[TU][CD]P*",
};

/* A pattern is offered with the first word that the name has in the place of its '*'. */
static const char *as_candidate(const char *known, const char *name, region *memory)
{
    const char *star = strchr(known, '*');
    if (!star)
        return known;
    int head = (int)(star - known);
    if (strncmp(known, name, (size_t)head) != 0)
        return "";
    return region_printf(memory, "%.*s%s", head + (int)strcspn(name + head, "_"), name, star + 1);
}

bool variables_check(const char *entry, problem *why)
{
    size_t length = strcspn(entry, "=");
    if (strncmp(entry, PREFIX, strlen(PREFIX)) != 0 || !entry[length] || !entry[length + 1])
        return true;
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++)
        if (fnmatch(FOREIGN[i], entry, 0) == 0)
            return true;
    region memory = {0};
    const char *name = region_copy(&memory, entry + strlen(PREFIX), length - strlen(PREFIX));
    text_suggestion nearest = {.wanted = name};
    bool is_known = false;
    for (size_t i = 0; i < COUNT_OF(KNOWN) && !is_known; i++)
        is_known = fnmatch(KNOWN[i], name, 0) == 0;
    for (size_t i = 0; i < COUNT_OF(KNOWN) && !is_known; i++)
        text_suggest(&nearest, as_candidate(KNOWN[i], name, &memory));
    if (!is_known)
        problem_set(why, "unknown variable " PREFIX "%.80s is ignored%s%s%s", name,
                    nearest.best ? "; did you mean " PREFIX : "", nearest.best ? nearest.best : "",
                    nearest.best ? "?" : "");
    region_free(&memory);
    return is_known;
}

void variables_warn_of_unknown(void (*warn)(void *context, const char *message), void *context)
{
    problem why;
    /* unsetenv() moves the later entries down. */
    for (size_t i = 0; environ[i];) {
        if (variables_check(environ[i], &why)) {
            i++;
            continue;
        }
        warn(context, why.text);
        char *name = memory_copy_text(environ[i]);
        name[strcspn(name, "=")] = '\0';
        unsetenv(name);
        free(name);
    }
}
