#include "clients/cli/url.h"

#include "base/host.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

bool url_is_secure(const char *url)
{
    return strncmp(url, "https://", strlen("https://")) == 0;
}

const char *url_as_base(const char *url, region *memory)
{
    size_t length = strlen(url);
    while (length > 0 && url[length - 1] == '/')
        length--;
    return region_copy(memory, url, length);
}

void url_append_path(buffer *url, const char *path)
{
    for (; *path; path++) {
        char *escaped = *path == '/' ? NULL : curl_easy_escape(NULL, path, 1);
        buffer_append_text(url, escaped ? escaped : "/");
        curl_free(escaped);
    }
}

void url_append_query(buffer *url, const char *name, const char *value)
{
    if (!value)
        return;
    buffer_printf(url, "%c%s=", strchr(buffer_text(url), '?') ? '&' : '?', name);
    for (const unsigned char *c = (const unsigned char *)value; *c; c++)
        buffer_printf(url, isalnum(*c) || strchr("-._~/", *c) ? "%c" : "%%%02X", *c);
}

static bool is_loopback(const char *url)
{
    CURLU *parts = curl_url();
    char *host = NULL;
    curl_url_set(parts, CURLUPART_URL, url, 0);
    bool is_own = curl_url_get(parts, CURLUPART_HOST, &host, 0) == CURLUE_OK && host_is_loopback(host);
    curl_free(host);
    curl_url_cleanup(parts);
    return is_own;
}

void url_aim(CURL *call, const char *url)
{
    curl_easy_setopt(call, CURLOPT_URL, url);
    curl_easy_setopt(call, CURLOPT_USERAGENT, "tickstone/" TICKSTONE_VERSION);
    curl_easy_setopt(call, CURLOPT_NOSIGNAL, 1L);
    /* A proxy would see the operator's token on plain HTTP. */
    if (!url_is_secure(url) || is_loopback(url))
        curl_easy_setopt(call, CURLOPT_PROXY, "");
    /* OpenSSL and Python read this by themselves, but libcurl does not. */
    const char *authorities = getenv("SSL_CERT_FILE");
    if (authorities && *authorities)
        curl_easy_setopt(call, CURLOPT_CAINFO, authorities);
}
