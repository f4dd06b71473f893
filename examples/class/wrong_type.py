"""LeetCode 51. Fault: each row is a list of characters, not a string."""


class Solution:
    def solveNQueens(self, n: int) -> list[list[list[str]]]:
        boards: list[list[int]] = [[]]
        for row in range(n):
            boards = [
                [*board, column]
                for board in boards
                for column in range(n)
                if all(abs(column - other) not in (0, row - index) for index, other in enumerate(board))
            ]
        return [[["Q" if it == queen else "." for it in range(n)] for queen in board] for board in boards]
