// The commands. Each takes its own words, its name first, and returns the exit code.
#pragma once

int command_run(char **argv);
int command_profile(char **argv);
int command_plan(char **argv);
int command_show(char **argv);
int command_diff(char **argv);
int command_report(char **argv);
int command_reap(char **argv);
int command_init(char **argv);
int command_doctor(char **argv);
int command_mcp(char **argv);

// Not for users: the process that deletes a rented server when its run cannot.
int command_watchdog(char **argv);
