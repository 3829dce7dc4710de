#ifndef OB_CHANNEL_H
#define OB_CHANNEL_H

/* offbench listens apart from standard output, which a kernel is free to print to. */
enum { OB_CHANNEL_FD = 3 };

/* For a user's program, which a launcher may have started without the descriptor. */
void ob_channel_open(const char *path);

/* Sends the fact "status", which ends a reply. */
void ob_finish(const char *status);

#endif
