/* Counts the solutions for the n on standard input. Fault: only one diagonal direction is tested. */
#include <stdio.h>

enum { MAX_SIZE = 32 };
static int columns[MAX_SIZE];

static long count_completions(int size, int row) {
    if (row == size) return 1;
    long count = 0;
    for (int column = 0; column < size; column++) {
        int is_safe = 1;
        for (int other = 0; other < row; other++) {
            if (columns[other] == column || column - columns[other] == row - other) is_safe = 0;
        }
        columns[row] = column;
        if (is_safe) count += count_completions(size, row + 1);
    }
    return count;
}

int main(void) {
    int size;
    if (scanf("%d", &size) != 1 || size > MAX_SIZE) return 1;
    printf("%ld\n", count_completions(size, 0));
    return 0;
}
