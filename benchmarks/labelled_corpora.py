"""Corpora for judging a ranking, each with the expressions that count as right."""

import csv
import gzip
import lzma
import zipfile

import numpy as np

import fastcolloc as fc


def read_wordnet(data):
    with gzip.open(data / "gold" / "wordnet-multiwords.tsv.gz", "rt", encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {tuple(row["expression"].split()) for row in rows}


def read_books(data):
    """One document a book, with a gap after each paragraph."""
    paragraphs = fc.read(data / "english.txt.xz")
    with (data / "english.books.tsv").open(encoding="utf-8") as file:
        firsts = [int(book["first_line"]) - 1 for book in csv.DictReader(file, delimiter="\t")]
    ids = np.insert(paragraphs.ids, paragraphs.offsets[1:], -1)
    edges = np.array([*firsts, len(paragraphs)])
    offsets = paragraphs.offsets[edges] + edges
    return fc.Corpus.from_ids(ids, offsets, vocabulary=paragraphs.vocabulary)


def read_speeches(data):
    return fc.read(data / "speeches.jsonl.xz", column="text")


def open_nltk_corpus(nltk_data, name):
    """conda-forge's nltk_data has folders, and NLTK's downloader may leave a zip file."""
    folder = nltk_data / "corpora" / name
    return folder if folder.is_dir() else zipfile.Path(folder.with_suffix(".zip"), f"{name}/")


def read_texts(files):
    return [file.read_text("latin-1") for file in sorted(files, key=lambda file: file.name)]


def read_brown(nltk_data):
    """One document a sample, without its tags."""
    files = [file for file in open_nltk_corpus(nltk_data, "brown").iterdir() if len(file.name) == 4]
    return fc.Corpus.from_texts(
        " . ".join(
            " ".join(token.rpartition("/")[0] for token in line.split())
            for line in text.splitlines()
        )
        for text in read_texts(files)
    )


def read_reuters(nltk_data):
    """One document a story."""
    folder = open_nltk_corpus(nltk_data, "reuters")
    files = [*(folder / "training").iterdir(), *(folder / "test").iterdir()]
    return fc.Corpus.from_texts(read_texts(files))


def read_chinese(data):
    """The treebank's sentences as characters, and the words that its annotators cut them into."""
    sentences = fc.read(
        data / "formats" / "zh_gsdsimp-ud-dev.conllu.gz", punctuation="keep", tag=None
    )
    corpus = fc.Corpus.from_texts(map("".join, sentences), tokenizer="characters")
    return corpus, {tuple(word.lower()) for word in sentences.vocabulary.forms}


def read_korean(data):
    """One review in four as characters, and the nouns that Kiwi found in them."""
    with lzma.open(data / "korean.txt.xz", "rt", encoding="utf-8", newline="\n") as file:
        corpus = fc.Corpus.from_texts(list(file)[::4], tokenizer="characters")
    tagged = fc.read(data / "korean-tagged.txt.xz", format="tagged").vocabulary
    nouns = [word.rpartition("/")[0] for word in tagged if word.endswith(("/NNG", "/NNP"))]
    return corpus, {tuple(noun.lower()) for noun in nouns}
