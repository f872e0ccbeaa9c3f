/* The message for a file that its parser refuses. */
#pragma once

#include "base/problem.h"

typedef struct {
    const char *language; /* "JSON" or "YAML" */
    size_t line, column;  /* from 1 */
    const char *cause;    /* in the parser's words */
} syntax_fault;

/* Adds advice, if the line shows one of the usual mistakes. Returns false. */
bool document_explain_syntax(const char *text, size_t size, syntax_fault fault, problem *why);
