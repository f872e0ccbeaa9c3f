/* ZeroMQ sockets on a libuv loop, and the parsing of bus addresses. */
#include "service/bus_private.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zmq.h>

/* One busy socket must leave time for timers and the other sockets. */
enum {
    MESSAGES_PER_TURN = 512,
    SOCKET_NAME_MAX = 64
};

bool bus_address_read(const char *text, bus_address *out, problem *why)
{
    static const char NAME_CHARACTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
    *out = (bus_address){0};
    if (strncmp(text, "ipc:", 4) == 0) {
        size_t length = strspn(text + 4, NAME_CHARACTERS);
        if (length > 0 && length <= SOCKET_NAME_MAX && !text[4 + length]) {
            memcpy(out->host, text + 4, length);
            return true;
        }
    } else if (strncmp(text, "tcp://", 6) == 0) {
        const char *host = text + 6, *colon = strrchr(host, ':');
        size_t length = colon ? (size_t)(colon - host) : 0;
        if (length > 2 && host[0] == '[' && host[length - 1] == ']') {
            host++;
            length -= 2;
        }
        int64_t port;
        if (length > 0 && length < sizeof(out->host) && text_to_integer(colon + 1, 0, UINT16_MAX, &port)) {
            *out = (bus_address){.is_tcp = true, .port = (uint16_t)port};
            memcpy(out->host, host, length);
            return true;
        }
    }
    return problem_set(why, "\"%s\" is not a bus address, such as ipc:store or tcp://store:7391", text);
}

