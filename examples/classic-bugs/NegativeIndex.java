/** negative_index.py in Java, which checks every index and throws. */
public final class NegativeIndex {
    private final int n;
    private final boolean[] columns;
    private final boolean[] antiDiagonals;
    private final boolean[] diagonals;

    private NegativeIndex(int n) {
        this.n = n;
        columns = new boolean[n];
        antiDiagonals = new boolean[2 * n];
        diagonals = new boolean[2 * n];
    }

    private long backtrack(int row) {
        if (row == n) {
            return 1;
        }
        long solutionCount = 0;
        for (int column = 0; column < n; column++) {
            int antiDiagonal = row + column;
            int diagonal = row - column; // BUG: negative right of the main diagonal
            if (columns[column] || antiDiagonals[antiDiagonal] || diagonals[diagonal]) {
                continue;
            }
            columns[column] = antiDiagonals[antiDiagonal] = diagonals[diagonal] = true;
            solutionCount += backtrack(row + 1);
            columns[column] = antiDiagonals[antiDiagonal] = diagonals[diagonal] = false;
        }
        return solutionCount;
    }

    public static void main(String[] arguments) {
        System.out.println(new NegativeIndex(Integer.parseInt(arguments[0])).backtrack(0));
    }
}
