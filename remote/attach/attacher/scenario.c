// The commands that templates/host/scenario.sh uses. They print plain text, and fail with their exit status.
//
// attacher keep PARENT LASTS ENDED STOP COMMAND...   see keeper_run
// attacher jvms ROOT...                              the JVMs among those processes and their descendants
// attacher cpu ROOT...                               the nanoseconds of CPU that they have used, and the clock's
// attacher send PID COMMAND FIRST SECOND THIRD       one command of HotSpot's attach protocol
// attacher ports COUNT                               the first of that many free ports in a row
#include "remote/attach/attacher/attacher.h"

#include <netinet/in.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

// Below the range from which Linux gives ports to outgoing connections.
enum { FIRST_PORT = 20000, PORTS = 12000, ATTEMPTS = 200 };

static bool is_free(int port, int type) {
    int fd = socket(AF_INET, type | SOCK_CLOEXEC, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    bool bound = fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0;
    if (fd >= 0)
        close(fd);
    return bound;
}

static int print_ports(int count) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        unsigned chance = 0;
        (void)!getrandom(&chance, sizeof chance, 0);
        int first = FIRST_PORT + (int)(chance % PORTS), port = first;
        while (port < first + count && is_free(port, SOCK_STREAM) && is_free(port, SOCK_DGRAM))
            port++;
        if (port == first + count)
            return printf("%d\n", first) < 0;
    }
    return 1;
}

static int send_command(char **words) {
    Process process;
    if (!process_open(&process, (pid_t)strtol(words[0], NULL, 10)))
        return !fail("attach_failed", "process %s has ended", words[0]);
    if (!process_enter(&process) || !process_check_hotspot(&process) || !hotspot_connect(&process))
        return 1;
    Text reply = hotspot_command(&process, words[1], words[2], words[3], words[4]);
    bool done = reply.size >= 2 && strncmp(reply.data, "0\n", 2) == 0;
    fputs(done ? reply.data + 2 : reply.size ? reply.data : "the JVM did not answer\n", stdout);
    free(reply.data);
    return !done;
}

int scenario_command(int count, char **words) {
    if (count >= 6 && strcmp(words[0], "keep") == 0)
        return keeper_run((pid_t)strtol(words[1], NULL, 10), words[2], words[3], words[4], words + 5);
    if (count >= 2 && (strcmp(words[0], "jvms") == 0 || strcmp(words[0], "cpu") == 0))
        return family_print(words + 1, count - 1, strcmp(words[0], "jvms") == 0);
    if (count == 6 && strcmp(words[0], "send") == 0)
        return send_command(words + 1);
    return count == 2 && strcmp(words[0], "ports") == 0 ? print_ports((int)strtol(words[1], NULL, 10)) : -1;
}
