//! Puzzle files as people type, paste and save them.

use queens_formats::{PuzzleFileError, read_puzzle};

fn read_as_grid(text: &str) -> Result<String, String> {
    read_puzzle(text.as_bytes()).map(|puzzle| puzzle.to_string()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_all_read_as(expected: &str, texts: &[&str]) {
    for text in texts {
        assert_eq!(read_as_grid(text).as_deref(), Ok(expected), "{text:?}");
    }
}

#[test]
fn separators_titles_and_borders_do_not_change_a_puzzle() {
    assert_all_read_as(
        ".Q.\n...\n*..\n",
        &[
            ".Q.\n...\n*..",
            "\u{feff}My puzzle, no. 3\r\n\r\n . q .\r\n . . .\r\n X . .\r\n\r\nthe end\r\n",
            "．Ｑ．\n．．．\n＊．．",
            "3\n.♛.\n…\n#..\n",
            "n = 3\n---\n.Q.\n...\n*..\n---\n*****",
            "# a comment\n.,Q,.,,\n,,,,\n.,.,.,,\n\"x\",.,.,,\n",
            "-,Q,-,,\n-,-,-,,\nx,-,-,,\n",
            "+---+\r|.|Q|.|\r|.|.|.|\r|*|.|.|\r+---+",
            "[\".Q.\", \n \"...\", \n \"*..\"]",
            "[ ][Q][ ]\n[ ][ ][ ]\n[x][ ][ ]",
            "Puzzle 7,,\n,Q,\n,,\nx,,\n",
            ";a;b;c\n3;;Q;\n2;;;\n1;x;;\n",
            "-------\n| |Q| |\n-------\n| | | |\n-------\n|x| | |\n-------",
            "  1 2 3\n1 . Q . 1\n2 . . . 2\n3 * . . 3\n",
            "language ESSENCE' 1.0\nletting n = 3\nletting blocks = [[3,1],\n]\nletting init = [[0,1]]",
            "$ from [1,1] on\nLETTING init be [[0, 1; int(1..2)]; int(1..1)]\nletting blocks=[[3,1]] $ one\nletting n be 3",
            "ｎ＝３\ninit = [[０，１]]\nblocks = [[３，１]]",
            "init = [[0,1]]\nletting n = 3\nblocks = [[3,1]]",
        ],
    );
}

#[test]
fn free_squares_may_be_blank_or_any_usual_symbol() {
    assert_all_read_as(
        ".Q..\n....\n....\n....\n",
        &[
            "\tQ\t\t\r\n\t\t\t\r\n\t\t\t\r\n\t\t\t\r\n",
            ",Q,,\n,,,\n,,,\n,,,",
            ",1,,\n,,,\n,,,\n,,,",
            "\"\",\"Q\",\"\",\"\"\n\"\",\"\",\"\",\"\"\n\"\",\"\",\"\",\"\"\n\"\",\"\",\"\",\"\"\n",
            "|   | Q |   |   |\n|   |   |   |   |\n|   |   |   |   |\n|   |   |   |   |\n",
            "_ Q _ _\n_ _ _ _\n_ _ _ _\n_ _ _ _\n",
            "-Q--\n----\n----\n----\n--------\n",
            "0 1 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n",
            "4\n0100\n0000\n0000\n0000\n",
            "4 . Q . .\n3 . . . .\n2 . . . .\n1 . . . .\n  a b c d\n",
            "# Q1\n.Q..\n....\n....\n....\n",
            r#"[".Q..", "....", "....", "...."]"#,
            "[[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]",
            "['.', 'Q', '.', '.']\n['.', '.', '.', '.']\n['.', '.', '.', '.']\n['.', '.', '.', '.']",
            "“– Q – –”\n“– – – –”\n“– – – –”\n“– – – –”",
            "| |a|b|c|d|\n|-|-|-|-|-|\n|4| |Q| | |\n|3| | | | |\n|2| | | | |\n|1| | | | |",
            "| |Q| | |\n|-|-|-|-|\n| | | | |\n| | | | |\n| | | | |",
            "1Q2/4/4/4 w - - 0 1",
        ],
    );
    assert_all_read_as("Q..\n...\n...\n", &["Q,,\n,,\n,,", "1,,\n,,\n,,", "100\n000\n000"]);
    assert_all_read_as("*\n", &["*", "1\n*\n"]);
    let ten_rows = "*.........\n".repeat(10);
    assert_all_read_as(&ten_rows, &[&format!("10\n{ten_rows}")]);
}

#[test]
fn first_numdiags_diagonals_are_blocked() {
    assert_all_read_as(
        ".*..\n*...\n*...\n.*..\n",
        &[
            "n =  4\nnumdiags =  2\ndiags =  [[1, 1], [5, 0], [3, 0]]\n",
            "letting diags = [[5,0],[1,1]]\nletting n = 4",
        ],
    );
    assert_all_read_as("..*\n...\n..*\n", &["n = 3\ndiags = [[0,0],[4,1]]"]);
}

#[test]
fn error_names_its_line_and_cause() {
    for (text, start) in [
        ("", "there is no board"),
        ("...\n.?.\n...", "line 2: '?' is not a square"),
        ("...\n..\n...", "line 2: this row has 2 squares, but the first has 3"),
        ("...\n...", "line 2: the board ends after 2 rows"),
        ("..\n..\n..", "line 3: this is row 3"),
        ("4\n...\n...\n...", "line 1: this says that n is 4"),
        ("Q..\n...\n..Q", "line 3: the queens placed on a3 (r1c1) and c1 (r3c3)"),
        (
            ",Q,,\n,,,\n",
            "line 2: the board ends after 2 rows of 4 squares, so its size is ambiguous",
        ),
        ("\t\tQ", "line 1: the board ends after 1 row"),
        ("  Q \n    \n    \n    ", "line 1: spaces do not show"),
        ("######\n#.Q..#\n#....#\n#....#\n#....#\n######", "line 1: the size is ambiguous"),
        ("letting n = 3\nletting blocks = [[0,1]]", "line 2: `blocks` counts from 1"),
        ("letting n = 3\nletting init = [\n[0,3]]", "line 3: `init` counts from 0"),
        ("letting n = 3\nletting blocks = [[1,1],\n[2", "line 3: expected"),
        ("letting n = 3\nletting blocks = [; int [[1,1]] )]", "line 2: expected `(`"),
        ("letting n = 3\nletting walls = [[1,1]]", "line 2: `walls` is not"),
        ("queens at [[0,1]]\nletting n = 3", "line 1: `queens` is not"),
        ("letting n = 3\nletting init = []\nletting init = []", "line 3: `init` is given twice"),
        ("n = 3\ndiags = [[5,0]]", "line 2: [5,0] is not a diagonal"),
        ("n = 3\ndiags = [[1,2]]", "line 2: [1,2] is not a diagonal"),
        ("n = 3\nnumdiags = 2\ndiags = [[1,1]]", "line 3: `numdiags` is 2, but `diags` lists 1"),
        ("letting blocks = []", "line 1: `letting n"),
    ] {
        let error = read_as_grid(text).unwrap_err();
        assert!(error.starts_with(start), "{text:?}: {error}");
    }
}

#[test]
fn files_past_the_limits_are_refused() {
    assert!(matches!(read_puzzle(std::io::repeat(b'.')), Err(PuzzleFileError::TooLarge)));
    let long_diagonal = "n = 1000000000\ndiags = [[999999999,0]]".as_bytes();
    assert!(matches!(read_puzzle(long_diagonal), Err(PuzzleFileError::TooManySquares)));
    let all_blocked = ("*".repeat(2001) + "\n").repeat(2001);
    assert!(matches!(read_puzzle(all_blocked.as_bytes()), Err(PuzzleFileError::TooManySquares)));
}

#[test]
fn each_limit_is_exact() {
    let pad_with = |padding: &str, count| format!("*\n{}", padding.repeat(count));
    assert_all_read_as("*\n", &[&pad_with("note\n", 99_999)]);
    assert!(read_as_grid(&pad_with("note\n", 100_000)).unwrap_err().contains("100000 lines"));
    assert_all_read_as("*\n", &[&pad_with("a", 1 << 20)]);
    assert!(read_as_grid(&pad_with("a", (1 << 20) + 1)).unwrap_err().contains("1 MiB for a row"));

    let create_fen = |size: usize| vec![size.to_string(); size].join("/");
    assert_eq!(read_puzzle(create_fen(255).as_bytes()).unwrap().size(), 255);
    assert!(read_as_grid(&(create_fen(255) + "/1")).unwrap_err().contains("up to n = 255"));

    assert_eq!(read_puzzle("letting n = 1000000000".as_bytes()).unwrap().size(), 1_000_000_000);
    assert!(read_as_grid("letting n = 1000000001").unwrap_err().contains("0 to 1000000000"));

    let read_diagonal = |length: usize| {
        read_puzzle(format!("n = 5000000\ndiags = [[{},1]]", length - 1).as_bytes())
    };
    assert_eq!(read_diagonal(4_000_000).unwrap().blocked().len(), 4_000_000);
    assert!(matches!(read_diagonal(4_000_001), Err(PuzzleFileError::TooManySquares)));
}
