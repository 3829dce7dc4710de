#include "analysis/binary_output.h"
#include "analysis/output_lines.h"

#include <float.h>
#include <sys/stat.h>

enum { BLOCK_BYTES = 65536 };

typedef struct {
    const OutputFiles *files;
    size_t element_size;
    bool has_only_finite_values; /* so the data is plausibly floating-point, and a NaN is new */
    guint64 compared_count, rounded_count, varying_count;
    guchar blocks[MAX_REFERENCE_RUNS + 1][BLOCK_BYTES]; /* the references, then the patched file */
} BinaryComparer;

bool binary_output_detect(const char *path) {
    guchar block[4096];
    FILE *stream = output_open_stream(path);
    size_t length = fread(block, 1, sizeof block, stream);
    fclose(stream);
    for (size_t i = 0; i < length; i++)
        if (block[i] < '\a' || (block[i] > '\r' && block[i] < ' ' && block[i] != '\033'))
            return true;
    return false;
}

static guint64 get_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) ? 0 : status.st_size;
}

static double load_element(const guchar *bytes, size_t element_size) {
    union {
        float as_float;
        double as_double;
    } element;
    memcpy(&element, bytes, element_size);
    return element_size == sizeof(float) ? element.as_float : element.as_double;
}

/* Infers the element type from the first reference. Read as two floats, most doubles have halves
 * of unrelated magnitudes, whereas neighbouring floats do not. Comparing floats as doubles would
 * take a wrong value in the low half for rounding. */
static void infer_element_type(BinaryComparer *comparer, guint64 file_size) {
    FILE *stream = output_open_stream(comparer->files->reference_paths[0]);
    guchar *block = comparer->blocks[0];
    gint64 double_votes = 0;
    bool floats_are_finite = true, doubles_are_finite = true;
    fseek(stream, (long)(file_size % sizeof(double)), SEEK_SET);
    for (size_t length = BLOCK_BYTES; length == BLOCK_BYTES;) {
        length = fread(block, 1, BLOCK_BYTES, stream);
        for (size_t i = 0; i + sizeof(double) <= length; i += sizeof(double)) {
            double low = fabs(load_element(block + i, sizeof(float)));
            double high = fabs(load_element(block + i + sizeof(float), sizeof(float)));
            double whole = fabs(load_element(block + i, sizeof(double)));
            bool are_related = low > 0x1p-24 * high && low < 0x1p24 * high;
            if (low != 0)
                double_votes += !are_related && whole > 1e-60 && whole < 1e60 ? 1 : -1;
            floats_are_finite &= isfinite(low) && isfinite(high);
            doubles_are_finite &= isfinite(whole) != 0;
        }
    }
    fclose(stream);
    bool has_doubles = double_votes >= 0 && file_size >= sizeof(double);
    comparer->element_size = has_doubles ? sizeof(double) : sizeof(float);
    comparer->has_only_finite_values = has_doubles ? doubles_are_finite : floats_are_finite;
}

/* An integer reads as a subnormal number, which gets no tolerance. */
static bool agree_within_rounding(Rounding rounding, const guchar *expected, const guchar *actual,
                                  size_t size) {
    if (!rounding || size < sizeof(float))
        return false;
    bool is_float = size == sizeof(float);
    double expected_value = load_element(expected, size), actual_value = load_element(actual, size);
    if (fabs(expected_value) < (is_float ? FLT_MIN : DBL_MIN) || !isfinite(expected_value))
        return expected_value == 0 && actual_value == 0;
    return rounding_explains_difference(rounding, expected_value, actual_value) ||
           (is_float && fabs(expected_value - actual_value) <= FLT_EPSILON * fabs(expected_value));
}

