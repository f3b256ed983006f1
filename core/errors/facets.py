"""What an analysis is sliced by, and the causes of error that can really be seen in it."""

import re
from typing import Any

import msgspec

from ..analysis import Analysis
from ..evaluation.tuple_level import leftovers, unpaired_tuples
from ..recognizers.baselines import dice
from ..tuples.paths import REACH

WORD = re.compile(r"\w+")
PRONOUNS = frozenset("he she it they him her them his its their we us our i".split())
OF_KIND = {
    "negation": "negation or modality",
    "modality": "negation or modality",
    "number": "numbers",
    "date": "numbers",
    "name": "names",
}
# Non-literal language, role labelling and significance are in the paper's list too, but only a person can tell them.
TAGS = (
    "non-literal language", "syntactic distance", "phrases", "negation or modality", "role labelling", "significance",
    "numbers", "names", "pronouns",
)  # fmt: skip
NEGATION_OR_MODAL = frozenset("not no never t cannot may might could must should".split())


def facets(analysis: Analysis) -> dict[str, Any]:
    words = [set(WORD.findall(text.lower())) for text in (analysis.sentence1, analysis.sentence2)]
    top = analysis.differences[0] if analysis.differences else None
    overlap = dice(*words)
    return {
        "overlap": overlap,
        "unpaired": len(unpaired_tuples(analysis.differences)),
        "leftovers": msgspec.json.encode(leftovers(analysis.differences)).decode(),
        "path": " ".join(top.path.split()[:REACH]) if top else "",
        "predicate": top.predicate if top else "",
        "categories": ",".join(d.category for d in analysis.differences if d.significant),
        "suggestions": ",".join(sorted(_suggested_tags(analysis, words[0] ^ words[1], overlap))),
    }


def _suggested_tags(analysis: Analysis, differing: set[str], overlap: float) -> set[str]:
    """What is there in the pair, which is not to say that it caused the error."""
    tags = {OF_KIND[d.kind] for d in analysis.differences if d.kind in OF_KIND}
    unpaired = {d.tuples[0] for d in unpaired_tuples(analysis.differences)}
    signs = {
        "negation or modality": differing & NEGATION_OR_MODAL,
        "numbers": any(word[0].isdigit() for word in differing),
        "pronouns": differing & PRONOUNS,
        "phrases": any("_" in item.lemma for item in analysis.tuples if item.id in unpaired),
        "syntactic distance": overlap >= 0.6 and len(unpaired) > max(2 * len(analysis.pairings), 1),
    }
    return tags | {tag for tag, seen in signs.items() if seen}
