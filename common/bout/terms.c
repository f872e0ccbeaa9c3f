/* From a request to a match's terms, kits and dice. */
#include "bout/bout.h"

#include "service/message.h"

#include <endian.h>

static const char BOT_PREFIX[] = "bot:";

bool bout_fail(bout_error *error, const char *code, const char *format, ...)
{
    TEXT_FORMAT_ARGUMENTS(error->why.text, format);
    error->code = code;
    return false;
}

static bool check_plain(const char *field, const char *text, size_t most, bout_error *error)
{
    return duel_text_is_plain(text, most) ||
           bout_fail(error, "bad_request", "%s: at most %zu characters of printable ASCII", field, most);
}

bool bout_check_model(const char *model, bout_error *error)
{
    return check_plain("model", model, DUEL_MODEL_MAX, error);
}

static void list_name(problem *names, const char *prefix, const char *name)
{
    problem_set(names, "%s%s%s%s", names->text, names->text[0] ? ", " : "", prefix, name);
}

bool bout_seat(bout *b, int side, const char *name, bout_error *error)
{
    match_side *own = &b->match.sides[side];
    const bot_kind **bot = &b->sides[side].bot.kind;
    text_copy(own->name, sizeof(own->name), name);
    own->house = strncmp(name, BOT_PREFIX, strlen(BOT_PREFIX)) == 0;
    if (!own->house)
        return text_check_account_name(name, NULL) ||
               bout_fail(error, "unknown_opponent", "no account has that name");
    *bot = bot_kind_find(name + strlen(BOT_PREFIX));
    problem known = {0};
    for (size_t i = 0; !*bot && bot_kind_at(i); i++)
        list_name(&known, BOT_PREFIX, bot_kind_at(i)->name);
    return *bot || bout_fail(error, "unknown_opponent", "there is no such bot; there are %s", known.text);
}

static bool read_clock(bout *b, const Pb__CreateMatchRequest *request, const bout_limits *limits,
                       bout_error *error)
{
    b->match.lockstep = !*request->clock || strcmp(request->clock, "lockstep") == 0;
    if (!b->match.lockstep && strcmp(request->clock, "realtime") != 0)
        return bout_fail(error, "bad_request", "clock: expected lockstep or realtime");
    b->tick_ms = limits->tick_ms;
    b->turn_ms = request->turn_ms ? request->turn_ms : LESSER(DEFAULT_TURN_MS, limits->max_turn_ms);
    if (b->turn_ms > limits->max_turn_ms)
        return bout_fail(error, "bad_request", "turnMs: at most %u", limits->max_turn_ms);
    bool has_bank = request->bank_case == PB__CREATE_MATCH_REQUEST__BANK_BANK_MS;
    uint32_t bank_ms = has_bank ? request->bank_ms : LESSER(DEFAULT_BANK_MS, limits->max_bank_ms);
    b->sides[0].bank_ms = b->sides[1].bank_ms = bank_ms;
    return bank_ms <= limits->max_bank_ms ||
           bout_fail(error, "bad_request", "bankMs: at most %u", limits->max_bank_ms);
}

static const char *wished_role(const Pb__CreateMatchRequest *request, int side)
{
    return (size_t)side < request->n_roles ? request->roles[side] : "";
}

/* The first role of the request that the set lacks, or NULL. */
static const char *missing_role(const content *c, const kit_set_definition *set,
                                const Pb__CreateMatchRequest *request)
{
    for (int side = 0; side < DUEL_SIDES; side++) {
        const char *role = wished_role(request, side);
        if (*role && !fight_role(set, symbols_find(c->symbols, role)))
            return role;
    }
    return NULL;
}

static const kit_set_definition *choose_kit_set(const content *c, const Pb__CreateMatchRequest *request,
                                                random_stream *r, bout_error *error)
{
    problem known = {0};
    const kit_set_definition *set = *request->kit_set
                                        ? content_kit_set(c, symbols_find(c->symbols, request->kit_set))
                                        : fight_draw_kit_set(c, r);
    if (!set) {
        vector_each (each, &c->kit_sets)
            list_name(&known, "", symbols_name(c->symbols, each->id));
        bout_fail(error, "unknown_kit_set", "there is no such kit set; there are %s", known.text);
        return NULL;
    }
    const char *missing = missing_role(c, set, request);
    if (!missing)
        return set;
    vector_each (each, &c->kit_sets)
        if (!*request->kit_set && !missing_role(c, each, request))
            return each;
    vector_each (role, &set->roles)
        list_name(&known, "", symbols_name(c->symbols, role->id));
    bout_fail(error, "unknown_role", "the kit set %s has no role \"%.64s\"; it has %s",
              symbols_name(c->symbols, set->id), missing, known.text);
    return NULL;
}

/* Draws the kits, the start and the secret. The stream and the order of draws are those of the training
 * environment's first duel, so that one seed gives the same fight in both. */
