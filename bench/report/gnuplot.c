#include "report/gnuplot.h"
#include "base/files.h"
#include "base/format.h"
#include "base/process.h"

#include <unistd.h>

enum { WIDTH = 900 };

Canvas gnuplot_new(void) {
    return (Canvas){g_string_new(read_file(text("%s/scripts/style.gp", home()))), g_ptr_array_new(),
                    g_hash_table_new(g_str_hash, g_str_equal)};
}

/* In single quotes gnuplot expands nothing, and a string ends only at a quote or a newline. */
const char *gnuplot_string(const char *words, int most) {
    if (g_utf8_strlen(words, -1) > most)
        words = text("%s\u2026", keep(g_utf8_substring(words, 0, most - 1)));
    char *plain = g_strdup(replace(replace(words, "'", "\u2019"), "\\", "\u2216"));
    for (char *at = plain; *at; at++)
        *at = g_ascii_iscntrl(*at) ? ' ' : *at;
    return text("'%s'", keep(plain));
}

const char *gnuplot_style(Canvas *canvas, const Row *row) {
    /* Each tier's range of hues. Points differ too, for readers who cannot tell shades apart. */
    static const double hues[][2] = {
        [TIER_UNKNOWN] = {0, 1},        [TIER_DIRECTIVE] = {0.50, 0.76},
        [TIER_RESHAPED] = {0.05, 0.12}, [TIER_PORTABLE] = {0.28, 0.42},
        [TIER_EXTENSION] = {0.97, 1},   [TIER_ALGORITHM] = {0.84, 0.90},
        [TIER_BASELINE] = {0, 0},       [TIER_HOST] = {0, 0}};
    static const int points[] = {7, 5, 9, 13, 11, 15, 6, 4, 8, 12, 10, 14};
    if (!g_hash_table_contains(canvas->styles, row->variant)) {
        /* Steps of two irrational numbers never meet, and leave neighbours far apart. */
        int number = canvas->styled[row->tier]++;
        double across = fmod(0.4 + 0.7549 * number, 1), shade = fmod(0.5 + 0.5698 * number, 1);
        const double *hue = hues[row->tier];
        const char *colour = row->tier == TIER_BASELINE ? "0, 0, 0"
                             : row->tier == TIER_HOST
                                 ? text("0, 0, %.3f", 0.4 + 0.25 * shade)
                                 : text("%.4f, %.3f, %.3f", hue[0] + across * (hue[1] - hue[0]),
                                        1 - 0.35 * shade * shade, 0.45 + 0.5 * shade);
        g_hash_table_insert(
            canvas->styles, (void *)row->variant,
            (void *)text("linecolor rgb hsv2rgb(%s) pointtype %d", colour,
                         row->tier == TIER_BASELINE ? 3 : points[number % G_N_ELEMENTS(points)]));
    }
    return g_hash_table_lookup(canvas->styles, row->variant);
}

void gnuplot_say(Canvas *canvas, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_string_append_vprintf(canvas->script, format, values);
    va_end(values);
    g_string_append_c(canvas->script, '\n');
}

void gnuplot_figure(Canvas *canvas, const Ranking *ranking, const char *name, const char *title) {
    g_autoptr(GPtrArray) words =
        split(keep(g_strcanon(g_ascii_strdown(name, -1), G_CSET_a_2_z G_CSET_DIGITS, ' ')), " ");
    const char *file = text("%.80s", join(words, "-"));
    EACH (const Figure, other, canvas->figures)
        if (equal(other->file, file))
            file = text("%s-%u", file, canvas->figures->len);
    add(canvas->figures, NEW(Figure, file, title, ranking));
    gnuplot_say(canvas, "reset\nevaluate defaults\nset title %s", gnuplot_string(title, 90));
}

void gnuplot_plot(Canvas *canvas, const GPtrArray *elements, int height) {
    const Figure *figure = canvas->figures->pdata[canvas->figures->len - 1];
    gnuplot_say(canvas, "evaluate svg(%d, %d)\nset output '%s.svg'\nplot %s", WIDTH, height,
                figure->file, join(elements, ", \\\n    "));
    gnuplot_say(canvas, "evaluate png(%d, %d)\nset output '%s.png'\nreplot\nunset output\n", WIDTH,
                height, figure->file);
}

static const char *tic_label(double value) {
    if (value >= 1e6)
        return text("%g%s", value / (value >= 1e9 ? 1e9 : 1e6), value >= 1e9 ? "G" : "M");
    return value >= 1000 ? format_count(value) : text("%g", value);
}

void gnuplot_log_axis(Canvas *canvas, char axis, double low, double high, const char *label) {
    double room = pow(fmax(high / low, 4), 0.06);
    low /= room * (high < 2 * low ? 1.5 : 1);
    high *= room * (high < 3 * low ? 1.5 : 1);
    double decades = log10(high / low);
    g_autoptr(GPtrArray) tics = g_ptr_array_new();
    for (int power = (int)floor(log10(low)); power <= log10(high); power += 1 + (int)(decades / 9))
        for (const int *step = (int[]){1, 2, 5, 0}; *step && (*step == 1 || decades < 3); step++)
            add(tics, text("'%s' %g", tic_label(*step * pow(10, power)), *step * pow(10, power)));
    gnuplot_say(canvas, "set logscale %c\nset %crange [%g:%g]\nset %ctics (%s)\nset %clabel %s",
                axis, axis, low, high, axis, join(tics, ", "), axis, gnuplot_string(label, 100));
}

const char *gnuplot_version(void) {
    Finished done = process_run(LIST("gnuplot", "--version"), NULL);
    return done.ok ? done.output : NULL;
}

void gnuplot_run(const Canvas *canvas, const char *folder) {
    int descriptor;
    const char *path = memory_file(&descriptor);
    if (write(descriptor, canvas->script->str, canvas->script->len) != (ssize_t)canvas->script->len)
        die("no memory for the plots' script");
    make_folder(folder);
    Finished done = process_run(LIST("gnuplot", "--default-settings", path), folder);
    if (!done.ok)
        die("gnuplot failed: %s", done.errors);
    close(descriptor);
}
