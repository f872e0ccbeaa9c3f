#include "service/bus_private.h"
#include "service/bus_setup.h"
#include "tests/unit/service/fixture.h"
#include "tests/unit/service/sample.pb-c.h"

#include <stdlib.h>
#include <zmq.h>

/* A bus on a loop of its own, so that a test can freeze it by not turning that loop. */
typedef struct {
    uv_loop_t loop;
    metrics *metrics;
    secrets secrets;
    bus *bus;
    bus_peer peer;
    buffer story; /* what its callbacks saw, in order */
    bus_origin held;
    int received;
} node;

static char folder[PATH_MAX];

static void on_sample(void *context, const bus_message *message)
{
    node *n = context;
    const Sample *sample = message->body;
    if (sample->flag)
        ck_assert_int_eq(sample->small, n->received);
    n->received++;
    if (strcmp(sample->text, "slow") == 0)
        uv_sleep(3);
    if (strcmp(sample->text, "hold") == 0)
        n->held = message->origin;
    else if (strcmp(sample->text, "refuse") == 0)
        bus_fail(n->bus, message->origin, "no_way", "trace %d", (int)message->origin.trace);
    else
        bus_reply(n->bus, message->origin, &sample->base);
}

static void on_answer(void *context, const bus_message *answer)
{
    node *n = context;
    if (answer->error_code)
        buffer_printf(&n->story, "%s(%s) ", answer->error_code, answer->error_message);
    else
        buffer_printf(&n->story, "answer(%s) ", ((const Sample *)answer->body)->text);
}

static void on_up(void *context, bus_peer peer, const Bus__PeerInfo *info)
{
    node *n = context;
    n->peer = peer;
    buffer_printf(&n->story, "up(%s) ", info->name);
}

static void on_down(void *context, bus_peer peer UNUSED, const Bus__PeerInfo *info)
{
    buffer_printf(&((node *)context)->story, "down(%s) ", info->name);
}

/* A look-up of the name "away" waits until the test answers it. */
static struct {
    uv_getaddrinfo_t *request;
    uv_getaddrinfo_cb done;
} held_lookup;

static int resolve(uv_loop_t *loop, uv_getaddrinfo_t *request, uv_getaddrinfo_cb done, const char *host,
                   const char *port, const struct addrinfo *hints)
{
    if (strcmp(host, "away") != 0)
        return uv_getaddrinfo(loop, request, done, host, port, hints);
    ck_assert_ptr_null(held_lookup.request);
    held_lookup.request = request;
    held_lookup.done = done;
    return 0;
}

/* NULL makes it fail. */
static void answer_lookup(const char *ip)
{
    uv_getaddrinfo_t *request = held_lookup.request;
    ck_assert_ptr_nonnull(request);
    held_lookup.request = NULL;
    struct addrinfo *found = NULL;
    if (ip)
        ck_assert_int_eq(getaddrinfo(ip, NULL, &(struct addrinfo){.ai_flags = AI_NUMERICHOST}, &found), 0);
    held_lookup.done(request, ip ? 0 : UV_EAI_AGAIN, found);
}

static bool fail_lookup(void)
{
    if (held_lookup.request)
        answer_lookup(NULL);
    return true;
}

static node *node_new(const char *name, uint32_t timeout_ms, uint32_t queue_limit)
{
    static const bus_handler HANDLERS[] = {{.type = &sample__descriptor, .handle = on_sample}};
    if (!*folder)
        folder_make(folder);
    node *n = memory_new(1, sizeof(*n));
    uv_loop_init(&n->loop);
    n->metrics = metrics_new();
    ck_assert(secrets_load(folder, &n->secrets, NULL));
    bus_options options = {&n->loop,   NULL,        n->metrics,           &n->secrets, folder,
                           timeout_ms, queue_limit, BUS__PEER_INFO__INIT, resolve};
    options.self.name = options.self.role = name;
    n->bus = bus_new(&options);
    bus_handle(n->bus, HANDLERS, COUNT_OF(HANDLERS), n);
    bus_watch(n->bus, &(bus_watcher){.up = on_up, .down = on_down, .context = n});
    return n;
}

