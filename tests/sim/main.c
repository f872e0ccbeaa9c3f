/* Runs the simulator over a range of seeds, or shows that it catches each planted fault. */
#include "service/settings.h"
#include "tests/sim/sim.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FAILURES_SHOWN = 10,
    SEEDS_TO_COVER_ALL = 100,
    SEEDS_TO_CATCH_A_FAULT = 500
};

typedef struct {
    int64_t seed, seeds, ticks;
    const char *fault;
    bool prove, verbose;
} options;

#define AS_CHOICE(id, name, ...) "|" name
#define AS_FAULT_ROW(id, name, description) {name, description},

static const struct {
    const char *name, *description;
} FAULTS[] = {PLANTED_FAULTS(AS_FAULT_ROW)};

static const setting SETTINGS[] = {
    SETTING_INTEGER(options, seed, "seed", "1", 0, INT64_MAX / 2, "The first seed"),
    SETTING_INTEGER(options, seeds, "seeds", "1", 1, INT32_MAX, "How many seeds to run"),
    SETTING_INTEGER(options, ticks, "ticks", "300", 1, 1000000, "Ticks of faults in each run"),
    SETTING_CHOICE(options, fault, "fault", &PLANTED_FAULTS(AS_CHOICE)[1], "none", "A fault to plant"),
    SETTING_SWITCH(options, prove, "prove",
                   "Check that a seed repeats itself, and that each fault is caught"),
    SETTING_SWITCH(options, verbose, "verbose", "Tell of each fault, with the logs of tick and store"),
};

/* Shared with the process that runs the seeds, so that a crash of the code under test still names its seed.
 */
typedef struct {
    int64_t seed;
    uint32_t failures;
    reach reached;
} tally;

static void tell_replay(const options *o, int64_t seed, const char *failure)
{
    printf("seed %" PRId64 " fails: %s\n    make sim ARGS='--seed %" PRId64 " --ticks %" PRId64
           " --fault %s --verbose'\n",
           seed, failure, seed, o->ticks, o->fault);
    (void)fflush(stdout);
}

static void run_seeds(const options *o, const editions *all, tally *t)
{
    planted_fault fault = FAULT_NONE;
    while (strcmp(FAULTS[fault].name, o->fault) != 0)
        fault++;
    logger *log = o->verbose ? logger_new("sim", LOG_LEVEL_DEBUG, false, stderr) : NULL;
    for (t->seed = o->seed; t->seed < o->seed + o->seeds && t->failures < FAILURES_SHOWN; t->seed++) {
        sim s = {.editions = all, .fault = fault, .log = log, .reached = &t->reached};
        if (!sim_run(&s, (uint64_t)t->seed, (uint32_t)o->ticks)) {
            t->failures++;
            tell_replay(o, t->seed, s.failure.text);
        }
    }
    logger_free(log);
}

static bool run_watched(const options *o, const editions *all)
{
    tally *t = mmap(NULL, sizeof(*t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = t == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        run_seeds(o, all, t);
        exit(0);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("sim");
        return false;
    }
    if (status != 0) {
        t->failures++;
        tell_replay(o, LESSER(t->seed, o->seed + o->seeds - 1), "the simulator crashed or leaked");
    }
    bool reached_all = reach_report(&t->reached, t->seed - o->seed >= SEEDS_TO_COVER_ALL);
    printf("%" PRId64 " seeds, %u failed%s\n", t->seed - o->seed, t->failures,
           reached_all ? "" : ", and something was never reached");
    return reached_all && t->failures == 0;
}

static bool catches(const options *o, const editions *all, planted_fault fault)
{
    reach reached = {0};
    for (int64_t seed = o->seed; seed < o->seed + SEEDS_TO_CATCH_A_FAULT; seed++) {
        sim planted = {.editions = all, .fault = fault, .reached = &reached};
        if (sim_run(&planted, (uint64_t)seed, (uint32_t)o->ticks))
            continue;
        sim again = {.editions = all, .fault = fault, .reached = &reached};
        sim sound = {.editions = all, .reached = &reached};
        printf("%s (%s): seed %" PRId64 " %s\n", FAULTS[fault].name, FAULTS[fault].description, seed,
               planted.failure.text);
        sim_run(&again, (uint64_t)seed, (uint32_t)o->ticks);
        bool repeats =
            again.digest == planted.digest && strcmp(again.failure.text, planted.failure.text) == 0;
        bool passes = sim_run(&sound, (uint64_t)seed, (uint32_t)o->ticks);
        if (!repeats || !passes)
            printf("    but that seed %s\n",
                   repeats ? "fails without the fault too" : "does not repeat itself");
        return repeats && passes;
    }
    printf("%s (%s) was NOT caught\n", FAULTS[fault].name, FAULTS[fault].description);
    return false;
}

static bool prove(const options *o, const editions *all)
{
    bool proved = true;
    for (planted_fault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
        proved &= catches(o, all, fault);
    return proved;
}

int main(int argc, char **argv)
{
    options o = {0};
    region memory = {0};
    problem why = {"the simulator"};
    setting_group group = {SETTINGS, COUNT_OF(SETTINGS), &o};
    settings_result read = settings_read(&group, 1, argv + 1, (size_t)argc - 1, NULL, &memory, &why);
    editions all = {0};
    int status = read == SETTINGS_WANT_HELP ? 0 : 2;
    if (read == SETTINGS_READ && editions_load(&all, &why)) {
        status = (o.prove ? prove(&o, &all) : run_watched(&o, &all)) ? 0 : 1;
    } else {
        buffer help = {0};
        settings_append_help(&group, 1, &help);
        (void)fprintf(stderr, "%s\n%s", why.text, buffer_text(&help));
        buffer_free(&help);
    }
    editions_free(&all);
    region_free(&memory);
    return status;
}
