#include "orchestrator/mcp/server.h"

#include "orchestrator/mcp/tools.h"

enum { MESSAGE_LIMIT = 1 << 20 };
enum { RPC_PARSE_ERROR = -32700, RPC_INVALID_REQUEST = -32600, RPC_NO_METHOD = -32601, RPC_INVALID_PARAMS = -32602 };

// The newest first.
static const char *const PROTOCOLS[] = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", NULL};

static json_t *success(const json_t *id, json_t *result) {
    return json_pack("{s:s, s:O, s:o}", "jsonrpc", "2.0", "id", id, "result", result);
}

static json_t *failure(const json_t *id, int code, const char *message) {
    return json_pack("{s:s, s:O?, s:{s:i, s:o}}", "jsonrpc", "2.0", "id", id, "error", "code", code, "message",
                     json_text(message));
}

static json_t *introduce(const Tools *tools, const json_t *params) {
    const char *wanted = json_get_text(params, "protocolVersion");
    return json_pack("{s:s, s:{s:{}}, s:{s:s, s:s}, s:s}", "protocolVersion",
                     wanted && g_strv_contains(PROTOCOLS, wanted) ? wanted : PROTOCOLS[0], "capabilities", "tools",
                     "serverInfo", "name", "jmhwhy", "version", JMHWHY_VERSION, "instructions",
                     tools_instructions(tools));
}

// NULL for a message that gets no answer.
static json_t *answer(const Tools *tools, const json_t *message) {
    const json_t *id = json_object_get(message, "id"), *params = json_object_get(message, "params");
    const char *method = json_get_text(message, "method");
    if (!method || !json_has_text(message, "jsonrpc", "2.0"))
        return failure(id, RPC_INVALID_REQUEST, "this is not a JSON-RPC 2.0 request");
    if (!id)
        return NULL;
    if (g_str_equal(method, "initialize"))
        return success(id, introduce(tools, params));
    if (g_str_equal(method, "ping"))
        return success(id, json_object());
    if (g_str_equal(method, "tools/list"))
        return success(id, json_pack("{s:o}", "tools", tools_list(tools)));
    if (!g_str_equal(method, "tools/call"))
        return failure(id, RPC_NO_METHOD, "there is no such method; this server offers only tools");
    json_t *result = tools_call(tools, json_get_text(params, "name"), json_object_get(params, "arguments"));
    return result ? success(id, result)
                  : failure(id, RPC_INVALID_PARAMS, "there is no such tool; tools/list names them");
}

static json_t *answer_line(const Tools *tools, const GString *line) {
    if (line->len > MESSAGE_LIMIT)
        return failure(NULL, RPC_INVALID_REQUEST, "the message is longer than a megabyte");
    json_error_t problem;
    g_autoptr(json_t) message = json_loadb(line->str, line->len, JSON_DECODE_ANY, &problem);
    if (!message)
        return failure(NULL, RPC_PARSE_ERROR, problem.text);
    if (json_array_size(message) == 0)
        return answer(tools, message);
    g_autoptr(json_t) replies = json_array(); // to a batch, which protocol 2025-03-26 allows
    for (size_t i = 0; i < json_array_size(message); i++)
        json_array_append_new(replies, answer(tools, json_array_get(message, i)));
    return json_array_size(replies) ? g_steal_pointer(&replies) : NULL;
}

// Keeps only as much of a line as shows that it is too long. False at the end of the input.
static bool read_line(FILE *in, GString *line) {
    g_string_truncate(line, 0);
    for (int c; (c = getc(in)) != EOF;) {
        if (c == '\n')
            return true;
        if (line->len <= MESSAGE_LIMIT && (line->len > 0 || !g_ascii_isspace(c)))
            g_string_append_c(line, (char)c);
    }
    return line->len > 0;
}

void mcp_serve(const char *const *folders, FILE *in, FILE *out) {
    g_autoptr(Tools) tools = tools_new(folders);
    g_autoptr(GString) line = g_string_new(NULL);
    while (read_line(in, line)) {
        g_autoptr(json_t) reply = line->len > 0 ? answer_line(tools, line) : NULL;
        g_autofree char *text = reply ? json_format(reply, false) : NULL;
        if (text && (fprintf(out, "%s\n", text) < 0 || fflush(out) != 0))
            return;
    }
}
