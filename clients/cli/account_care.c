#include "clients/cli/account_care.h"

#include "clients/cli/output.h"
#include "service/message_json.h"
#include "tickstone/v1/admin.pb-c.h"

static json_t *fetch_page(stack *s, const char *name, uint32_t page, problem *why)
{
    Pb__ExportPlayerRequest request = PB__EXPORT_PLAYER_REQUEST__INIT;
    request.name = name;
    request.page = page;
    buffer text = {0};
    if (name)
        message_to_json(&request.base, &text);
    else
        buffer_printf(&text, "/v1/account/export?page=%u", page);
    json_t *answer = name ? stack_call_json(s, "POST", "/v1/admin/export", buffer_text(&text), why)
                          : stack_call_json(s, "GET", buffer_text(&text), NULL, why);
    buffer_free(&text);
    return answer;
}

static uint32_t take_next_page(json_t *page)
{
    json_int_t next = json_integer_value(json_object_get(page, "nextPage"));
    json_object_del(page, "nextPage");
    return (uint32_t)next;
}

int account_care_print_export(stack *s, const char *name)
{
    problem why;
    json_t *whole = fetch_page(s, name, 0, &why);
    if (!whole)
        return cli_fail("%s", why.text);
    for (uint32_t next = take_next_page(whole); next;) {
        json_t *page = fetch_page(s, name, next, &why);
        if (!page) {
            json_decref(whole);
            return cli_fail("%s", why.text);
        }
        const char *table_name;
        json_t *rows;
        json_object_foreach (json_object_get(page, "tables"), table_name, rows)
            json_array_extend(json_object_get(json_object_get(whole, "tables"), table_name), rows);
        next = take_next_page(page);
        json_decref(page);
    }
    output_json(whole);
    json_decref(whole);
    return EXIT_SUCCESS;
}

int account_care_report_erasure(const cli_call *call, const Pb__EraseResponse *answer)
{
    if (!answer)
        return EXIT_FAILURE;
    if (call->json)
        output_message(&answer->base);
    else if (answer->finished)
        fputs("Erased.\n", stderr);
    else
        fputs("The account is closed. Its data will be removed once its character has left the world.\n",
              stderr);
    return EXIT_SUCCESS;
}
