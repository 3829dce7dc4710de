#include "field.hpp"

#include <chrono>
#include <fstream>
#include <iostream>
#include <vector>

static double warm(Cell *cells, const float *source, int count) {
    double total = 0;
#pragma omp target map(tofrom : cells[0 : count], total) map(to : source[0 : count])
#pragma omp teams distribute parallel for schedule(dynamic, 1) reduction(+ : total)
    for (int i = 0; i < count; i++) {
        cells[i].heat += source[i];
        cells[i].visits++;
        total += cells[i].heat / 3.0;
    }
    return total;
}

int main(int argc, char **argv) {
    int count = 0, steps = 0;
    if (argc < 2 || !(std::ifstream(argv[1]) >> count >> steps))
        return 1;
    auto began = std::chrono::steady_clock::now();
    std::vector<Cell> cells(count);
    std::vector<float> source(count, 1.1F);
    std::vector<double> few(count / 100, 2);
    for (int step = 0; step < steps; step++) {
        scale(source.data(), count, 1.5F);
        scale(few.data(), count / 100, 0.5);
        std::cout << "total " << warm(cells.data(), source.data(), count) << '\n';
    }
    std::ofstream("result.txt") << cells.back().heat << ' ' << cells[0].visits << ' ' << few[0]
                                << '\n';
    std::cout << (std::chrono::steady_clock::now() - began).count() << " ticks\n";
}
