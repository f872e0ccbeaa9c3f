#include "services/store/accounts/hasher.h"

#include "base/text.h"
#include "base/vector.h"

#include <sodium.h>

enum {
    PASSES = 2
};

typedef struct {
    uv_work_t work;
    hasher *owner; /* NULL once that has gone */
    size_t memory_bytes;
    char *password;
    bool checks;
    char hash[crypto_pwhash_STRBYTES];
    hash_outcome outcome;
    hash_function *done;
    void *context;
} hash_job;

struct hasher {
    uv_loop_t *loop;
    size_t memory_bytes;
    VECTOR(hash_job *) jobs; /* the first HASHER_THREADS are running */
};

static void job_free(hash_job *job)
{
    sodium_memzero(job->password, strlen(job->password));
    free(job->password);
    free(job);
}

static void work(uv_work_t *request)
{
    hash_job *job = request->data;
    size_t size = strlen(job->password);
    if (job->checks)
        job->outcome = crypto_pwhash_str_verify(job->hash, job->password, size) == 0 ? HASH_DONE : HASH_WRONG;
    else if (crypto_pwhash_str_alg(job->hash, job->password, size, PASSES, job->memory_bytes,
                                   crypto_pwhash_ALG_ARGON2ID13) != 0)
        job->outcome = HASH_FAILED;
}

static void after_work(uv_work_t *request, UNUSED int status)
{
    hash_job *job = request->data;
    hasher *h = job->owner;
    if (h) {
        uint32_t place = 0;
        while (h->jobs.items[place] != job)
            place++;
        vector_remove(&h->jobs, place);
        if (h->jobs.count >= HASHER_THREADS)
            uv_queue_work(h->loop, &h->jobs.items[HASHER_THREADS - 1]->work, work, after_work);
        job->done(job->context, job->outcome, job->hash);
    }
    job_free(job);
}

hasher *hasher_new(uv_loop_t *loop, size_t memory_bytes)
{
    hasher *h = memory_new(1, sizeof(*h));
    h->loop = loop;
    h->memory_bytes = memory_bytes;
    return h;
}

void hasher_free(hasher *h)
{
    for (uint32_t i = 0; i < h->jobs.count; i++) {
        hash_job *job = h->jobs.items[i];
        job->owner = NULL;
        job->done(job->context, HASH_FAILED, "");
        if (i >= HASHER_THREADS)
            job_free(job);
    }
    vector_free(&h->jobs);
    free(h);
}

bool hasher_is_full(const hasher *h)
{
    return h->jobs.count >= HASHER_QUEUE_MAX;
}

size_t hasher_waiting(const hasher *h)
{
    return h->jobs.count;
}

void hasher_run(hasher *h, const char *password, const char *hash, hash_function *done, void *context)
{
    hash_job *job = memory_new(1, sizeof(*job));
    *job = (hash_job){.work.data = job,
                      .owner = h,
                      .memory_bytes = h->memory_bytes,
                      .password = memory_copy_text(password),
                      .checks = hash != NULL,
                      .done = done,
                      .context = context};
    if (hash)
        text_copy(job->hash, sizeof(job->hash), hash);
    *vector_push(&h->jobs) = job;
    if (h->jobs.count <= HASHER_THREADS)
        uv_queue_work(h->loop, &job->work, work, after_work);
}
