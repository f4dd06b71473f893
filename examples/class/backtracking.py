"""Prints every solution for the n in its argument."""

import sys


def print_solutions(size: int, columns: list[int]) -> None:
    row = len(columns)
    if row == size:
        print(columns)
        return
    for column in range(size):
        if all(abs(column - other) not in (0, row - index) for index, other in enumerate(columns)):
            print_solutions(size, [*columns, column])


print_solutions(int(sys.argv[1]), [])
