#include "base/files.h"
#include "base/format.h"
#include "results/csv.h"
#include "results/load.h"
#include "results/store.h"
#include "suites.h"

#include <unistd.h>

static const char *awkward_text(GRand *random) {
    static const char *const pieces[] = {"=", "+", "-",    "@",    "'",      "\"",
                                         ",", ";", "a\nb", "a\tb", "\u00e9", "x y"};
    const char *string = "";
    for (int count = g_rand_int_range(random, 0, 6); count > 0; count--)
        string = text("%s%s", string, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    return string;
}

static void any_text_survives_the_file(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < 500; i++) {
        Row *row = row_new();
        row->kernel = "k", row->variant = "v", row->status = STATUS_WRONG,
        row->size = 2147483653.0 + i;
        row->note = awkward_text(random), row->why = awkward_text(random);
        add(rows, row);
    }
    g_autofree char *path = NULL;
    close(g_file_open_tmp(NULL, &path, NULL));
    store_write_rows(path, rows);
    g_autoptr(GPtrArray) back = load_rows(path, NULL);
    g_ptr_array_set_free_func(back, g_free);
    assert_int_equal(back->len, rows->len);
    EACH (const Row, row, back) {
        const Row *original = rows->pdata[row_index];
        assert_string_equal(row->note, original->note);
        assert_string_equal(row->why, original->why);
        assert_true(row->size == original->size && isnan(row->time_s));
    }
    unlink(path);
}

static void no_cell_opens_as_a_formula(void **state) {
    (void)state;
    g_autoptr(GString) line = g_string_new("");
    csv_append(line, LIST("=1+1", "+1", "-O3", "@SUM(A1)", "a;=1", "1e-05"));
    assert_string_equal(line->str, "'=1+1,'+1,'-O3,'@SUM(A1),\"a;=1\",1e-05\r\n");
}

static void numbers_read_well(void **state) {
    (void)state;
    assert_string_equal(format_count(270336), "270,336");
    assert_string_equal(format_time(0.00099996), "1.00 ms");
    assert_string_equal(format_time(0.00009996), "100 us");
    assert_string_equal(format_bytes(1), "1 byte");
    assert_string_equal(format_time(NAN), "");
}

int test_sheets(void) {
    const struct CMUnitTest sheets[] = {
        cmocka_unit_test(any_text_survives_the_file),
        cmocka_unit_test(no_cell_opens_as_a_formula),
        cmocka_unit_test(numbers_read_well),
    };
    return cmocka_run_group_tests(sheets, NULL, NULL);
}
