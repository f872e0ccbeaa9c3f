/* The cells of a layer in each of Tiled's encodings. The layer's size says how many there are, and nothing is
 * ever unpacked beyond that. */
#include "content/tiled/private.h"

#include <endian.h>
#include <math.h>
#include <sodium.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

static const char SPACE[] = " \t\r\n";

static bool check_count(size_t found, size_t count, problem *why)
{
    if (found > count)
        return problem_set(why, "its data holds more than the %zu cells of its size", count);
    return found == count ||
           problem_set(why, "its data holds %zu cells, but its size needs %zu", found, count);
}

static bool refuse_cell(size_t place, problem *why)
{
    return problem_set(why, "cell %zu of its data is not a whole number from 0 to %u", place + 1, UINT32_MAX);
}

static bool decode_list(const json_t *list, uint32_t *cells, size_t count, problem *why)
{
    if (!check_count(json_array_size(list), count, why))
        return false;
    for (size_t i = 0; i < count; i++) {
        const json_t *cell = json_array_get(list, i);
        double number = json_is_number(cell) ? json_number_value(cell) : -1;
        if (number < 0 || number > UINT32_MAX || number != floor(number))
            return refuse_cell(i, why);
        cells[i] = (uint32_t)number;
    }
    return true;
}

static bool decode_csv(const char *text, uint32_t *cells, size_t count, problem *why)
{
    size_t found = 0;
    for (text += strspn(text, SPACE); *text && found < count; text += strspn(text, SPACE)) {
        char *end;
        unsigned long long number = strtoull(text, &end, 10);
        end += strspn(end, SPACE);
        if (*text < '0' || *text > '9' || number > UINT32_MAX || (*end && *end != ','))
            return refuse_cell(found, why);
        cells[found++] = (uint32_t)number;
        text = end + (*end == ',');
    }
    return check_count(found + (*text != '\0'), count, why);
}

/* These give the number of bytes that the data holds, or more than `room` if it does not fit; -1 if it is
 * damaged. */

static int64_t unpack_plain(const uint8_t *packed, size_t size, void *out, size_t room)
{
    memcpy(out, packed, LESSER(size, room));
    return (int64_t)size;
}

static int64_t unpack_deflate(const uint8_t *packed, size_t size, void *out, size_t room)
{
    enum {
        ZLIB_OR_GZIP = MAX_WBITS + 32
    };
    z_stream stream = {
        .next_in = (Bytef *)packed, .avail_in = (uInt)size, .next_out = out, .avail_out = (uInt)room};
    if (inflateInit2(&stream, ZLIB_OR_GZIP) != Z_OK)
        abort();
    int status = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (status == Z_STREAM_END)
        return stream.avail_in ? -1 : (int64_t)stream.total_out;
    return status == Z_BUF_ERROR && !stream.avail_out && stream.avail_in ? (int64_t)room + 1 : -1;
}

static int64_t unpack_zstd(const uint8_t *packed, size_t size, void *out, size_t room)
{
    size_t result = ZSTD_decompress(out, room, packed, size);
    if (!ZSTD_isError(result))
        return (int64_t)result;
    return ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall ? (int64_t)room + 1 : -1;
}

static const struct {
    const char *name;
    int64_t (*unpack)(const uint8_t *packed, size_t size, void *out, size_t room);
} COMPRESSIONS[] = {
    {"", unpack_plain}, {"zlib", unpack_deflate}, {"gzip", unpack_deflate}, {"zstd", unpack_zstd}};

static bool decode_base64(const char *text, const char *compression, uint32_t *cells, size_t count,
                          problem *why)
{
    size_t way = 0;
    while (way < COUNT_OF(COMPRESSIONS) && strcmp(COMPRESSIONS[way].name, compression) != 0)
        way++;
    if (way == COUNT_OF(COMPRESSIONS))
        return problem_set(why, "its compression is \"%.20s\"; expected zlib, gzip, zstd or none",
                           compression);
    size_t length = strlen(text), size = 0, room = count * sizeof *cells;
    uint8_t *packed = memory_new(length + 1, 1);
    bool is_base64 = sodium_base642bin(packed, length + 1, text, length, SPACE, &size, NULL,
                                       sodium_base64_VARIANT_ORIGINAL) == 0;
    int64_t unpacked = is_base64 ? COMPRESSIONS[way].unpack(packed, size, cells, room) : -1;
    free(packed);
    if (unpacked < 0)
        return problem_set(why, "its %s data is damaged", is_base64 ? compression : "base64");
    if (!check_count((size_t)unpacked > room ? count + 1 : (size_t)unpacked / sizeof *cells, count, why))
        return false;
    for (size_t i = 0; i < count; i++)
        cells[i] = le32toh(cells[i]);
    return true;
}

bool tiled_decode_cells(const json_t *layer, const json_t *data, uint32_t *cells, size_t count, problem *why)
{
    const char *encoding = tiled_text(layer, "encoding");
    if (json_is_array(data))
        return decode_list(data, cells, count, why);
    if (!json_is_string(data))
        return problem_set(why, "it has no data");
    if (strcmp(encoding, "base64") == 0)
        return decode_base64(json_string_value(data), tiled_text(layer, "compression"), cells, count, why);
    if (*encoding && strcmp(encoding, "csv") != 0)
        return problem_set(why, "its encoding is \"%.20s\"; expected csv or base64", encoding);
    return decode_csv(json_string_value(data), cells, count, why);
}
