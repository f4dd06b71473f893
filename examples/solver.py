"""Prints every N-Queens solution, as a student might. Try: queens test -- python3 solver.py {n}"""

import sys
from collections.abc import Iterator


def generate_solutions(n: int, queens: list[int]) -> Iterator[list[int]]:
    row = len(queens)
    if row == n:
        yield queens
        return
    for column in range(n):
        if all(abs(column - c) not in (0, row - r) for r, c in enumerate(queens)):
            yield from generate_solutions(n, [*queens, column])


if __name__ == "__main__":
    size = int(sys.argv[1])
    total = 0
    for total, board in enumerate(generate_solutions(size, []), start=1):
        print(f"Solution {total}:")
        for queen in board:
            print(" ".join("Q" if c == queen else "." for c in range(size)))
    print(f"Found {total} solutions")
