#include "base/format.h"
#include "base/text.h"

const char *format_count(double count) {
    if (isnan(count))
        return "";
    GString *digits = g_string_new(text("%.0f", count));
    for (gssize at = (gssize)digits->len - 3; at > 0 && g_ascii_isdigit(digits->str[at - 1]);
         at -= 3)
        g_string_insert_c(digits, at, ',');
    return keep(g_string_free(digits, false));
}

const char *format_number(double number) {
    return fabs(number) < 99.95 ? text("%#.3g", number) : format_count(number);
}

static const char *scaled(double value, const char *const *units) {
    if (isnan(value))
        return "";
    for (; value >= 999.5 && units[1]; units++)
        value /= 1000;
    return text("%s %s", format_number(value), *units);
}

const char *format_time(double seconds) {
    return scaled(seconds * 1e9, (const char *[]){"ns", "us", "ms", "s", NULL});
}

const char *format_bytes(double bytes) {
    if (bytes < 1000)
        return format_plural(bytes, "byte");
    return bytes > 1e21
               ? text("%.2g bytes", bytes)
               : scaled(bytes / 1e3, (const char *[]){"kB", "MB", "GB", "TB", "PB", "EB", NULL});
}

const char *format_plural(double count, const char *noun) {
    return isnan(count) ? "" : text("%s %s%s", format_count(count), noun, count == 1 ? "" : "s");
}

const char *format_percent(double percent) {
    return percent < 0.001 ? "<0.001%" : text(percent < 1 ? "%.1g%%" : "%.0f%%", percent);
}