static bool draw(bout *b, const Pb__CreateMatchRequest *request, const uint8_t entropy[RANDOM_KEY_BYTES],
                 bout_error *error)
{
    const content *c = b->content;
    match *m = &b->match;
    const uint64_t seed_key[RANDOM_KEY_BYTES / sizeof(uint64_t)] = {htole64(m->seed), htole64(1)};
    random_stream r;
    random_key(&r, match_is_seeded(m) ? (const uint8_t *)seed_key : entropy);
    const kit_set_definition *set = choose_kit_set(c, request, &r, error);
    if (!set)
        return false;
    m->kit_set = set->id;
    const kit_definition *kits[DUEL_SIDES];
    for (int side = 0; side < DUEL_SIDES; side++) {
        const char *wish = wished_role(request, side);
        const role_definition *role = fight_draw_role(set, symbols_find(c->symbols, wish), &r);
        kits[side] = fight_draw_kit(role, &r);
        m->sides[side].role = role->id;
        m->sides[side].kit = kits[side]->id;
        b->sides[side].role_is_drawn = !*wish;
    }
    fight_start_from_kits(&b->start, c, c->arenas.items, kits, &r);
    for (int side = 0; side < DUEL_SIDES; side++)
        m->sides[side].id = b->start.fighters[side].id;
    random_fill(&r, m->secret, sizeof(m->secret));
    return true;
}

bool bout_prepare(bout *b, const Pb__CreateMatchRequest *request, const content *c, const bout_limits *limits,
                  const uint8_t entropy[RANDOM_KEY_BYTES], bout_error *error)
{
    match *m = &b->match;
    b->content = content_retain(c);
    if (c->arenas.count == 0 || c->kit_sets.count == 0)
        return bout_fail(error, "no_kits", "this server's content has no arena or no kit set");
    if (request->n_roles > DUEL_SIDES)
        return bout_fail(error, "bad_request", "roles: at most two, the caller's and the opponent's");
    if (!*request->opponent)
        return bout_fail(error, "bad_request", "opponent: name a bot, such as bot:house, or an account");
    if (!bout_seat(b, 1, request->opponent, error) || !read_clock(b, request, limits, error) ||
        !check_plain("label", request->label, DUEL_LABEL_MAX, error) ||
        !bout_check_model(request->model, error))
        return false;
    m->world_free = true;
    text_copy(m->label, sizeof(m->label), request->label);
    text_copy(m->sides[0].model, sizeof(m->sides[0].model), request->model);
    if (request->dice_case == PB__CREATE_MATCH_REQUEST__DICE_SEED) {
        m->unrated = DUEL_UNRATED_SEED;
        m->seed = request->seed;
    }
    return draw(b, request, entropy, error);
}

Pb__Duel *bout_outline(const bout *b, region *memory)
{
    const match *m = &b->match;
    Pb__Duel *outline = message_new(&pb__duel__descriptor, memory);
    outline->id = m->id;
    outline->phase = PB__DUEL_PHASE__DUEL_PHASE_WAITING;
    outline->kind = "match";
    outline->clock = m->lockstep ? "lockstep" : "realtime";
    outline->label = m->label;
    outline->seeded = match_is_seeded(m);
    outline->content_version = m->content_version;
    outline->kit_set = symbols_name(b->content->symbols, m->kit_set);
    outline->n_fighters = DUEL_SIDES;
    outline->fighters = region_new(memory, DUEL_SIDES, sizeof(Pb__Fighter *));
    for (int side = 0; side < DUEL_SIDES; side++) {
        const match_side *own = &m->sides[side];
        Pb__Fighter *fighter = outline->fighters[side] = message_new(&pb__fighter__descriptor, memory);
        fighter->id = own->id;
        /* Until store has named the accounts, the opponent's name is only as the request spelt it. */
        fighter->name = own->house || m->id ? own->name : "";
        fighter->house = own->house;
        fighter->role = b->sides[side].role_is_drawn ? "" : symbols_name(b->content->symbols, own->role);
    }
    return outline;
}

Pb__Duel *bout_cancelled_outline(const bout *b, region *memory)
{
    Pb__Duel *record = bout_outline(b, memory);
    record->phase = PB__DUEL_PHASE__DUEL_PHASE_CLOSED;
    record->reason = record->unrated_reason = duel_reason_name(DUEL_REASON_CANCELLED);
    return record;
}

void bout_free(bout *b)
{
    fight_free(b->fight);
    content_release(b->content);
    for (int side = 0; side < DUEL_SIDES; side++) {
        buffer_free(&b->sides[side].held);
        buffer_free(&b->sides[side].results);
    }
    for (size_t viewer = 0; viewer < COUNT_OF(b->last); viewer++)
        buffer_free(&b->last[viewer]);
    vector_free(&b->event_log);
    buffer_free(&b->events);
}
