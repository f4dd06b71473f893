"""Counts N-Queens solutions, and reports each step of its search.

Try: queens tree 5 --program 'python3 traced_solver.py {n}'
"""

import sys


def is_safe(columns: list[int], column: int) -> bool:
    row = len(columns)
    return all(abs(column - c) not in (0, row - r) for r, c in enumerate(columns))


def count_solutions(n: int, columns: list[int]) -> int:
    row = len(columns)
    if row == n:
        return 1
    total = 0
    for column in range(n):
        if is_safe(columns, column):
            columns.append(column)
            print("place", row, column, file=sys.stderr)
            total += count_solutions(n, columns)
            columns.pop()
            print("remove", row, column, file=sys.stderr)
    return total


if __name__ == "__main__":
    print(count_solutions(int(sys.argv[1]), []))