/* A socket's path holds about 100 bytes. Going through a descriptor lets the folder lie at any depth. */
bool bus_ipc_endpoint(bus *b, const char *name, char out[BUS_ADDRESS_BYTES], problem *why)
{
    const char *folder = b->options.socket_folder;
    if (b->folder_fd < 0) {
        if (!file_make_folders(folder, 0700, why))
            return false;
        b->folder_fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    if (b->folder_fd < 0)
        return problem_set(why, "cannot open the bus folder %s: %s", folder, strerror(errno));
    snprintf(out, BUS_ADDRESS_BYTES, "ipc:///proc/self/fd/%d/%s.socket", b->folder_fd, name);
    return true;
}

static void on_signalled(uv_poll_t *poll, int status UNUSED, int events UNUSED)
{
    bus_socket_drain(poll->data);
}

bus_socket *bus_socket_open(bus *b, int type, bus_receiver *receive, void *owner)
{
    void *zmq = zmq_socket(b->zmq, type);
    if (!zmq)
        return NULL;
    bus_socket *s = memory_new(1, sizeof(*s));
    *s = (bus_socket){.bus = b, .zmq = zmq, .may_have_input = true, .receive = receive, .owner = owner};
    int64_t largest = BUS_MESSAGE_MAX_BYTES;
    zmq_setsockopt(zmq, ZMQ_MAXMSGSIZE, &largest, sizeof(largest));
    /* ZeroMQ copies this when the socket binds or connects, and ends a broken connection by the copy. With
     * the default, one that had a message left would wait for ever, and so would zmq_ctx_term(). */
    bus_socket_set(s, ZMQ_LINGER, BUS_LINGER_MS);
    bus_socket_set(s, ZMQ_SNDHWM, (int)b->options.queue_limit);
    bus_socket_set(s, ZMQ_RCVHWM, (int)b->options.queue_limit);

    int fd = -1;
    zmq_getsockopt(zmq, ZMQ_FD, &fd, &(size_t){sizeof(fd)});
    uv_poll_init(b->options.loop, &s->poll, fd);
    s->poll.data = s;
    uv_poll_start(&s->poll, UV_READABLE, on_signalled);
    *vector_push(&b->sockets) = s;
    bus_work_soon(b);
    return s;
}

void bus_socket_set(bus_socket *s, int option, int value)
{
    zmq_setsockopt(s->zmq, option, &value, sizeof(value));
}

static void on_buffer_sent(UNUSED void *bytes, void *context)
{
    atomic_store(&((bus_lent_buffer *)context)->in_flight, false);
}

static bus_lent_buffer *find_spare_buffer(bus *b)
{
    for (size_t i = 0; i < BUS_LENT_BUFFERS; i++)
        if (!atomic_load(&b->lent_buffers[i].in_flight))
            return &b->lent_buffers[i];
    return NULL;
}

void bus_free_idle_buffers(bus *b)
{
    for (bus_lent_buffer *lent = b->lent_buffers; lent < b->lent_buffers + BUS_LENT_BUFFERS; lent++)
        if (!atomic_load(&lent->in_flight) && ++lent->idle_beats >= BUS_LENT_IDLE_BEATS)
            buffer_free(&lent->bytes);
}

static bool make_part(bus *b, const bus_frame *frame, zmq_msg_t *part)
{
    bus_lent_buffer *lent = frame->owner && frame->size >= BUS_HAND_OVER_BYTES ? find_spare_buffer(b) : NULL;
    if ((lent ? zmq_msg_init_data(part, frame->owner->data, frame->size, on_buffer_sent, lent)
              : zmq_msg_init_size(part, frame->size)) < 0)
        return false;
    if (lent) {
        atomic_store(&lent->in_flight, true);
        lent->idle_beats = 0;
        buffer_exchange(&lent->bytes, frame->owner);
        buffer_clear(frame->owner);
    } else if (frame->size) {
        memcpy(zmq_msg_data(part), frame->bytes, frame->size);
    }
    return true;
}

static int send_part(bus_socket *s, const bus_frame *frame, int flags)
{
    zmq_msg_t part;
    if (!make_part(s->bus, frame, &part))
        return errno;
    while (zmq_msg_send(&part, s->zmq, flags) < 0) {
        int error = errno;
        if (error != EINTR) {
            zmq_msg_close(&part);
            return error;
        }
    }
    return 0;
}

int bus_socket_send(bus_socket *s, const bus_frame *frames, size_t count)
{
    /* ZMQ_FD signals only a change, and a send can swallow the signal of a message that has come in. */
    s->may_have_input = true;
    bus_work_soon(s->bus);
    int error = 0;
    for (size_t i = 0; i < count && !error; i++)
        error = send_part(s, &frames[i], ZMQ_DONTWAIT | (i + 1 < count ? ZMQ_SNDMORE : 0));
    return error;
}

static bool receive_part(bus_socket *s, zmq_msg_t *part)
{
    while (zmq_msg_recv(part, s->zmq, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

static bool receive_one(bus_socket *s)
{
    zmq_msg_t parts[BUS_FRAMES_MAX];
    bus_frame frames[BUS_FRAMES_MAX];
    size_t count = 0;
    bool is_whole = false;
    while (!is_whole) {
        /* Surplus frames overwrite the last. No receiver takes a message of that many. */
        if (count < BUS_FRAMES_MAX)
            zmq_msg_init(&parts[count++]);
        zmq_msg_t *part = &parts[count - 1];
        if (!receive_part(s, part))
            break;
        frames[count - 1] = (bus_frame){zmq_msg_data(part), zmq_msg_size(part), NULL};
        is_whole = !zmq_msg_more(part);
    }
    if (is_whole && !s->bus->is_stopped)
        s->receive(s->bus, s->owner, frames, count);
    for (size_t i = 0; i < count; i++)
        zmq_msg_close(&parts[i]);
    return is_whole;
}

void bus_limit_turns(bus *b, uint32_t turn_ms)
{
    b->turn_ms = turn_ms;
}

void bus_socket_drain(bus_socket *s)
{
    uint64_t turn_ms = s->bus->turn_ms, began_ns = turn_ms ? clock_monotonic_ns() : 0;
    for (unsigned i = 0; i < MESSAGES_PER_TURN; i++) {
        if (!s->zmq || !receive_one(s)) {
            s->may_have_input = false;
            return;
        }
        if (turn_ms && clock_monotonic_ns() - began_ns > turn_ms * 1000000)
            break;
    }
    s->may_have_input = true;
    bus_work_soon(s->bus);
}

static void on_closed(uv_handle_t *handle)
{
    bus_socket *s = handle->data;
    uint32_t index = 0;
    while (s->bus->sockets.items[index] != s)
        index++;
    vector_remove(&s->bus->sockets, index);
    free(s);
}

void bus_socket_close(bus_socket *s, int linger_ms)
{
    if (!s || !s->zmq)
        return;
    uv_close((uv_handle_t *)&s->poll, on_closed);
    bus_socket_set(s, ZMQ_LINGER, linger_ms);
    zmq_close(s->zmq);
    s->zmq = NULL;
}
