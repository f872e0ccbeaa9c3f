/* The floor for a gateway: the CPU time of one bare send() on loopback. Like a gateway, it writes to every
 * socket in turn, with a pause between rounds, while another thread waits to read them.
 *
 *     bench-send [SOCKETS [BYTES [ROUNDS]]] */
#include "base/text.h"
#include "tests/bench/cpu_clock.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    BYTES_MAX = 65536,
    PAUSE_US = 250000
};

static int checked(long result, const char *what)
{
    if (result < 0) {
        perror(what);
        exit(1);
    }
    return (int)result;
}

static void *read_for_ever(void *context)
{
    char bytes[BYTES_MAX];
    struct epoll_event ready[256];
    for (;;)
        for (int i = epoll_wait(*(int *)context, ready, COUNT_OF(ready), -1); i-- > 0;)
            checked(read(ready[i].data.fd, bytes, sizeof(bytes)), "read");
    return NULL;
}

static int *connect_sockets(int count, int poller)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int listener = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
    checked(bind(listener, (struct sockaddr *)&address, sizeof(address)), "bind");
    checked(getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof(address)}), "getsockname");
    checked(listen(listener, 1), "listen");
    int *senders = memory_new((size_t)count, sizeof(int));
    for (int i = 0; i < count; i++) {
        int reader = checked(socket(AF_INET, SOCK_STREAM, 0), "socket");
        checked(connect(reader, (struct sockaddr *)&address, sizeof(address)), "connect");
        senders[i] = checked(accept(listener, NULL, NULL), "accept");
        setsockopt(senders[i], IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
        epoll_ctl(poller, EPOLL_CTL_ADD, reader, &(struct epoll_event){.events = EPOLLIN, .data.fd = reader});
    }
    close(listener);
    return senders;
}

int main(int argc, char **argv)
{
    int64_t values[] = {2500, 1000, 12};
    for (int i = 1; i < argc; i++) {
        if (i > (int)COUNT_OF(values) || !text_to_integer(argv[i], 1, BYTES_MAX, &values[i - 1])) {
            fprintf(stderr, "usage: %s [SOCKETS [BYTES [ROUNDS]]]\n", argv[0]);
            return 2;
        }
    }
    int count = (int)values[0], size = (int)values[1], rounds = (int)values[2];
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    static int poller;
    poller = checked(epoll_create1(0), "epoll_create1");
    int *senders = connect_sockets(count, poller);
    pthread_t reader;
    pthread_create(&reader, NULL, read_for_ever, &poller);

    static const char PAYLOAD[BYTES_MAX];
    double spent_us = 0;
    for (int round = 0; round < rounds; round++) {
        usleep(PAUSE_US);
        double before_us = cpu_us();
        for (int i = 0; i < count; i++)
            checked(send(senders[i], PAYLOAD, (size_t)size, MSG_NOSIGNAL), "send");
        spent_us += cpu_us() - before_us;
    }
    printf("%.2f us of CPU for a send of %d bytes, over %d sockets\n", spent_us / rounds / count, size,
           count);
    free(senders);
    return 0;
}
