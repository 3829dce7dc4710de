/* Numbers as people read them. Each gives "" for NaN. */
#ifndef FORMAT_H
#define FORMAT_H

const char *format_count(double count);   /* 270,336 */
const char *format_number(double number); /* three digits, or a count from 100 up */
const char *format_time(double seconds);  /* 1.08 ms */
const char *format_bytes(double bytes);   /* 3.22 GB */
const char *format_plural(double count, const char *noun); /* 1 team, 32 teams */

/* Returns a percentage with its sign, and with one significant digit below 1. */
const char *format_percent(double percent);

#endif
