#include "report/transfer_advice.h"
#include "base/format.h"

typedef enum {
    ADVICE_SKIP_TRANSFER,
    ADVICE_MAP_TO,
    ADVICE_MAP_ALLOC,
    ADVICE_MAP_RELEASE,
    ADVICE_KEEP_INPUT,
    ADVICE_KEEP_ARRAY,
    ADVICE_KEEP_ALLOCATION,
    ADVICE_MAP_WITHOUT_SEND,
    ADVICE_REMOVE_UPDATE,
    ADVICE_SKIP_UNUSED_TRANSFER,
    ADVICE_REMOVE_MAPPING,
    ADVICE_SKIP_UNUSED_ALLOCATION,
    ADVICE_PROFILE_AGAIN,
    ADVICE_NONE
} TransferAdvice;

/* In these templates, @ stands for the variable. They use `enter data` and `exit data`, because a
 * `target data` block does not compile around a `return` or a `break`. */
#define IF_UNWRITTEN \
    "If, for every input, nothing writes @ between its previous transfer and this one, "
#define DEVICE_READER "kernel, library call or copy"
#define IS_UNREAD \
    "no " DEVICE_READER " reads the sent bytes on the device before they are overwritten or freed"
#define DELETE_EMPTY " Delete a clause, and then a data directive, that has no list item left."
#define NOT_REMAPPED "it is not reallocated, deleted, or mapped as a larger section in between"
#define ENCLOSE_CALLS(enter_type, exit_type) \
    "put `target enter data map(" enter_type \
    ": @)` before the repeated calls and `target exit data map(" exit_type \
    ": @)` on every path after them, " \
    "for each array that it refers to and with the names in scope there"

static const char *const advice_templates[] = {
    [ADVICE_SKIP_TRANSFER] =
        "Skip this transfer only in the calls in which neither the host nor the device has written "
        "or reallocated the array since its previous transfer.",
    [ADVICE_MAP_TO] = IF_UNWRITTEN "map it here with `map(to: @)` instead of `tofrom`.",
    [ADVICE_MAP_ALLOC] = IF_UNWRITTEN "map it here with `map(alloc: @)` instead of `from`.",
    [ADVICE_MAP_RELEASE] = IF_UNWRITTEN "unmap it here with `map(release: @)` instead of `from`.",
    [ADVICE_KEEP_INPUT] =
        "If, for every input, no region writes @, and " NOT_REMAPPED ": " ENCLOSE_CALLS(
            "to", "release") ". Add `target update to(@)` after each host write in between.",
    [ADVICE_KEEP_ARRAY] =
        "If, for every input, no transfer of @ serves to reset it or has `always`, "
        "and " NOT_REMAPPED ": " ENCLOSE_CALLS(
            "to", "from") ". In between, add `target update from(@)` before each host read or "
                          "write, and `target update to(@)` after each host write.",
    [ADVICE_KEEP_ALLOCATION] =
        "If, for every input, @ is not already mapped, and " NOT_REMAPPED ": " ENCLOSE_CALLS(
            "alloc", "release") ". Add the `always` modifier to every map in between that copies "
                                "it now, so that all transfers remain.",
    [ADVICE_MAP_WITHOUT_SEND] =
        "If, for every input, " IS_UNREAD ", map it here with `map(alloc: @)` instead of `to`, or "
        "with `map(from: @)` instead of `tofrom`.",
    [ADVICE_REMOVE_UPDATE] =
        "If, for every input, " IS_UNREAD
        ", remove @ from the `to` clause of this `target update`." DELETE_EMPTY,
    [ADVICE_SKIP_UNUSED_TRANSFER] =
        "Skip this transfer only in the calls after which " IS_UNREAD ".",
    [ADVICE_REMOVE_MAPPING] =
        "If, for every input, no " DEVICE_READER
        " reads or writes @ on the device while it is mapped here, other than a copy from the "
        "host, remove it from this construct, from each data directive within the mapping, and "
        "from the `exit data` that ends it." DELETE_EMPTY,
    [ADVICE_SKIP_UNUSED_ALLOCATION] =
        "Skip this allocation, the copies into it and its release only in the calls after which "
        "nothing else uses the memory or its address.",
    [ADVICE_PROFILE_AGAIN] = "Follow the earlier advice for @ first, and then profile again: the "
                             "two changes may not be valid together.",
    [ADVICE_NONE] = "",
};

/* Returns the number of the construct's operations among which `waste` was found; or NaN. */
static double get_operation_count(const Waste *waste) {
    return waste->kind == WASTE_FETCHED_UNCHANGED ? waste->fetches
           : is_unused_kind(waste->kind)          ? waste->total_count
                                                  : NAN;
}

/* Returns true if only some of those operations are redundant or unused. */
static bool has_necessary_operations(const Waste *waste) {
    return waste->count < get_operation_count(waste);
}

static const char *describe_sampling(const Waste *waste) {
    if (!waste->confirmed)
        return " Only a sample of its bytes was compared.";
    return waste->confirmed < waste->count
               ? text(" All bytes were compared in %s of them, and a sample in the others.",
                      format_count(waste->confirmed))
               : "";
}

