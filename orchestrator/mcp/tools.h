// The tools that agents may call. templates/mcp/tools.json describes them and their parameters.
#pragma once

#include "analysis/json.h"

typedef struct Tools Tools;

// Borrows the folders.
Tools *tools_new(const char *const *folders);
void tools_free(Tools *tools);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tools, tools_free)

const char *tools_instructions(const Tools *tools);
json_t *tools_list(const Tools *tools);

// The protocol's result, which is bounded in size and also carries any failure. NULL if there is no such tool.
json_t *tools_call(const Tools *tools, const char *name, const json_t *arguments);