static void node_free(node *n)
{
    bus_close(n->bus);
    uv_run(&n->loop, UV_RUN_DEFAULT);
    bus_free(n->bus);
    ck_assert_int_eq(uv_loop_close(&n->loop), 0);
    metrics_free(n->metrics);
    buffer_free(&n->story);
    free(n);
}

static node *server, *client;

static bool turn_server(void)
{
    uv_run(&server->loop, UV_RUN_NOWAIT);
    return true;
}

#define BOTH_UNTIL(condition) RUN_UNTIL(&client->loop, turn_server() && (condition))

static bool saw(node *n, const char *part)
{
    return strstr(buffer_text(&n->story), part) != NULL;
}

static void start_server(const char *address, uint32_t timeout_ms)
{
    server = node_new("store", timeout_ms, 16);
    problem why;
    ck_assert_msg(bus_listen(server->bus, address, NULL, &why), "%s", why.text);
}

static void start_pair(const char *address, uint32_t server_timeout_ms)
{
    start_server(address, server_timeout_ms);
    client = node_new("tick", 60000, 16);
    bus_connect(client->bus, bus_self(server->bus)->address, NULL);
    BOTH_UNTIL(saw(client, "up(store)") && saw(server, "up(tick)"));
    buffer_clear(&client->story);
    buffer_clear(&server->story);
}

static void finish(void)
{
    fail_lookup();
    node_free(client);
    node_free(server);
    folder_remove(folder);
    *folder = '\0';
}

static uint64_t ask(node *n, const char *text, uint32_t timeout_ms)
{
    Sample sample = SAMPLE__INIT;
    sample.text = (char *)text;
    return bus_request(n->bus, n->peer, &sample.base,
                       &(bus_call){&sample__descriptor, on_answer, n, timeout_ms, 77});
}

static void check_requests_both_ways(const char *address)
{
    start_pair(address, 60000);
    ask(client, "one", 60000);
    bus_cancel(client->bus, ask(client, "cancelled", 60000));
    ask(client, "refuse", 60000);
    ask(server, "two", 60000);
    BOTH_UNTIL(saw(client, "no_way") && saw(server, "answer(two)"));
    ck_assert_str_eq(buffer_text(&client->story), "answer(one) no_way(trace 77) ");
    finish();
}

START_TEST(either_side_asks_and_answers_over_ipc)
{
    check_requests_both_ways("ipc:store");
}
END_TEST

START_TEST(either_side_asks_and_answers_over_tcp)
{
    check_requests_both_ways("tcp://127.0.0.1:0");
}
END_TEST

START_TEST(a_late_answer_is_dropped_after_the_timeout)
{
    start_pair("ipc:store", 60000);
    ask(client, "hold", 20);
    BOTH_UNTIL(saw(client, "timeout") && server->held.request_id);
    ck_assert(bus_fail(server->bus, server->held, "late", "too late"));
    ask(client, "next", 60000);
    BOTH_UNTIL(saw(client, "next"));
    ck_assert_str_eq(buffer_text(&client->story), "timeout(store did not answer in time) answer(next) ");
    finish();
}
END_TEST

START_TEST(a_restart_fails_open_requests_and_the_link_comes_back)
{
    start_pair("ipc:store", 60000);
    bus_peer link = client->peer;
    ask(client, "hold", 60000);
    BOTH_UNTIL(server->held.request_id);
    node_free(server);
    RUN_UNTIL(&client->loop, saw(client, "down"));
    ck_assert_str_eq(buffer_text(&client->story), "unavailable(store is not available) down(store) ");

    buffer_clear(&client->story);
    ask(client, "while down", 60000);
    ck_assert_uint_eq(client->story.size, 0);
    RUN_UNTIL(&client->loop, saw(client, "unavailable"));
    start_server("ipc:store", 60000);
    BOTH_UNTIL(saw(client, "up(store)"));
    ck_assert_uint_eq(client->peer, link);
    ck_assert_int_eq(server->received, 0);
    finish();
}
END_TEST

