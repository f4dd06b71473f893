use queens_core::{
    Bounds, CONTINUE, Flow, Info, Observer, Puzzle, Search, Square, Steps, Strategy, squares,
};

pub struct Pairwise;

impl Strategy for Pairwise {
    fn info(&self) -> Info {
        Info {
            name: "pairwise",
            idea: "backtracking that tests a square against every queen",
            cost: "under n! nodes, O(n²) each",
            max_size: 32,
            quick_size: 10,
            constraints: true,
            lexicographic: true,
        }
    }

    fn bounds(&self) -> Option<Bounds> {
        let Bounds { time, space } = Bounds::BACKTRACKING;
        Some(Bounds { time: time.times_power(1), space })
    }
}

impl Search for Pairwise {
    const STEPS: Steps = Steps::Squares;

    fn search(&self, puzzle: &Puzzle, observer: &mut impl Observer) -> Flow {
        backtrack(puzzle, &mut Vec::new(), observer)
    }
}

fn backtrack(puzzle: &Puzzle, queens: &mut Vec<u32>, observer: &mut impl Observer) -> Flow {
    if queens.len() == puzzle.size() {
        return observer.solution(queens);
    }
    for column in 0..puzzle.size() {
        let square = Square::new(queens.len(), column);
        observer.test(square)?;
        if puzzle.allows(square) && !squares(queens).any(|queen| queen.attacks(square)) {
            queens.push(column as u32);
            observer.place(square, &format_args!("{queens:?}"))?;
            backtrack(puzzle, queens, observer)?;
            queens.pop();
            observer.lift(square, &format_args!("{queens:?}"))?;
        }
    }
    CONTINUE
}

#[test]
fn pairwise_conforms() {
    queens_conformance::assert_conforms(&queens_core::Solver::search(Pairwise));
}
