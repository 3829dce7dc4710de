#pragma once

struct Cell {
    float heat;
    int visits;
};

// A dynamic schedule of single iterations makes this many times slower than it need be.
template <typename T> void scale(T *values, int count, T factor) {
    // clang-format off
#pragma omp target teams distribute parallel for schedule(dynamic, 1) \
        map(tofrom : values[0 : count]) /* in and out */ firstprivate(factor)
    for (int i = 0; i < count; i++)
        values[i] *= factor; // stays as it is
    // clang-format on
}
