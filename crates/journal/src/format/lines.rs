//! The lines of format versions 1 and 2. These structs mirror the file, and use no type of the model.
//!
//! ```text
//! queens-journal 1 n=12 shard=1/1 CHECKSUM                   an open board
//! queens-journal 2 n=4 allowed=e,f,f,f shard=1/1 CHECKSUM    a constrained board
//! CE FIRST LAST VALUE CHECKSUM
//! ```

/// The first token of a header, in every version.
pub const MAGIC: &str = "queens-journal";
const OPEN_VERSION: u32 = 1;
const CONSTRAINED_VERSION: u32 = 2;
pub const VERSIONS: [u32; 2] = [OPEN_VERSION, CONSTRAINED_VERSION];
/// Far above any piece's value, and low enough that no sum of values overflows.
const MAX_VALUE: u128 = 1 << 96;

/// The fields of a header that identify the board.
pub struct BoardFields {
    pub size: u32,
    /// The allowed squares of each row; `None` in version 1.
    pub allowed_masks: Option<Vec<u32>>,
}

impl BoardFields {
    /// Returns `N` in version 1, and `N allowed=MASK,MASK,…` in version 2.
    pub fn serialize(&self) -> String {
        let Some(masks) = &self.allowed_masks else { return self.size.to_string() };
        let masks = Vec::from_iter(masks.iter().map(|mask| format!("{mask:x}")));
        format!("{} allowed={}", self.size, masks.join(","))
    }

    fn parse(tokens: &[&str]) -> Option<Self> {
        let size = tokens.first()?.strip_prefix("n=")?.parse().ok()?;
        let Some(allowed) = tokens.get(1) else { return Some(Self { size, allowed_masks: None }) };
        let masks = allowed.strip_prefix("allowed=")?.split(',');
        let masks = masks.map(|mask| u32::from_str_radix(mask, 16).ok()).collect::<Option<_>>()?;
        Some(Self { size, allowed_masks: Some(masks) })
    }
}

pub struct HeaderLine {
    pub board: BoardFields,
    pub shard_index: u32,
    pub shard_count: u32,
}

impl HeaderLine {
    pub fn serialize(&self) -> String {
        let Self { board, shard_index, shard_count } = self;
        let version =
            if board.allowed_masks.is_some() { CONSTRAINED_VERSION } else { OPEN_VERSION };
        let board = board.serialize();
        let text = format!("{MAGIC} {version} n={board} shard={shard_index}/{shard_count}");
        format!("{text} {:08x}\n", crc32fast::hash(text.as_bytes()))
    }

    /// Returns `None` unless `tokens` are exactly those of a serialized header.
    pub fn parse(tokens: &[&str]) -> Option<Self> {
        let [_, _, board @ .., shard, _] = tokens else { return None };
        let (shard_index, shard_count) = shard.strip_prefix("shard=")?.split_once('/')?;
        let line = Self {
            board: BoardFields::parse(board)?,
            shard_index: shard_index.parse().ok()?,
            shard_count: shard_count.parse().ok()?,
        };
        has_tokens(&line.serialize(), tokens).then_some(line)
    }
}

pub struct RecordLine {
    pub ce: u32,
    pub first: u32,
    pub last: u32,
    pub value: u128,
}

impl RecordLine {
    /// The checksum covers `board_text`, from [`BoardFields::serialize`], so that a line from a count
    /// of another board fails it.
    pub fn serialize(&self, board_text: &str) -> String {
        let Self { ce, first, last, value } = self;
        let text = format!("{ce} {first} {last} {value}");
        format!("{text} {:08x}\n", crc32fast::hash(format!("{board_text} {text}").as_bytes()))
    }

    pub fn parse(tokens: &[&str], board_text: &str) -> Result<Self, &'static str> {
        let line = Self::parse_fields(tokens).ok_or("it is not four numbers and a checksum")?;
        let is_valid = has_tokens(&line.serialize(board_text), tokens);
        is_valid.then_some(line).ok_or("it does not match its checksum")
    }

    fn parse_fields(tokens: &[&str]) -> Option<Self> {
        let [ce, first, last, value, _] = tokens else { return None };
        Some(Self {
            ce: ce.parse().ok()?,
            first: first.parse().ok()?,
            last: last.parse().ok()?,
            value: value.parse().ok().filter(|&value| value < MAX_VALUE)?,
        })
    }
}

fn has_tokens(text: &str, tokens: &[&str]) -> bool {
    text.split_whitespace().eq(tokens.iter().copied())
}
