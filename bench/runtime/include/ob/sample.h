/* The timing samples of one process. They give a median and no interval: what separates two
 * processes does not show in them. */
#ifndef OB_SAMPLE_H
#define OB_SAMPLE_H

enum { OB_MAX_SAMPLES = 25 };

struct ob_samples {
    int count;
    double seconds[OB_MAX_SAMPLES];
};

double ob_now(void);
double ob_median(const struct ob_samples *samples);

/* Adds samples until there is one and `budget` seconds are spent, or there is no room. `launch`
 * returns its own time, or a negative one to stop. */
void ob_sample(struct ob_samples *samples, double (*launch)(void *), void *context, double budget);

#endif