START_TEST(a_frozen_peer_goes_down_on_both_sides_and_old_answers_are_dropped)
{
    start_pair("ipc:store", 1000);
    ask(client, "hold", 60000);
    BOTH_UNTIL(server->held.request_id);
    RUN_UNTIL(&server->loop, saw(server, "down(tick)"));
    BOTH_UNTIL(saw(client, "up(store)"));
    ck_assert_str_eq(buffer_text(&client->story),
                     "unavailable(store is not available) down(store) up(store) ");
    ck_assert_str_eq(buffer_text(&server->story), "down(tick) up(tick) ");
    ck_assert(!bus_fail(server->bus, server->held, "late", "too late"));
    finish();
}
END_TEST

START_TEST(a_full_queue_is_reported_and_all_else_arrives_in_order)
{
    start_pair("ipc:store", 60000);
    static uint8_t padding[20000];
    Sample sample = SAMPLE__INIT;
    sample.flag = true;
    sample.blob = (ProtobufCBinaryData){sizeof(padding), padding};
    while (bus_send(client->bus, client->peer, &sample.base, 0))
        ck_assert_int_lt(++sample.small, 5000);
    ck_assert_int_ge(sample.small, 8);
    ck_assert_double_eq(
        metric_value(metrics_counter(client->metrics, "tickstone_bus_dropped_total", "reason=\"full\"", "")),
        1);
    BOTH_UNTIL(server->received == sample.small);
    ck_assert(bus_is_up(client->bus, client->peer));
    finish();
}
END_TEST

/* Whatever the sender gets back, it overwrites. There are more bodies than buffers, so these are reused.
 */
START_TEST(bodies_that_are_handed_over_arrive_whole)
{
    start_pair("ipc:store", 60000);
    static uint8_t padding[4 * BUS_HAND_OVER_BYTES];
    Sample sample = SAMPLE__INIT;
    sample.flag = true;
    buffer body = {0};
    int taken = 0;
    for (int round = 0; round < 40; round++) {
        for (int i = 0; i < 4; i++, sample.small++) {
            sample.blob = (ProtobufCBinaryData){i ? sizeof padding : BUS_HAND_OVER_BYTES - 64, padding};
            buffer_clear(&body);
            message_pack(&sample.base, &body);
            ck_assert(bus_send_buffer(client->bus, client->peer, sample.base.descriptor, &body));
            ck_assert(i || body.size);
            taken += body.size == 0;
            if (body.data)
                memset(body.data, 0xff, body.capacity);
        }
        BOTH_UNTIL(server->received == sample.small);
    }
    ck_assert_int_eq(taken, 120);
    const bus_lent_buffer *first = &client->bus->lent_buffers[0];
    BOTH_UNTIL(!atomic_load(&first->in_flight));
    while (first->idle_beats < BUS_LENT_IDLE_BEATS - 1)
        bus_free_idle_buffers(client->bus);
    ck_assert_ptr_nonnull(first->bytes.data);
    bus_free_idle_buffers(client->bus);
    ck_assert_ptr_null(first->bytes.data);
    buffer_free(&body);
    finish();
}
END_TEST

START_TEST(a_message_may_have_256_mib)
{
    start_pair("ipc:store", 60000);
    uint8_t *bytes = memory_new((256 << 20) + 1, 1);
    /* Nobody takes this type, so it is answered without being unpacked. */
    bus_call call = {.done = on_answer, .context = client, .timeout_ms = 60000};
    bus_request_bytes(client->bus, client->peer, &bus__peer_info__descriptor, bytes, (256 << 20) + 1, &call);
    bus_request_bytes(client->bus, client->peer, &bus__peer_info__descriptor, bytes, 256 << 20, &call);
    free(bytes);
    BOTH_UNTIL(saw(client, "bad_message") || saw(client, "down"));
    ck_assert_str_eq(buffer_text(&client->story),
                     "unavailable(store is not available) "
                     "bad_message(store does not take tickstone.bus.v1.PeerInfo) ");
    ck_assert_double_eq(
        metric_value(metrics_counter(client->metrics, "tickstone_bus_dropped_total", "reason=\"full\"", "")),
        1);
    finish();
}
END_TEST

