"""Correct, but n is fixed in the source."""

SIZE = 8

boards: list[list[int]] = [[]]
for row in range(SIZE):
    boards = [
        [*board, column]
        for board in boards
        for column in range(SIZE)
        if all(abs(column - other) not in (0, row - index) for index, other in enumerate(board))
    ]
for board in boards:
    print("\n".join("." * column + "Q" + "." * (SIZE - column - 1) for column in board), end="\n\n")
