// Counts the solutions for the n in its argument.
#include <cstdio>
#include <cstdlib>

#include "solver.hpp"

int main(int argc, char **argv) {
    if (argc != 2) {
        std::fputs("usage: queens N\n", stderr);
        return 2;
    }
    std::printf("Found %ld solutions\n", count_solutions(std::atoi(argv[1])));
}
