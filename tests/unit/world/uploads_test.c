#include "services/world/uploads.h"

#include "tests/unit/support/suite.h"

static uploads all;

/* Sends a file whose first bytes are `number`. It is whole if those are all of its `size`. */
static void send_start(uint32_t number, uint32_t size, uint64_t now_ms)
{
    char hash[HASH_TEXT_BYTES];
    hash_to_text(&number, sizeof number, hash);
    Pb__AssetPiece piece = PB__ASSET_PIECE__INIT;
    piece.hash = hash;
    piece.size = size;
    piece.data = (ProtobufCBinaryData){sizeof number, (uint8_t *)&number};
    uint32_t received;
    problem why;
    ck_assert_ptr_null(uploads_take(&all, &piece, now_ms, &received, &why));
}

static bool has(uint32_t number)
{
    char hash[HASH_TEXT_BYTES];
    hash_to_text(&number, sizeof number, hash);
    return uploads_use(&all, hash, 0) != NULL;
}

START_TEST(the_least_recently_used_goes_when_there_are_too_many)
{
    for (uint32_t i = 0; i < ASSETS_MAX_FILES; i++)
        send_start(i, sizeof i, 0);
    ck_assert(has(0));
    send_start(ASSETS_MAX_FILES, sizeof(uint32_t), 0);
    ck_assert(has(0) && !has(1) && has(2) && has(ASSETS_MAX_FILES));
    uploads_free(&all);
}
END_TEST

START_TEST(a_file_counts_in_full_from_its_first_piece)
{
    send_start(0, sizeof(uint32_t), 0);
    for (uint32_t i = 1; i < ASSETS_MAX_BYTES / ASSET_MAX_BYTES; i++)
        send_start(i, ASSET_MAX_BYTES, 0);
    send_start(100, ASSET_MAX_BYTES - sizeof(uint32_t), 0);
    ck_assert_uint_eq(all.bytes, ASSETS_MAX_BYTES);
    send_start(101, sizeof(uint32_t), 0);
    ck_assert(!has(0) && has(101));
    ck_assert_uint_eq(all.bytes, ASSETS_MAX_BYTES);
    uploads_free(&all);
}
END_TEST

START_TEST(a_wrong_size_does_not_block_the_right_one)
{
    send_start(7, 100, 0);
    ck_assert(!has(7));
    send_start(7, sizeof(uint32_t), 0);
    ck_assert(has(7));
    uploads_free(&all);
}
END_TEST

START_TEST(uploads_stay_for_as_long_as_more_come)
{
    send_start(1, sizeof(uint32_t), 0);
    send_start(2, sizeof(uint32_t), 1000);
    uploads_expire(&all, 1000 + UPLOADS_KEPT_MS - 1);
    ck_assert_uint_eq(all.list.count, 2);
    uploads_expire(&all, 1000 + UPLOADS_KEPT_MS);
    ck_assert(!has(1) && !has(2));
}
END_TEST

SUITE("uploads", the_least_recently_used_goes_when_there_are_too_many,
      a_file_counts_in_full_from_its_first_piece, a_wrong_size_does_not_block_the_right_one,
      uploads_stay_for_as_long_as_more_come)
