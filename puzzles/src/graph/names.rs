//! What a graph's nodes are called.

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexSet;
use unicode_normalization::UnicodeNormalization;

/// A near name is looked for among no more than so many.
const MOST_COMPARED: usize = 5000;

#[derive(Clone, Debug)]
pub(super) enum Names {
    /// So many nodes, counted from 1.
    Numbers(usize),
    Words(IndexSet<Box<str>>),
}

/// Without the `.0` that a table of data gives a column of whole numbers.
pub(super) fn plain(name: &str) -> &str {
    name.strip_suffix(".0").filter(|whole| whole.parse::<i64>().is_ok()).unwrap_or(name)
}

/// The same, with its accents in one form.
pub(super) fn normal(name: &str) -> Cow<'_, str> {
    if name.is_ascii() { plain(name).into() } else { name.nfc().collect() }
}

/// Two names that may be one node in two spellings.
pub(super) fn twins(words: &IndexSet<Box<str>>) -> Option<[usize; 2]> {
    let loose = |word: &str| {
        let word = word.nfkc().collect::<String>().to_lowercase();
        let word = Vec::from_iter(word.trim_end_matches('.').split_whitespace()).join(" ");
        word.parse::<i64>().map_or(word, |number| number.to_string())
    };
    let mut others = HashMap::new();
    words.iter().enumerate().find_map(|(node, word)| {
        let key = Some(loose(word)).filter(|key| *key != **word)?;
        let twin = words.get_index_of(key.as_str()).or_else(|| others.insert(key, node))?;
        Some([twin.min(node), twin.max(node)])
    })
}

impl Names {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(count) => *count,
            Self::Words(words) => words.len(),
        }
    }

    pub fn of(&self, node: u32) -> Cow<'_, str> {
        match self {
            Self::Numbers(_) => (node + 1).to_string().into(),
            Self::Words(words) => (*words[node as usize]).into(),
        }
    }

    /// The node of this name, or else why there is none.
    pub fn find(&self, name: &str) -> Result<u32, String> {
        match self {
            Self::Numbers(count) => {
                let node = plain(name).parse::<u32>().ok().filter(|&node| (1..=*count).contains(&(node as usize)));
                node.map(|node| node - 1)
                    .ok_or_else(|| format!("`{name}` is no node; they are numbered from 1 to {count}"))
            }
            Self::Words(words) => words.get_index_of(&*normal(name)).map(|node| node as u32).ok_or_else(|| {
                let likeness = |word: &str| strsim::jaro(&word.to_lowercase(), &name.to_lowercase());
                let near = words.iter().take(MOST_COMPARED).filter(|word| word.len().max(name.len()) < 100);
                let nearest = near.map(|word| (likeness(word), word)).max_by(|one, other| one.0.total_cmp(&other.0));
                let nearest = nearest.filter(|&(likeness, _)| likeness > 0.85 && name.contains(char::is_alphabetic));
                format!(
                    "no edge has a node `{name}`{}",
                    nearest.map(|(_, word)| format!("; did you mean `{word}`?")).unwrap_or_default()
                )
            }),
        }
    }
}
