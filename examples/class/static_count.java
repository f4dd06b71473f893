/** LeetCode 52. Fault: the static count survives from one call to the next. */
class Solution {
    private static int count = 0;

    public int totalNQueens(int n) {
        countCompletions((1 << n) - 1, 0, 0, 0);
        return count;
    }

    private void countCompletions(int fullMask, int columns, int diagonals, int antiDiagonals) {
        if (columns == fullMask) {
            count++;
        }
        for (int free = fullMask & ~(columns | diagonals | antiDiagonals); free != 0; free &= free - 1) {
            int bit = free & -free;
            countCompletions(fullMask, columns | bit, (diagonals | bit) << 1, (antiDiagonals | bit) >> 1);
        }
    }
}