START_TEST(unknown_and_malformed_messages_are_answered_with_an_error)
{
    start_pair("ipc:store", 60000);
    bus_call call = {.done = on_answer, .context = client, .timeout_ms = 60000};
    bus_request_bytes(client->bus, client->peer, &bus__peer_info__descriptor, NULL, 0, &call);
    bus_request_bytes(client->bus, client->peer, &sample__descriptor, "\xff", 1, &call);
    BOTH_UNTIL(saw(client, "not a valid protobuf Sample"));
    ck_assert(saw(client, "bad_message(store does not take tickstone.bus.v1.PeerInfo)"));
    finish();
}
END_TEST

START_TEST(readiness_travels_and_a_disconnect_is_seen)
{
    start_pair("ipc:store", 60000);
    bus_set_waiting_for(server->bus, "postgres");
    BOTH_UNTIL(strcmp(bus_peer_info(client->bus, client->peer)->waiting_for, "postgres") == 0);
    ck_assert(!bus_is_ready(client->bus, client->peer));
    bus_set_waiting_for(server->bus, NULL);
    BOTH_UNTIL(bus_is_ready(client->bus, client->peer));
    bus_disconnect(client->bus, client->peer);
    BOTH_UNTIL(saw(server, "down(tick)"));
    ck_assert_uint_eq(bus_next_peer(server->bus, BUS_NO_PEER), BUS_NO_PEER);
    ck_assert_uint_eq(client->story.size, 0);
    finish();
}
END_TEST

START_TEST(a_peer_with_only_the_public_key_is_kept_out)
{
    start_server("tcp://127.0.0.1:0", 60000);
    client = node_new("stranger", 60000, 16);
    client->secrets.bus_secret_key[9] ^= 1;
    char address[64];
    snprintf(address, sizeof(address), "tcp://localhost%s", strrchr(bus_self(server->bus)->address, ':'));
    bus_connect(client->bus, address, NULL);
    /* Each attempt sends one opening heartbeat. */
    metric *sent = metrics_counter(client->metrics, "tickstone_bus_messages_total", "direction=\"out\"", "");
    BOTH_UNTIL(metric_value(sent) >= 2);
    ck_assert_uint_eq(server->story.size + client->story.size, 0);
    client->secrets = server->secrets;
    BOTH_UNTIL(saw(client, "up(store)"));
    finish();
}
END_TEST

static char named_port[8];

static void serve_at(const char *role, const char *ip)
{
    char address[64];
    snprintf(address, sizeof(address), "tcp://%s%s", ip, named_port);
    server = node_new(role, 60000, 16);
    problem why;
    ck_assert_msg(bus_listen(server->bus, address, NULL, &why), "%s", why.text);
}

/* Leaves a link that has been up at 127.0.0.1, is down, and waits for a look-up. */
static void lose_named_server(void)
{
    start_server("tcp://127.0.0.1:0", 60000);
    snprintf(named_port, sizeof(named_port), "%s", strrchr(bus_self(server->bus)->address, ':'));
    client = node_new("tick", 60000, 16);
    char address[64];
    snprintf(address, sizeof(address), "tcp://away%s", named_port);
    bus_connect(client->bus, address, NULL);
    answer_lookup("127.0.0.1");
    BOTH_UNTIL(saw(client, "up(store)"));
    node_free(server);
    RUN_UNTIL(&client->loop, saw(client, "down(store)"));
    buffer_clear(&client->story);
}

START_TEST(a_link_returns_to_its_last_address_while_a_lookup_waits)
{
    lose_named_server();
    serve_at("store", "127.0.0.1");
    BOTH_UNTIL(saw(client, "up(store)"));
    answer_lookup("127.0.0.2");
    ask(client, "still there", 60000);
    BOTH_UNTIL(saw(client, "still there"));
    ck_assert_str_eq(buffer_text(&client->story), "up(store) answer(still there) ");
    finish();
}
END_TEST

START_TEST(a_link_returns_to_its_last_address_while_lookups_fail)
{
    lose_named_server();
    serve_at("store", "127.0.0.1");
    BOTH_UNTIL(fail_lookup() && saw(client, "up(store)"));
    finish();
}
END_TEST

