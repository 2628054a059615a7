//! CoNLL-U, the format of the Universal Dependencies treebanks.

use super::Output;
use crate::error::{Error, Result};
use crate::formats::input::InputFile;
use crate::model::{Sentence, Tag, Text, Token};

enum Id {
    Word(u32),
    /// A written token that stands for the words from the first to the last.
    Span(u32, u32),
    EmptyNode,
}

impl Id {
    fn parse(id: &str) -> Option<Self> {
        if let Ok(number) = id.parse() {
            return Some(Self::Word(number));
        }
        let (first, last) = id.split_once(['-', '.'])?;
        let (first, last) = (first.parse().ok()?, last.parse().ok()?);
        Some(if id.contains('-') { Self::Span(first, last) } else { Self::EmptyNode })
    }
}

pub(super) fn is_token_line(line: &str) -> bool {
    columns(line).is_some_and(|columns| Id::parse(columns[0]).is_some())
}

/// The ten columns of a token line. Empty ones after them are let pass.
fn columns(line: &str) -> Option<[&str; 10]> {
    let (mut columns, mut count, mut start) = ([""; 10], 0, 0);
    // Columns are so short that a plain loop beats a vectorised search.
    for (at, &byte) in line.as_bytes().iter().enumerate() {
        if byte == b'\t' {
            columns[count] = &line[start..at];
            (count, start) = (count + 1, at + 1);
            if count == 9 {
                columns[9] = line[start..].trim_ascii_end();
                return (!columns[9].as_bytes().contains(&b'\t')).then_some(columns);
            }
        }
    }
    None
}

/// The tag that a universal part of speech stands for.
pub(super) fn universal_tag(upos: &str) -> Option<Tag> {
    Some(match upos {
        "NOUN" => Tag::Noun,
        "PROPN" => Tag::ProperNoun,
        "VERB" => Tag::Verb,
        "ADJ" => Tag::Adjective,
        "ADV" => Tag::Adverb,
        "ADP" | "AUX" | "CCONJ" | "CONJ" | "DET" | "INTJ" | "NUM" | "PART" | "PRON" | "PUNCT" | "SCONJ" | "SYM"
        | "X" => Tag::Other,
        _ => return None,
    })
}

/// Whether a text file begins with a treebank's first sentence, as the copy in a treebank's release does.
pub(super) fn has_text_of(treebank: &InputFile, text: &InputFile) -> Result<bool> {
    let unspaced = |text: &str| text.split_whitespace().collect::<String>();
    let head = treebank.head(30)?;
    let opening = match head.iter().find_map(|line| sentence_text(line.strip_prefix('#')?)) {
        Some(sentence) => unspaced(sentence),
        None => head.iter().filter_map(|line| columns(line)).take(3).map(|row| unspaced(row[1])).collect(),
    };
    Ok(!opening.is_empty() && unspaced(&text.head(30)?.concat()).starts_with(&opening))
}

/// The sentence in a comment, if it is the `text` one.
fn sentence_text(comment: &str) -> Option<&str> {
    let text = comment.trim_start().strip_prefix("text")?.trim_start().strip_prefix('=')?.trim();
    (!text.is_empty()).then_some(text)
}

#[derive(Default)]
struct Builder {
    sentence: Sentence,
    /// Whether `# text` gave the text, which is otherwise put together from the tokens.
    has_text: bool,
    needs_space: bool,
    last_word: u32,
    /// The last word that a written token has already put into the text.
    written_until: u32,
}

impl Builder {
    fn finish(&mut self, output: &mut Output<'_>) -> Result<()> {
        if !self.sentence.tokens.is_empty() {
            output.emit(&mut self.sentence)?;
            (self.sentence.line, self.has_text, self.needs_space, self.last_word, self.written_until) =
                (0, false, false, 0, 0);
        }
        Ok(())
    }

    fn start_at(&mut self, line: u64) {
        if self.sentence.line == 0 {
            self.sentence.line = line;
        }
    }

    fn write(&mut self, form: &str, misc: &str) {
        if !self.has_text {
            self.sentence.text.extend([if self.needs_space { " " } else { "" }, form]);
            self.needs_space = !misc.contains("SpaceAfter=No");
        }
    }
}

/// A sentence ends where the next one's comments or numbering begin, so a blank line too many or too few does no harm.
pub(super) fn read(output: &mut Output<'_>) -> Result<()> {
    let (file, mut builder, mut begun) = (output.file, Builder::default(), false);
    let mut lines = file.line_reader()?;
    while let Some((number, line)) = lines.next()? {
        let line = line.trim_ascii_start();
        if line.is_empty() {
            continue;
        }
        if let Some(comment) = line.strip_prefix('#') {
            builder.finish(output)?;
            builder.start_at(number);
            if let Some(text) = sentence_text(comment) {
                text.clone_into(&mut builder.sentence.text);
                builder.has_text = true;
            }
            continue;
        }
        let Some((id, [_, form, lemma, upos, .., misc])) =
            columns(line).and_then(|row| Some((Id::parse(row[0])?, row)))
        else {
            if begun || builder.sentence.line != 0 || line.trim_end().contains('\t') || number > 5 {
                return Err(file.locate(malformed(line), number));
            }
            output.skip("a title above the sentences", number);
            continue;
        };
        begun = true;
        let (Id::Word(first) | Id::Span(first, _)) = id else { continue };
        if first <= builder.last_word {
            builder.finish(output)?;
        }
        builder.start_at(number);
        if first > builder.written_until {
            builder.write(form, misc);
        }
        if let Id::Span(_, last) = id {
            builder.written_until = last;
            continue;
        }
        builder.last_word = first;
        let tag = universal_tag(upos.trim_ascii());
        if tag.is_none() && upos != "_" {
            output.report.flaw("a part of speech that is not a universal one, read as none", file.name(), number);
        }
        let lemma = if lemma == "_" { Text::default() } else { lemma.into() };
        builder.sentence.tokens.push(Token { form: form.into(), lemma, tag });
    }
    builder.finish(output)
}

fn malformed(line: &str) -> Error {
    match line.trim_end().split('\t').count() {
        10 => Error::input("the line does not begin with a token's number")
            .help("number the words of each sentence from 1"),
        count => Error::input(format!("a CoNLL-U token has 10 tab-separated columns, and this line has {count}"))
            .help("write _ for an empty column, and begin a comment with #"),
    }
}
