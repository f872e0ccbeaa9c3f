/* Sessions over a real bus, against a stand-in for store and tick that can lose things on purpose. */
#include "service/bus_setup.h"
#include "services/gateway/upstream/upstream.h"
#include "tests/unit/support/suite.h"
#include "tickstone/bus/v1/store.pb-c.h"

#include <unistd.h>

static struct {
    char folder[32];
    uv_loop_t loop;
    secrets secrets;
    metrics *metrics;
    bus *bus;
    bus_peer link;
    runtime runtime;
    upstream *upstream;
    world *world;
    session spectator, player;
    buffer heard; /* by the tick, since it was last checked */
    uint32_t messages, delivered;
} rig;

static void on_list(UNUSED void *context, const bus_message *message)
{
    Bus__WorldAddress address = BUS__WORLD_ADDRESS__INIT, *addresses = &address;
    address.world = 1;
    address.address = "ipc:both";
    address.alive = true;
    Bus__WorldList list = BUS__WORLD_LIST__INIT;
    list.worlds = &addresses;
    list.n_worlds = 1;
    bus_reply(rig.bus, message->origin, &list.base);
}

static void on_open(UNUSED void *context, const bus_message *message)
{
    rig.messages = rig.link == message->origin.peer ? rig.messages + 1 : 1;
    rig.link = message->origin.peer;
    buffer_printf(&rig.heard, "open%u ", ((const Bus__OpenSession *)message->body)->session);
}

static void on_end(UNUSED void *context, const bus_message *message)
{
    rig.messages++;
    buffer_printf(&rig.heard, "end%u ", ((const Bus__EndSession *)message->body)->session);
}

static void on_command(UNUSED void *context, const bus_message *message)
{
    const Pb__Command *command = ((const Bus__SessionCommand *)message->body)->command;
    buffer_printf(&rig.heard, "%s%u ", command->action_case ? "watch" : "mark", command->id);
}

static void on_delivery(UNUSED void *context, UNUSED assembler *frame, UNUSED const Bus__Delivery *delivery)
{
    rig.delivered++;
}

static bus *new_bus(void)
{
    return bus_new(&(bus_options){.loop = &rig.loop,
                                  .metrics = rig.metrics,
                                  .secrets = &rig.secrets,
                                  .socket_folder = rig.folder,
                                  .timeout_ms = 60000,
                                  .queue_limit = 100,
                                  .self = BUS__PEER_INFO__INIT});
}

static void start_tick(void)
{
    static const bus_handler HANDLERS[] = {{&bus__list_worlds__descriptor, on_list, false},
                                           {&bus__open_session__descriptor, on_open, false},
                                           {&bus__end_session__descriptor, on_end, false},
                                           {&bus__session_command__descriptor, on_command, false}};
    rig.link = BUS_NO_PEER;
    rig.bus = new_bus();
    bus_handle(rig.bus, HANDLERS, COUNT_OF(HANDLERS), NULL);
    ck_assert(bus_listen(rig.bus, "ipc:both", NULL, NULL));
}

static void expect(const char *story)
{
    while (rig.heard.size < strlen(story))
        uv_run(&rig.loop, UV_RUN_ONCE);
    ck_assert_str_eq(buffer_text(&rig.heard), story);
    buffer_clear(&rig.heard);
}

static void on_world(UNUSED void *context, world *w)
{
    rig.world = w;
    session_open(rig.upstream->sessions, &rig.spectator, w);
}