/* Returns false if the element of `size` bytes at `offset` in the blocks differs. */
static bool compare_element(BinaryComparer *comparer, size_t offset, size_t size) {
    int reference_count = comparer->files->reference_count;
    const guchar *expected = comparer->blocks[0] + offset;
    const guchar *actual = comparer->blocks[reference_count] + offset;
    bool is_whole = size == comparer->element_size;
    Rounding rounding = is_whole ? comparer->files->rounding : ROUNDING_NONE;
    for (int run = 1; run < reference_count; run++) {
        const guchar *other = comparer->blocks[run] + offset;
        if (!memcmp(expected, other, size))
            continue;
        rounding = is_whole ? ROUNDING_FLOAT : ROUNDING_NONE;
        if (!agree_within_rounding(rounding, expected, other, size)) {
            comparer->varying_count++;
            return !is_whole || !comparer->has_only_finite_values ||
                   isfinite(load_element(actual, size));
        }
    }
    comparer->compared_count++;
    if (!memcmp(expected, actual, size))
        return true;
    comparer->rounded_count++;
    return agree_within_rounding(rounding, expected, actual, size);
}

/* Returns the offset of the first element that differs in the blocks, or `length`. */
static size_t compare_blocks(BinaryComparer *comparer, size_t length) {
    bool are_identical = true;
    for (int run = 1; run <= comparer->files->reference_count; run++)
        are_identical &= !memcmp(comparer->blocks[0], comparer->blocks[run], length);
    comparer->compared_count += are_identical;
    for (size_t offset = 0; !are_identical && offset < length; offset += comparer->element_size)
        if (!compare_element(comparer, offset, MIN(comparer->element_size, length - offset)))
            return offset;
    return length;
}

/* Returns the offset of the first element that differs, or `file_size`. The elements are aligned
 * at the end of the file, because a header precedes them. */
static guint64 find_difference(BinaryComparer *comparer, guint64 file_size) {
    const OutputFiles *files = comparer->files;
    FILE *streams[MAX_REFERENCE_RUNS + 1] = {0};
    for (int run = 0; run <= files->reference_count; run++)
        streams[run] = output_open_stream(run < files->reference_count ? files->reference_paths[run]
                                                                       : files->patched_path);
    guint64 offset = 0;
    for (bool agrees = true; agrees && offset < file_size;) {
        size_t header_size = offset ? 0 : file_size % comparer->element_size;
        size_t length = header_size ? header_size : MIN(BLOCK_BYTES, file_size - offset);
        for (int run = 0; run <= files->reference_count; run++)
            if (fread(comparer->blocks[run], 1, length, streams[run]) != length)
                die("cannot read the program's output %s", files->name);
        size_t agreeing_length = compare_blocks(comparer, length);
        agrees = agreeing_length == length;
        offset += agreeing_length;
    }
    for (int run = 0; run <= files->reference_count; run++)
        fclose(streams[run]);
    return offset;
}

void binary_output_compare(const OutputFiles *files, OutputComparison *comparison) {
    guint64 file_size = get_file_size(files->reference_paths[0]);
    guint64 patched_size = get_file_size(files->patched_path);
    for (int run = 1; run < files->reference_count; run++)
        if (get_file_size(files->reference_paths[run]) != file_size) {
            comparison->varying_token_count++;
            comparison_add_mask_example(comparison,
                                        text("%s: [binary data of varying size]", files->name));
            return;
        }
    if (patched_size != file_size) {
        comparison->difference =
            text("%s: it had %" G_GUINT64_FORMAT " bytes, and now has %" G_GUINT64_FORMAT,
                 files->name, file_size, patched_size);
        return;
    }
    g_autofree BinaryComparer *comparer = g_new0(BinaryComparer, 1);
    comparer->files = files;
    infer_element_type(comparer, file_size);
    guint64 offset = find_difference(comparer, file_size);
    if (offset < file_size)
        comparison->difference =
            text("%s: the value at byte %" G_GUINT64_FORMAT " has changed", files->name, offset);
    comparison->binary_file_count += comparer->compared_count > 0;
    comparison->rounded_value_count += comparer->rounded_count;
    comparison->varying_token_count += comparer->varying_count;
    if (comparer->varying_count)
        comparison_add_mask_example(comparison, text("%s: [%" G_GUINT64_FORMAT " binary values]",
                                                     files->name, comparer->varying_count));
}
