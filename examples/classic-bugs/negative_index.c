/* negative_index.py in C, where a negative index is undefined behaviour: it reads and writes
   whatever precedes the array. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_SIZE 20

static int n;
static bool columns[MAX_SIZE];
static bool anti_diagonals[2 * MAX_SIZE];
static bool diagonals[2 * MAX_SIZE];

static long long backtrack(int row) {
    if (row == n) {
        return 1;
    }
    long long solution_count = 0;
    for (int column = 0; column < n; column++) {
        int anti_diagonal = row + column;
        int diagonal = row - column; /* BUG: negative right of the main diagonal */
        if (columns[column] || anti_diagonals[anti_diagonal] || diagonals[diagonal]) {
            continue;
        }
        columns[column] = anti_diagonals[anti_diagonal] = diagonals[diagonal] = true;
        solution_count += backtrack(row + 1);
        columns[column] = anti_diagonals[anti_diagonal] = diagonals[diagonal] = false;
    }
    return solution_count;
}

int main(int argument_count, char **arguments) {
    n = argument_count == 2 ? atoi(arguments[1]) : -1;
    if (n < 0 || n > MAX_SIZE) {
        fprintf(stderr, "usage: negative_index N, with N from 0 to %d\n", MAX_SIZE);
        return 2;
    }
    printf("%lld\n", backtrack(0));
    return 0;
}
