//! The one table of keywords. It proposes a number's meaning where no other size gives evidence.

/// Matched anywhere in a word, for plurals and compounds.
const SOLUTION_STEMS: &str =
    "solution soluc soluç soluz soluț lösung loesung oplossing rozwiąza çözüm решени 个解";
const SOLUTION_WORDS: &str =
    "sol sols ways way models answers arrangements placements configurations possibilities";
const TOTAL_WORDS: &str = "total count found answer ans result output totalnqueens";
/// Words that may stand between a number and its label.
const FILLER_WORDS: &str = "a all are board by different distinct exist for in is n no number of on possible problem queen queens size the there to unique valid x";
const STATISTIC_WORDS: &str = "s ms us µs μs ns sec secs second seconds millis milliseconds microseconds nanoseconds min minutes kb mb time elapsed took runtime nodes calls steps backtracks iterations iteration generation attempts tried tested checked visited explored conflicts threads seed partial candidate invalid rejected per version";
const REFERENCE_WORDS: &str = "expected expecting should known reference";
const NEGATION_WORDS: &str =
    "no not doesn cannot keine sin sem pas aucune nessuna geen brak yok нет";
const NO_SOLUTION_WORDS: &str =
    "no none null nil false impossible unsatisfiable unsat unsolvable infeasible";
const CLASS_STEMS: &str = "distinct uniq fundamental symmetr";
const ERROR_STEMS: &str = "error exception traceback fault panic usage invalid";

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// What a word in lower case says about a number beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keyword {
    Solutions,
    Total,
    Filler,
    Statistic,
    /// The number is what the program expects, not what it computed.
    Reference,
    Unknown,
}

pub fn classify_word(word: &str) -> Keyword {
    let lists = [
        (SOLUTION_WORDS, Keyword::Solutions),
        (TOTAL_WORDS, Keyword::Total),
        (FILLER_WORDS, Keyword::Filler),
        (STATISTIC_WORDS, Keyword::Statistic),
        (REFERENCE_WORDS, Keyword::Reference),
    ];
    match lists.into_iter().find(|(list, _)| is_listed(list, word)) {
        Some((_, keyword)) => keyword,
        None if SOLUTION_STEMS.split(' ').any(|stem| word.contains(stem)) => Keyword::Solutions,
        None => Keyword::Unknown,
    }
}

/// Returns whether `line`, in lower case, says that there is no solution.
pub fn states_no_solution(line: &str) -> bool {
    let words = Vec::from_iter(super::numbers::split_words(line));
    let has = |list: &str| words.iter().any(|word| is_listed(list, word));
    let names_solutions = words.iter().any(|word| classify_word(word) == Keyword::Solutions);
    let is_number_sign =
        line.contains("no.") || line.contains("no of") || words.last() == Some(&"no");
    ["[]", "()", "{}", "set()", "-1"].contains(&line.replace([' ', ';'], "").as_str())
        || words.len() == 1 && has(NO_SOLUTION_WORDS)
        || has(NEGATION_WORDS)
            && !is_number_sign
            && !has("more other further two")
            && (names_solutions || has("possible solvable"))
}

/// Returns whether `line` looks like an error message.
pub fn is_error_message(line: &str) -> bool {
    let line = line.to_lowercase();
    super::numbers::split_words(&line)
        .any(|word| ERROR_STEMS.split(' ').any(|stem| word.ends_with(stem) && word != "default"))
}

/// Returns whether `line` is a label such as `Nodes visited:` and one number.
pub fn is_statistic(line: &str) -> bool {
    let label = line.trim_end().trim_end_matches(|c: char| c.is_ascii_digit());
    let last_word = super::numbers::split_words(label).next_back();
    last_word.is_some_and(|word| is_listed(STATISTIC_WORDS, &word.to_lowercase()))
        && !label.contains(|c: char| c.is_ascii_digit())
}

/// Returns whether `line` speaks of solutions up to symmetry.
pub fn names_classes(line: &str) -> bool {
    let line = line.to_lowercase();
    CLASS_STEMS.split(' ').any(|stem| line.contains(stem))
}
