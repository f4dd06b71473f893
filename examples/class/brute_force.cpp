// Counts correctly, by testing every permutation.
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <numeric>
#include <vector>

static bool is_solution(const std::vector<int> &columns) {
    const int size = static_cast<int>(columns.size());
    int attack_count = 0;
    for (int row = 1; row < size; row++) {
        for (int other = 0; other < row; other++) {
            attack_count += std::abs(columns[row] - columns[other]) == row - other;
        }
    }
    return attack_count == 0;
}

int main() {
    std::size_t size = 0;
    std::cout << "n? ";
    std::cin >> size;
    std::vector<int> columns(size);
    std::iota(columns.begin(), columns.end(), 0);
    long count = 0;
    do {
        count += is_solution(columns);
    } while (std::next_permutation(columns.begin(), columns.end()));
    std::cout << "Solutions: " << count << '\n';
}
