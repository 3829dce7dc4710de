/* A program's side of the channel to offbench: lines of "name value". */
#include "channel.h"
#include <ob/kernel.h>

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static int descriptor = OB_CHANNEL_FD;

void ob_channel_open(const char *path) {
    descriptor = open(path, O_WRONLY | O_CLOEXEC);
}

static int channel(void) {
    return fcntl(descriptor, F_GETFD) < 0 ? STDOUT_FILENO : descriptor;
}

static void send_fact(const char *name, const char *format, va_list values) {
    char value[4096];
    vsnprintf(value, sizeof value, format, values);
    dprintf(channel(), "%s %s\n", name, value);
}

void ob_fact(const char *name, const char *format, ...) {
    va_list values;
    va_start(values, format);
    send_fact(name, format, values);
    va_end(values);
}

void ob_finish(const char *status) {
    ob_fact("status", "%s", status);
}

void ob_quit(const char *status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    send_fact("note", format, values);
    va_end(values);
    ob_finish(status);
    _exit(1);
}
