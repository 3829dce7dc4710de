/* Which advice a redundant transfer gets. */
#include "report/transfer_advice.h"
#include "suites.h"

static Waste create_waste(WasteKind kind, TransferOrigin origin, double count) {
    return (Waste){.region = "p.c:7",
                   .variable = "a[0:n]",
                   .kind = kind,
                   .count = count,
                   .origin = origin,
                   .fetches = 10,
                   .total_count = 10,
                   .copied_back = kind != WASTE_SENT_AGAIN};
}

static void assert_contains(const char *actual, const char *expected) {
    if (!strstr(actual, expected))
        fail_msg("`%s` is missing from: %s", expected, actual);
}

static void advice_suits_the_construct_and_states_its_condition(void **state) {
    (void)state;
    const struct {
        WasteKind kind;
        TransferOrigin origin;
        double count;
        const char *condition, *action;
    } cases[] = {
        {WASTE_FETCHED_UNCHANGED, ORIGIN_MAP, 10, "nothing writes", "`map(to: a[0:n])` instead"},
        {WASTE_FETCHED_UNCHANGED, ORIGIN_MAP_FROM, 10, "nothing writes", "`map(alloc: a[0:n])`"},
        {WASTE_FETCHED_UNCHANGED, ORIGIN_EXIT_DATA, 10, "nothing writes", "`map(release: a[0:n])`"},
        {WASTE_FETCHED_UNCHANGED, ORIGIN_MAP, 9, "reset", "exit data map(from: a[0:n])"},
        {WASTE_FETCHED_UNCHANGED, ORIGIN_EXIT_DATA, 9, "reset", "update from(a[0:n])"},
        {WASTE_SENT_BACK, ORIGIN_MAP, 9, "reset", "update to(a[0:n])"},
        {WASTE_SENT_AGAIN, ORIGIN_MAP, 9, "no region writes", "exit data map(release: a[0:n])"},
        {WASTE_SENT_AGAIN, ORIGIN_UPDATE, 9, "only in the calls", "Skip this transfer"},
        {WASTE_SENT_AGAIN, ORIGIN_ALWAYS, 9, "only in the calls", "Skip this transfer"},
        {WASTE_SENT_BACK, ORIGIN_MEMCPY, 9, "only in the calls", "Skip this transfer"},
        {WASTE_ALLOCATED_AGAIN, ORIGIN_MAP, 9, "not already mapped", "`always` modifier"},
        {WASTE_UNUSED_TRANSFER, ORIGIN_MAP, 10, "for every input", "`map(alloc: a[0:n])` instead"},
        {WASTE_UNUSED_TRANSFER, ORIGIN_UPDATE, 10, "for every input",
         "remove a[0:n] from the `to`"},
        {WASTE_UNUSED_TRANSFER, ORIGIN_UPDATE, 9, "only in the calls", "Skip this transfer"},
        {WASTE_UNUSED_TRANSFER, ORIGIN_ALWAYS, 10, "only in the calls", "Skip this transfer"},
        {WASTE_UNUSED_ALLOCATION, ORIGIN_MAP_FROM, 10, "for every input", "`exit data` that ends"},
        {WASTE_UNUSED_ALLOCATION, ORIGIN_MAP, 9, "only in the calls", "Skip this allocation"},
        {WASTE_UNUSED_ALLOCATION, ORIGIN_MEMCPY, 10, "only in the calls", "Skip this allocation"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Waste waste = create_waste(cases[i].kind, cases[i].origin, cases[i].count);
        g_autoptr(GPtrArray) wastes = g_ptr_array_new();
        add(wastes, &waste);
        assert_contains(advise_on_waste(&waste, wastes), cases[i].condition);
        assert_contains(advise_on_waste(&waste, wastes), cases[i].action);
    }
}

static void an_array_that_stays_on_the_device_gets_advice_once(void **state) {
    (void)state;
    Waste allocation = create_waste(WASTE_ALLOCATED_AGAIN, ORIGIN_MAP, 9);
    Waste send = create_waste(WASTE_SENT_BACK, ORIGIN_MAP, 9);
    Waste fetch = create_waste(WASTE_FETCHED_UNCHANGED, ORIGIN_MAP, 9);
    g_autoptr(GPtrArray) wastes = g_ptr_array_new();
    add(wastes, &allocation);
    add(wastes, &send);
    add(wastes, &fetch);
    assert_string_equal(advise_on_waste(&allocation, wastes), "");
    assert_contains(advise_on_waste(&send, wastes), "enter data map(to: a[0:n])");
    assert_string_equal(advise_on_waste(&fetch, wastes), "");
}

static void an_unused_and_a_repeated_send_are_not_both_removed(void **state) {
    (void)state;
    Waste unused = create_waste(WASTE_UNUSED_TRANSFER, ORIGIN_MAP, 10);
    Waste repeated = create_waste(WASTE_SENT_AGAIN, ORIGIN_UPDATE, 10);
    repeated.region = "p.c:9";
    g_autoptr(GPtrArray) wastes = g_ptr_array_new();
    add(wastes, &unused);
    add(wastes, &repeated);
    assert_contains(advise_on_waste(&unused, wastes), "map(alloc: a[0:n])");
    assert_contains(advise_on_waste(&repeated, wastes), "profile again");
    wastes->pdata[0] = &repeated, wastes->pdata[1] = &unused;
    assert_contains(advise_on_waste(&repeated, wastes), "Skip this transfer");
    assert_contains(advise_on_waste(&unused, wastes), "profile again");
}

static void removing_a_mapping_covers_its_transfers(void **state) {
    (void)state;
    Waste send = create_waste(WASTE_UNUSED_TRANSFER, ORIGIN_MAP, 10);
    Waste repeated = create_waste(WASTE_SENT_AGAIN, ORIGIN_MAP, 9);
    Waste allocation = create_waste(WASTE_UNUSED_ALLOCATION, ORIGIN_MAP, 10);
    g_autoptr(GPtrArray) wastes = g_ptr_array_new();
    add(wastes, &repeated);
    add(wastes, &send);
    add(wastes, &allocation);
    assert_string_equal(advise_on_waste(&repeated, wastes), "");
    assert_string_equal(advise_on_waste(&send, wastes), "");
    assert_contains(advise_on_waste(&allocation, wastes), "remove it from this construct");
}

static void the_description_states_what_was_only_sampled(void **state) {
    (void)state;
    Waste waste = create_waste(WASTE_FETCHED_UNCHANGED, ORIGIN_MAP, 9);
    assert_contains(describe_waste(&waste), "9 of 10 times");
    assert_contains(describe_waste(&waste), "Only a sample");
    waste.confirmed = 4;
    assert_contains(describe_waste(&waste), "compared in 4 of them");
    waste.confirmed = 9;
    assert_null(strstr(describe_waste(&waste), "sample"));
}

int test_transfer_advice(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advice_suits_the_construct_and_states_its_condition),
        cmocka_unit_test(an_array_that_stays_on_the_device_gets_advice_once),
        cmocka_unit_test(an_unused_and_a_repeated_send_are_not_both_removed),
        cmocka_unit_test(removing_a_mapping_covers_its_transfers),
        cmocka_unit_test(the_description_states_what_was_only_sampled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
