// The commands. Each takes its own words, its name first, and returns the exit code.
#pragma once

__attribute__((weak)) int command_run(char **argv);
__attribute__((weak)) int command_plan(char **argv);
__attribute__((weak)) int command_show(char **argv);
__attribute__((weak)) int command_diff(char **argv);
__attribute__((weak)) int command_report(char **argv);
__attribute__((weak)) int command_reap(char **argv);
__attribute__((weak)) int command_init(char **argv);
__attribute__((weak)) int command_doctor(char **argv);
__attribute__((weak)) int command_mcp(char **argv);

// Not for users: the process that deletes a rented server when its run cannot.
__attribute__((weak)) int command_watchdog(char **argv);
