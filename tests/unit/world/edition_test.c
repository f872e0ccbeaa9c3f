#include "services/world/edition.h"

#include "service/message.h"
#include "tests/unit/support/suite.h"

static struct {
    sources disk;
    region memory;
    content_report report;
    const char *reason;
    asset_index known;
} scene;

static bool has_item(const edition *e, const char *name)
{
    return content_has_item(e->content, symbols_find(e->content->symbols, name));
}

static edition *publish(const edition *current, const char *items)
{
    Pb__ContentFile file = PB__CONTENT_FILE__INIT;
    file.path = "items.yaml";
    file.text = items;
    Pb__PublishRequest request = PB__PUBLISH_REQUEST__INIT;
    request.files = (Pb__ContentFile *[]){&file};
    request.n_files = 1;
    request.over_current = current != NULL;
    return edition_from_request(&scene.disk, current, &request, &scene.known, &scene.report);
}

/* What store would hold after the items had been published. */
static Bus__ContentRecord *record_of(const char *items)
{
    sources_read(&scene.disk, NULL, 0, false, &scene.report);
    edition *e = publish(NULL, items);
    buffer packed = {0};
    edition_pack(e, &scene.disk, &packed);
    Bus__ContentRecord *record =
        message_unpack(&bus__content_record__descriptor, packed.data, packed.size, &scene.memory, NULL);
    buffer_free(&packed);
    edition_free(e);
    return record;
}

static void ship_a_new_release(const char *items)
{
    content_files_add(&scene.disk.shipped, (content_file){1, "", "items.yaml", (const uint8_t *)items,
                                                          strlen(items), NULL, false});
    scene.disk.shipped_hash[0] = 'x';
}

static edition *start_with(const Bus__ContentRecord *record)
{
    return edition_at_start(&scene.disk, record, &scene.known, &scene.reason, &scene.report);
}

START_TEST(a_publish_starts_from_the_shipped_content_unless_told_otherwise)
{
    edition *first = start_with(record_of("[{id: gem, name: Gem}]"));
    edition *alone = publish(NULL, "[{id: pearl, name: Pearl}]");
    edition *on_top = publish(first, "[{id: pearl, extends: gem}]");
    ck_assert(has_item(first, "gem"));
    ck_assert(has_item(alone, "pearl") && !has_item(alone, "gem"));
    ck_assert(has_item(on_top, "pearl") && has_item(on_top, "gem"));
    edition_free(first);
    edition_free(alone);
    edition_free(on_top);
}
END_TEST

START_TEST(published_files_are_laid_over_a_new_release)
{
    Bus__ContentRecord *record = record_of("[{id: gem, name: Gem}]");
    ship_a_new_release("[{id: novelty, name: Novelty}]");
    edition *e = start_with(record);
    ck_assert(has_item(e, "gem") && has_item(e, "novelty"));
    edition_free(e);

    e = edition_from_record(&scene.disk, record, &scene.known, &scene.report);
    ck_assert(has_item(e, "gem") && !has_item(e, "novelty"));
    edition_free(e);
}
END_TEST

START_TEST(files_that_do_not_fit_a_new_release_keep_the_stored_content)
{
    Bus__ContentRecord *record = record_of("[{id: gem, extends: ashes}]");
    ship_a_new_release("[{id: ashes, remove: true}]");
    edition *e = start_with(record);
    ck_assert(has_item(e, "gem") && has_item(e, "ashes"));
    ck_assert_uint_gt(scene.report.faults, 0);
    edition_free(e);
}
END_TEST

START_TEST(a_bundle_that_no_longer_loads_is_made_again_from_its_files)
{
    Bus__ContentRecord *record = record_of("[{id: gem, name: Gem}]");
    record->bundle.len = 20;
    edition *e = start_with(record);
    ck_assert(has_item(e, "gem"));
    edition_free(e);
}
END_TEST

START_TEST(changed_folders_win_over_what_was_published)
{
    Bus__ContentRecord *record = record_of("[{id: gem, name: Gem}]");
    record->folders_hash = "other";
    edition *e = start_with(record);
    ck_assert(!has_item(e, "gem"));
    ck_assert_str_eq(scene.reason, "The content folders changed");
    edition_free(e);
}
END_TEST

START_TEST(assets_that_an_older_release_passed_over_join_what_was_published)
{
    Bus__ContentRecord *record = record_of("[{id: gem, name: Gem}]");
    record->folder_assets_hash = "";
    asset_data *data = asset_data_copy("model", 5);
    assets_put(&scene.disk.assets, "a.glb", data);
    asset_data_release(data);
    edition *e = start_with(record);
    ck_assert(has_item(e, "gem") && assets_find(&e->assets, "a.glb"));
    edition_free(e);
}
END_TEST

SUITE("edition", assets_that_an_older_release_passed_over_join_what_was_published,
      a_publish_starts_from_the_shipped_content_unless_told_otherwise,
      published_files_are_laid_over_a_new_release,
      files_that_do_not_fit_a_new_release_keep_the_stored_content,
      a_bundle_that_no_longer_loads_is_made_again_from_its_files, changed_folders_win_over_what_was_published)
