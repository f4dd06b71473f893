#include "solver.hpp"

#include <cstdlib>
#include <vector>

static long count_completions(int size, std::vector<int> &columns) {
    const int row = static_cast<int>(columns.size());
    if (row == size) return 1;
    long count = 0;
    for (int column = 0; column < size; column++) {
        bool is_safe = true;
        for (int other = 0; other < row; other++) {
            const int distance = std::abs(columns[other] - column);
            is_safe = is_safe && distance != 0 && distance != row - other;
        }
        if (is_safe) {
            columns.push_back(column);
            count += count_completions(size, columns);
            columns.pop_back();
        }
    }
    return count;
}

long count_solutions(int size) {
    std::vector<int> columns;
    return count_completions(size, columns);
}
