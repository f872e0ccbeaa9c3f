#include "tests/unit/recorded/fixture.h"

#include "base/file.h"

#include <check.h>
#include <zstd.h>

enum {
    FILE_BYTES_MAX = 16 << 20,
    COMPRESSION_LEVEL = 19
};

void fixture_read(const char *path, buffer *out)
{
    buffer file = {0};
    problem why;
    ck_assert_msg(file_read(path, FILE_BYTES_MAX, &file, &why), "%s", why.text);
    size_t size = ZSTD_getFrameContentSize(file.data, file.size);
    ck_assert(!ZSTD_isError(size));
    ck_assert_uint_eq(ZSTD_decompress(buffer_reserve(out, size), size, file.data, file.size), size);
    out->size += size;
    buffer_free(&file);
}

void fixture_write(const char *path, const buffer *bytes)
{
    buffer file = {0};
    problem why;
    size_t room = ZSTD_compressBound(bytes->size);
    size_t size =
        ZSTD_compress(buffer_reserve(&file, room), room, bytes->data, bytes->size, COMPRESSION_LEVEL);
    ck_assert(!ZSTD_isError(size));
    ck_assert_msg(file_replace(path, file.data, size, 0644, &why), "%s", why.text);
    buffer_free(&file);
}
