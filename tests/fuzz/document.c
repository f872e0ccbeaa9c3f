/* Any bytes as JSON and as YAML: each gives a tree or a reason. */
#include "content/document.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (document_format format = DOCUMENT_JSON; format <= DOCUMENT_YAML; format++) {
        problem why = {""};
        json_t *root = document_parse(data, size, format, &why);
        if (!root && !*why.text)
            abort();
        json_decref(root);
    }
    return 0;
}
