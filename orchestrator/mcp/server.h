// The Model Context Protocol over stdio: JSON-RPC 2.0, one message a line.
#pragma once

#include <stdio.h>

// Answers until the input ends or the output closes. `folders` are runs, or folders of runs.
void mcp_serve(const char *const *folders, FILE *in, FILE *out);
