#include "tests/unit/content/workshop.h"

#include <stdarg.h>

static struct {
    symbols *table;
    const content *shipped;
    VECTOR(const content *) made;
    buffer faults, notes;
    VECTOR(content_file) also_shipped;
    bool lenient;
} shop;

static symbols *table(void)
{
    if (!shop.table)
        shop.table = symbols_new();
    return shop.table;
}

static const content *keep(const content *c, content_report *report)
{
    buffer_clear(&shop.faults);
    buffer_clear(&shop.notes);
    content_report_write(report, false, &shop.faults);
    content_report_write(report, true, &shop.notes);
    content_report_free(report);
    *vector_push(&shop.made) = c;
    return c;
}

static const content *sound(const content *c)
{
    ck_assert_msg(c, "%.1500s", buffer_text(&shop.faults));
    return c;
}

static const char *refused(const content *c)
{
    ck_assert_msg(!c, "the content was accepted");
    return buffer_text(&shop.faults);
}

const content *shipped(void)
{
    content_report report = {0};
    if (!shop.shipped)
        shop.shipped = sound(keep(content_load_shipped(table(), NULL, 0, &report), &report));
    return shop.shipped;
}

symbol id_of(const char *name)
{
    return symbols_add(table(), name);
}

static const content *try_text(const char *text)
{
    content_report report = {0};
    return keep(content_overlay(shipped(), text, &report), &report);
}

static const content *try_folder(const char *folder)
{
    content_report report = {0};
    return keep(content_load_folders(table(), &folder, 1, shop.lenient, &report), &report);
}

static const content *try_files(const char *path, va_list rest)
{
    content_files base = {0};
    content_files over = {0};
    content_files_read_shipped(&base);
    vector_each (file, &shop.also_shipped)
        content_files_add(&base, *file);
    for (; path; path = va_arg(rest, const char *)) {
        const char *text = va_arg(rest, const char *);
        content_files_add(&over, (content_file){.folder = "mod",
                                                .path = path,
                                                .bytes = (const uint8_t *)text,
                                                .size = strlen(text),
                                                .lenient = shop.lenient});
    }
    content_report report = {0};
    const content *c = keep(content_load(table(), &base, &over, &report), &report);
    content_files_free(&over);
    content_files_free(&base);
    return c;
}

void ship_also(const char *path, const char *text)
{
    *vector_push(&shop.also_shipped) = (content_file){
        .folder = "content", .path = path, .bytes = (const uint8_t *)text, .size = strlen(text)};
}

void read_leniently(void)
{
    shop.lenient = true;
}

const content *overlaid(const char *text)
{
    return sound(try_text(text));
}

const content *with_folder(const char *folder)
{
    return sound(try_folder(folder));
}

const content *with_files(const char *path, ...)
{
    va_list rest;
    va_start(rest, path);
    const content *c = try_files(path, rest);
    va_end(rest);
    return sound(c);
}

const char *faults_of(const char *text)
{
    return refused(try_text(text));
}

const char *faults_of_folder(const char *folder)
{
    return refused(try_folder(folder));
}

const char *faults_of_files(const char *path, ...)
{
    va_list rest;
    va_start(rest, path);
    const content *c = try_files(path, rest);
    va_end(rest);
    return refused(c);
}

const char *last_notes(void)
{
    return buffer_text(&shop.notes);
}

void assert_round_trip(const content *c)
{
    symbols *other = symbols_new();
    symbols_add(other, "shifts_every_number");
    size_t size;
    const char *bundle = content_bundle(c, &size);
    problem why = {""};
    const content *again = content_from_bundle(other, bundle, size, &why);
    ck_assert_msg(again, "%s", why.text);
    ck_assert_mem_eq(again->hash, c->hash, CONTENT_HASH_BYTES);
    content_release(again);
    symbols_free(other);
}

void assert_has_at(const char *text, const char *part, int line)
{
    ck_assert_msg(strstr(text, part), "line %d: no '%s' in: %.1500s", line, part, text);
}