/* Session 1 is opened before the link is up, and session 2 after. */
static void start(void)
{
    strcpy(rig.folder, "/tmp/tickstone-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(rig.folder));
    uv_loop_init(&rig.loop);
    rig.metrics = metrics_new();
    start_tick();
    runtime *r = &rig.runtime;
    *r = (runtime){.loop = &rig.loop, .metrics = rig.metrics, .bus = new_bus()};
    rig.upstream = upstream_new(r, bus_connect(r->bus, "ipc:both", NULL), BUS_NO_PEER);
    rig.upstream->world_added = on_world;
    expect("open1 ");
    rig.player = (session){.deliver = on_delivery};
    session_open(rig.upstream->sessions, &rig.player, rig.world);
    expect("open2 ");
}

static void stop(void)
{
    runtime *r = &rig.runtime;
    bus_stop(r->bus);
    session_end(rig.upstream->sessions, &rig.player, false);
    session_end(rig.upstream->sessions, &rig.spectator, false);
    upstream_free(rig.upstream);
    bus_close(r->bus);
    bus_close(rig.bus);
    uv_run(&rig.loop, UV_RUN_DEFAULT);
    bus_free(r->bus);
    bus_free(rig.bus);
    uv_loop_close(&rig.loop);
    metrics_free(rig.metrics);
    buffer_free(&rig.heard);
    char socket_path[64];
    snprintf(socket_path, sizeof(socket_path), "%s/both", rig.folder);
    unlink(socket_path);
    rmdir(rig.folder);
}

/* Returns once the gateway has taken the frame. A mark follows, after all that the frame made it send. */
static void send_frame(uint32_t sequence, uint32_t session_count, uint32_t messages, uint32_t to_session)
{
    Bus__Delivery first = BUS__DELIVERY__INIT, second = BUS__DELIVERY__INIT,
                  *deliveries[] = {&first, &second};
    first.session = rig.player.id;
    second.session = to_session;
    Bus__Frame frame = BUS__FRAME__INIT;
    frame.sequence = sequence;
    frame.sessions = session_count;
    frame.session_messages = messages;
    frame.deliveries = deliveries;
    frame.n_deliveries = to_session ? 2 : 1;
    ck_assert(bus_send(rig.bus, rig.link, &frame.base, 0));
    for (uint32_t before = rig.delivered; rig.delivered == before;)
        uv_run(&rig.loop, UV_RUN_ONCE);
    ck_assert(session_command(rig.upstream->sessions, &rig.player, &(Pb__Command)PB__COMMAND__INIT, 0));
}

START_TEST(a_gap_in_the_frames_brings_fresh_snapshots)
{
    start();
    send_frame(7, 2, rig.messages, 0);
    send_frame(8, 2, rig.messages, 0);
    expect("mark0 mark0 ");
    send_frame(10, 2, rig.messages, 0);
    expect("open1 open2 mark0 ");
    send_frame(11, 2, rig.messages, 0);
    expect("mark0 ");
    stop();
}
END_TEST

START_TEST(a_session_that_one_side_lacks_is_mended)
{
    start();
    send_frame(1, 1, rig.messages - 1, 0); /* the tick has only not caught up */
    expect("mark0 ");
    send_frame(2, 1, rig.messages, 0);
    expect("open1 open2 mark0 ");
    send_frame(3, 3, rig.messages, 99);
    expect("end99 mark0 ");
    stop();
}
END_TEST

START_TEST(sessions_and_what_they_watch_outlast_the_link)
{
    start();
    Pb__Command command = PB__COMMAND__INIT;
    command.id = 5;
    command.action_case = PB__COMMAND__ACTION_WATCH;
    command.watch = &(Pb__Watch)PB__WATCH__INIT;
    ck_assert(session_command(rig.upstream->sessions, &rig.player, &command, 0));
    expect("watch5 ");
    bus *old = rig.bus;
    bus_close(old);
    while (!rig.player.world->down_since_ms)
        uv_run(&rig.loop, UV_RUN_ONCE);
    bus_free(old);
    ck_assert(!session_command(rig.upstream->sessions, &rig.player, &command, 0));
    start_tick();
    expect("open1 open2 watch0 ");
    send_frame(1, 2, rig.messages, 0);
    expect("mark0 ");
    stop();
}
END_TEST

SUITE("sessions", a_gap_in_the_frames_brings_fresh_snapshots, a_session_that_one_side_lacks_is_mended,
      sessions_and_what_they_watch_outlast_the_link)