const char *describe_waste(const Waste *waste) {
    static const char *const descriptions[] = {
        [WASTE_SENT_AGAIN] = "is sent again with the same bytes",
        [WASTE_SENT_BACK] = "is sent back just as it was fetched",
        [WASTE_FETCHED_UNCHANGED] = "is fetched with the bytes of its previous transfer",
        [WASTE_ALLOCATED_AGAIN] = "is allocated again",
        [WASTE_UNUSED_TRANSFER] = "is sent, and then overwritten or freed before any kernel runs",
        [WASTE_UNUSED_ALLOCATION] = "is allocated, and no kernel runs during its lifetime",
    };
    const char *frequency = has_necessary_operations(waste)
                                ? text("%s of %s", format_count(waste->count),
                                       format_plural(get_operation_count(waste), "time"))
                            : waste->count == 1 ? "once"
                                                : format_plural(waste->count, "time");
    return text("%s: %s %s: %s, %s, which cost %s.%s", waste->region, waste->variable,
                descriptions[waste->kind], format_bytes(waste->bytes), frequency,
                format_time(waste->cost_s), describe_sampling(waste));
}

static TransferAdvice select_unused_advice(const Waste *waste) {
    TransferOrigin origin = has_necessary_operations(waste) ? ORIGIN_UNKNOWN : waste->origin;
    if (waste->kind == WASTE_UNUSED_ALLOCATION)
        return origin == ORIGIN_UNKNOWN || origin == ORIGIN_MEMCPY ? ADVICE_SKIP_UNUSED_ALLOCATION
                                                                   : ADVICE_REMOVE_MAPPING;
    return origin == ORIGIN_MAP      ? ADVICE_MAP_WITHOUT_SEND
           : origin == ORIGIN_UPDATE ? ADVICE_REMOVE_UPDATE
                                     : ADVICE_SKIP_UNUSED_TRANSFER;
}

static TransferAdvice select_advice(const Waste *waste) {
    if (is_unused_kind(waste->kind))
        return select_unused_advice(waste);
    if (waste->kind == WASTE_ALLOCATED_AGAIN)
        return waste->origin == ORIGIN_UNKNOWN ? ADVICE_NONE : ADVICE_KEEP_ALLOCATION;
    if (waste->origin != ORIGIN_MAP && waste->origin != ORIGIN_MAP_FROM &&
        waste->origin != ORIGIN_EXIT_DATA)
        return ADVICE_SKIP_TRANSFER;
    if (waste->kind == WASTE_FETCHED_UNCHANGED && !has_necessary_operations(waste))
        return waste->origin == ORIGIN_MAP        ? ADVICE_MAP_TO
               : waste->origin == ORIGIN_MAP_FROM ? ADVICE_MAP_ALLOC
                                                  : ADVICE_MAP_RELEASE;
    return waste->copied_back ? ADVICE_KEEP_ARRAY : ADVICE_KEEP_INPUT;
}

/* Returns true if the advice for another element of `wastes` also removes `waste`. */
static bool is_covered(const Waste *waste, const GPtrArray *wastes) {
    TransferAdvice advice = select_advice(waste);
    bool is_earlier = true;
    EACH (const Waste, other, wastes) {
        is_earlier &= other != waste;
        if (!equal(other->variable, waste->variable))
            continue;
        TransferAdvice other_advice = select_advice(other);
        bool is_repetition =
            is_earlier && other_advice == advice && equal(other->region, waste->region);
        /* An array that stays on the device is not allocated again, and must not get `always`. */
        bool stays_on_device =
            other_advice == ADVICE_KEEP_INPUT || other_advice == ADVICE_KEEP_ARRAY;
        bool is_unmapped = other != waste && other_advice == ADVICE_REMOVE_MAPPING &&
                           equal(other->region, waste->region);
        if (is_repetition || is_unmapped || (advice == ADVICE_KEEP_ALLOCATION && stays_on_device))
            return true;
    }
    return false;
}

/* Of two sends of the same bytes, the first can be unused and the second redundant, and only one of
 * them may be removed. So a variable gets advice for one class only: that of its first finding. */
static bool conflicts_with_earlier_advice(const Waste *waste, const GPtrArray *wastes) {
    EACH (const Waste, other, wastes)
        if (equal(other->variable, waste->variable) && select_advice(other) != ADVICE_NONE &&
            !is_covered(other, wastes))
            return is_unused_kind(other->kind) != is_unused_kind(waste->kind);
    return false;
}

const char *advise_on_waste(const Waste *waste, const GPtrArray *wastes) {
    TransferAdvice advice = is_covered(waste, wastes) ? ADVICE_NONE : select_advice(waste);
    if (advice != ADVICE_NONE && conflicts_with_earlier_advice(waste, wastes))
        advice = ADVICE_PROFILE_AGAIN;
    return replace(advice_templates[advice], "@", waste->variable);
}
