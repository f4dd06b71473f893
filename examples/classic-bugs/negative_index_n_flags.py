"""Wrong: with n flags, the diagonals r - c = k and k - n share one."""

import sys


def count_solutions(n: int) -> int:
    columns = [False] * n
    anti_diagonals = [False] * (2 * n)
    diagonals = [False] * n  # BUG: there are 2n - 1 diagonals

    def backtrack(row: int) -> int:
        if row == n:
            return 1
        solution_count = 0
        for column in range(n):
            anti_diagonal = row + column
            diagonal = row - column  # BUG: negative right of the main diagonal
            if columns[column] or anti_diagonals[anti_diagonal] or diagonals[diagonal]:
                continue
            columns[column] = anti_diagonals[anti_diagonal] = diagonals[diagonal] = True
            solution_count += backtrack(row + 1)
            columns[column] = anti_diagonals[anti_diagonal] = diagonals[diagonal] = False
        return solution_count

    return backtrack(0)


if __name__ == "__main__":
    print(count_solutions(int(sys.argv[1])))
