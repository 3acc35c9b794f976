"""How often `Predictor` gives the words and verbs that AllenNLP's SRL predictor would."""

from collections import Counter

import spacy

from benchmarks import bundled
from benchmarks.reporting import percent, print_table
from srl_plugin import Predictor
from srl_plugin.annotation.text import align_words
from srl_plugin.scoring.tally import Tally


def main() -> None:
    """AllenNLP takes each word for a verb that en_core_web_sm tags VERB or AUX."""
    treebank = bundled.treebank("dev")
    texts = [sentence.text for sentence in treebank]
    answers = Predictor.from_path("en").predict_batch_json({"sentence": text} for text in texts)
    tagger = spacy.load("en_core_web_sm", disable=["ner", "parser"])
    same, verbs, differences = Counter(), Tally(), Counter()
    for doc, answer, gold in zip(tagger.pipe(texts), answers, treebank, strict=True):
        theirs = {token.idx for token in doc if token.pos_ in ("VERB", "AUX")}
        starts = [start for start, _ in align_words(answer["words"], doc.text)]
        ours = {starts[verb["tags"].index("B-V")] for verb in answer["verbs"]}
        same["verbs"] += ours == theirs
        same["words"] += answer["words"] == [token.text for token in doc if not token.is_space]
        verbs.compare(theirs, ours)
        tags = {start: tag for (start, _), tag in zip(gold.offsets, gold.pos, strict=True)}
        for start in ours ^ theirs:
            is_verb = tags.get(start, "").startswith(("VB", "MD"))
            differences["only ours" if start in ours else "only AllenNLP's", is_verb] += 1
    shares = (same["words"] / len(texts), same["verbs"] / len(texts), verbs.f1)
    print_table(("same words", "same verbs", "F1 of verbs"), [list(map(percent, shares))])
    print_table(
        ("verbs", "a verb in the treebank", "not a verb there"),
        (
            [side, differences[side, True], differences[side, False]]
            for side in ("only ours", "only AllenNLP's")
        ),
    )


if __name__ == "__main__":
    main()
