/* The process of one round. It loads a kernel's variants as shared objects.
 *
 *   runner                                    describes the device, then answers requests
 *   runner SEED PATTERN SIZE SERIAL TIMED     does the job once, for hyperfine
 *
 * A request is a line on standard input. Each reply is facts that end in a status.
 *
 *   open SEED PATTERN SIZE SERIAL EXPECTED MAPPING PROFILE
 *       makes the inputs. MAPPING 1 also times their maps, and PROFILE 1 attaches CUPTI
 *   visit TIMED OBSERVED BUDGET LIMIT STARTS_WARM
 *       as in visit.h; OBSERVED may be -
 *   close
 *       frees the arrays */
#include "common/channel.h"
#include "cupti.h"
#include "visit.h"

#include <ob/device.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_WORDS = 8 };

static void answer(char **word, int count) {
    static struct ob_session session;
    static bool profiled;
    if (count == 1 && !strcmp(word[0], "close")) {
        ob_session_close(&session);
        ob_host_rest(true);
    } else if (count == 8 && !strcmp(word[0], "open")) {
        ob_inputs_choose(word[1], word[2]);
        ob_session_open(&session, word[4], strtoull(word[3], NULL, 10), word[5], *word[6] == '1');
        profiled = profiled || (*word[7] == '1' && ob_device()->gpu && ob_cupti_start());
    } else if (count == 6 && !strcmp(word[0], "visit") && session.arrays.model) {
        ob_visit(&session, &(struct ob_visit){word[1], *word[2] == '-' ? NULL : word[2],
                                              strtod(word[3], NULL), strtod(word[4], NULL),
                                              *word[5] == '1', profiled});
    } else {
        ob_quit("crashed", "the runner got a request that it does not know");
    }
}

int main(int argc, char **argv) {
    ob_device_open();
    if (argc == 6) {
        ob_inputs_choose(argv[1], argv[2]);
        ob_run_once(argv[4], argv[5], strtoull(argv[3], NULL, 10));
        fflush(NULL);
        _exit(0);
    }
    ob_finish("ok");
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        char *word[MOST_WORDS], *rest = line;
        int count = 0;
        while (count < MOST_WORDS && (word[count] = strtok_r(rest, " \n", &rest)))
            count++;
        answer(word, count);
        ob_finish("ok");
    }
    return 0;
}