START_TEST(a_new_address_replaces_the_guess)
{
    lose_named_server();
    serve_at("store", "127.0.0.2");
    answer_lookup(NULL);
    BOTH_UNTIL(held_lookup.request);
    answer_lookup("127.0.0.2");
    BOTH_UNTIL(saw(client, "up(store)"));
    finish();
}
END_TEST

START_TEST(another_service_at_the_last_address_is_not_taken_for_the_lost_one)
{
    lose_named_server();
    serve_at("world", "127.0.0.1");
    BOTH_UNTIL(saw(server, "down(tick)"));
    node_free(server);
    serve_at("store", "127.0.0.2");
    answer_lookup("127.0.0.2");
    BOTH_UNTIL(saw(client, "up("));
    ck_assert_str_eq(buffer_text(&client->story), "up(store) ");
    finish();
}
END_TEST

START_TEST(a_socket_cannot_be_taken_and_addresses_are_checked)
{
    start_server("ipc:store", 60000);
    client = node_new("second", 60000, 16);
    problem why;
    ck_assert(!bus_listen(client->bus, "ipc:store", NULL, &why));
    ASSERT_CONTAINS(why.text, "already running as store");
    const char *wrong[] = {
        "", "ipc:", "ipc:../x", "tcp://host", "tcp://:1", "tcp://host:65536", "udp://host:1"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ck_assert_uint_eq(bus_connect(client->bus, wrong[i], &why), BUS_NO_PEER);
    for (int length = 64; length <= 65; length++) {
        char address[80];
        snprintf(address, sizeof(address), "ipc:%0*d", length, 0);
        ck_assert_int_eq(bus_connect(client->bus, address, &why) == BUS_NO_PEER, length == 65);
    }
    finish();
}
END_TEST

START_TEST(a_limit_on_turns_spreads_a_flood_over_many)
{
    start_pair("ipc:store", 60000);
    bus_limit_turns(server->bus, 2);
    for (int i = 0; i < 12; i++)
        ask(client, "slow", 60000);
    /* A socket is drained at most twice in a turn: for what was left over, and for what is new. */
    for (int before = 0; server->received < 12; before = server->received) {
        uv_run(&server->loop, UV_RUN_ONCE);
        ck_assert_int_le(server->received, before + 2);
    }
    finish();
}
END_TEST

/* With no limit, about one exit in a hundred waited for ever on a connection that had just broken. */
START_TEST(a_socket_lingers_for_a_limited_time_from_the_start)
{
    start_server("tcp://127.0.0.1:0", 60000);
    ck_assert_uint_gt(server->bus->sockets.count, 0);
    vector_each (s, &server->bus->sockets) {
        int linger_ms = -1;
        zmq_getsockopt((*s)->zmq, ZMQ_LINGER, &linger_ms, &(size_t){sizeof(linger_ms)});
        ck_assert_int_eq(linger_ms, BUS_LINGER_MS);
    }
    node_free(server);
    folder_remove(folder);
    *folder = '\0';
}
END_TEST

SUITE("bus", a_socket_lingers_for_a_limited_time_from_the_start, a_limit_on_turns_spreads_a_flood_over_many,
      bodies_that_are_handed_over_arrive_whole, a_message_may_have_256_mib,
      either_side_asks_and_answers_over_ipc, either_side_asks_and_answers_over_tcp,
      a_late_answer_is_dropped_after_the_timeout, a_restart_fails_open_requests_and_the_link_comes_back,
      a_frozen_peer_goes_down_on_both_sides_and_old_answers_are_dropped,
      a_full_queue_is_reported_and_all_else_arrives_in_order,
      unknown_and_malformed_messages_are_answered_with_an_error, readiness_travels_and_a_disconnect_is_seen,
      a_peer_with_only_the_public_key_is_kept_out, a_link_returns_to_its_last_address_while_a_lookup_waits,
      a_link_returns_to_its_last_address_while_lookups_fail, a_new_address_replaces_the_guess,
      another_service_at_the_last_address_is_not_taken_for_the_lost_one,
      a_socket_cannot_be_taken_and_addresses_are_checked)
