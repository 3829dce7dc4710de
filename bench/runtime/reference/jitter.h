/* Makes the serial loop round in other ways than it does as written. */
#ifndef OB_JITTER_H
#define OB_JITTER_H

/* From now on the results of the math library move by a few units in the last place, as another
 * library's would, and code built with -fsanitize-coverage=trace-pc keeps changing the direction in
 * which it rounds. */
void ob_jitter_start(unsigned seed);

#endif
