/* Predicts a launch's time at a larger size, so that a row that cannot finish is never started. */
#ifndef PREDICTION_H
#define PREDICTION_H

/* What a candidate took at a size. */
typedef struct {
    double work, seconds;
    double threads; /* that ran; NaN if that was not seen */
} Precedent;

/* `before_last` may have no work. Returns 0 where the last time says too little. `capacity` is the
 * threads that the device holds. */
double predict_seconds(Precedent before_last, Precedent last, double work, double capacity);

#endif
