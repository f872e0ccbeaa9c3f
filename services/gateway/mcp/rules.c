/* The tool that gives the rules, and lists the kit sets and bots. */
#include "base/vector.h"
#include "services/gateway/mcp/call.h"
#include "tactics/bots.h"
#include "text_view/text_view.h"

void mcp_rules_write(buffer *out, const content *c, const kit_set_definition *set, const Pb__Update *update)
{
    text_view_rules(out, c, set, update);
    buffer_append_text(out,
                       "\nHere your answer is the commands of take_turn, or in the world the command of act. "
                       "One that cannot be read is not played, and you may send another.\n");
}

/* Such as "novice (melee, ranged, mage), pvp (…)". */
static void write_kit_sets(buffer *out, const content *c)
{
    vector_each (set, &c->kit_sets) {
        buffer_printf(out, "%s%s (", set == c->kit_sets.items ? "" : ", ", symbols_name(c->symbols, set->id));
        vector_each (role, &set->roles)
            buffer_printf(out, "%s%s", role == set->roles.items ? "" : ", ",
                          symbols_name(c->symbols, role->id));
        buffer_append_text(out, ")");
    }
}

void mcp_write_bots(buffer *out)
{
    for (size_t i = 0; bot_kind_at(i); i++)
        buffer_printf(out, "%sbot:%s", i ? ", " : "", bot_kind_at(i)->name);
}

static void write_kit_sets_and_bots(buffer *out, const content *c)
{
    buffer_append_text(out, "Kit sets, with their roles: ");
    write_kit_sets(out, c);
    buffer_append_text(out, ".\nBots to fight: ");
    mcp_write_bots(out);
    buffer_append_text(out, ".\n");
}

/* If no kit set is named, it gives the rules of the first. */
void mcp_rules_begin(exchange *e)
{
    const char *wanted = ((const mcp_call *)e->state)->job.kit_set;
    const content *c = replica_content(e->runtime->content);
    const kit_set_definition *set = *wanted             ? content_kit_set(c, symbols_find(c->symbols, wanted))
                                    : c->kit_sets.count ? c->kit_sets.items
                                                        : NULL;
    buffer text = {0};
    if (set) {
        write_kit_sets_and_bots(&text, c);
        buffer_printf(&text, "\nThese are the rules of the kit set %s.\n", symbols_name(c->symbols, set->id));
        mcp_rules_write(&text, c, set, NULL);
        mcp_end_with_text(e, &text);
        return;
    }
    buffer_append_text(&text, "there is no such kit set; there are, with their roles: ");
    write_kit_sets(&text, c);
    mcp_fail(e, "unknown_kit_set", buffer_text(&text));
    buffer_free(&text);
}
