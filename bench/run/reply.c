#include "run/reply.h"
#include "runtime/common/channel.h"

static const Field reply_fields[] = {
    CHOICE_FIELD(Reply, status, status_names), FIELD(Reply, note), {0}};

void reply_free(Reply *reply) {
    g_clear_pointer(&reply->lines, g_ptr_array_unref);
}

Process reply_start(const char *const *argv) {
    return process_start(argv, NULL, OB_CHANNEL_FD);
}

Reply reply_await(Process *process, double seconds) {
    Reply reply = {.note = "", .lines = g_ptr_array_new(), .log = ""};
    double deadline = now() + seconds;
    for (const char *line; (line = process_line(process, deadline));) {
        add(reply.lines, line);
        if (line_value(line, "status"))
            break;
    }
    fields_read(reply_fields, &reply, reply.lines);
    if (reply.status == STATUS_OK)
        return reply;

    bool late = now() >= deadline;
    int wait_status = 0;
    reply.log = process_stop(process, &wait_status);
    if (!reply.status) {
        reply.status = late ? STATUS_TIMEOUT : STATUS_CRASHED;
        reply.note = late ? text("stopped at the limit of %g s", seconds)
                          : process_fate(wait_status, reply.log);
    }
    return reply;
}

Reply reply_of(const char *const *argv, double seconds) {
    Process process = reply_start(argv);
    Reply reply = reply_await(&process, seconds);
    process_stop(&process, NULL);
    return reply;
}
