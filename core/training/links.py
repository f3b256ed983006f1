"""What the default recognizer's pairing step learns from: word alignments, and made-up pairs of unrelated events."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..analysis import Range
from ..pairs import Pair
from ..problems import UserError
from ..recognizers.base import Candidate, Evidence
from ..recognizers.model import Instance
from ..recognizers.two_phase.recognizer import TwoPhase
from .papers import gathered


def read_links(path: Path) -> list[dict[str, Any]]:
    """JSON Lines with sentence1, sentence2, and "sure" and "possible" lists of [[start, end], [start, end]]."""
    try:
        records = [json.loads(line) for line in path.read_text("utf-8-sig").splitlines() if line.strip()]
        return [{name: record[name] for name in ("sentence1", "sentence2", "sure", "possible")} for record in records]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise UserError(
            f"{path} is not a file of word links with sentence1, sentence2, sure and possible ({error!r})."
        ) from error


def _linked_instances(evidence: Sequence[Evidence], records: Sequence[dict[str, Any]]) -> list[Instance]:
    def linked(candidate: Candidate, evidence: Evidence, record: dict[str, Any]) -> bool:
        a, b = evidence.by_id[candidate.a].predicate, evidence.by_id[candidate.b].predicate
        return any(
            a.overlaps(Range(*one)) and b.overlaps(Range(*other)) for one, other in record["sure"] + record["possible"]
        )

    return [
        Instance(c.features, float(linked(c, e, record)))
        for e, record in zip(evidence, records, strict=True)
        for c in e.candidates
    ]


def _short_clauses(evidence: Evidence) -> Iterator[tuple[str, str]]:
    """The subject, and the past-tense verb with what it acts on."""
    parse = evidence.parses["a"]
    for item in evidence.tuples:
        roles = {argument.role: argument for argument in item.arguments}
        if item.side == "a" and parse.tokens[item.token].tag == "VBD" and {"ARG0", "ARG1"} <= roles.keys():
            subject = parse.text[roles["ARG0"].start : roles["ARG0"].end]
            deed = parse.text[item.predicate.start : roles["ARG1"].end]
            if subject.count(" ") < 4 and 0 < deed.count(" ") < 7:
                yield subject[0].upper() + subject[1:], deed


def pairing_instances(recognizer: TwoPhase, records: Sequence[dict[str, Any]]) -> list[Instance]:
    """Linked corpora hold only paraphrases, where whatever stands in the same place belongs together. So pairs are
    added that begin alike and go on with unrelated events, in long sentences and in short ones."""
    evidence = gathered(recognizer, [Pair(record["sentence1"], record["sentence2"]) for record in records])
    rng, clauses = random.Random(0), [clause for e in evidence for clause in _short_clauses(e)]
    made = [
        ([record[name].rstrip(" .") + ", and " for name in ("sentence1", "sentence2")],
         [other["sentence1"] for other in rng.sample(records, 2)])
        for record in records[::2]
    ]  # fmt: skip
    made += [
        ([head] * 2, [f"{other}." for _, other in rng.sample(clauses, 2)])
        for subject, deed in (clauses if len(clauses) > 1 else ())
        for head in (f"{subject} ", f"{subject} {deed} and ")
    ]
    pairs = [Pair(heads[0] + tails[0], heads[1] + tails[1]) for heads, tails in made]
    unrelated = [
        Instance(c.features, 0.0)
        for e, (heads, _) in zip(gathered(recognizer, pairs), made, strict=True)
        for c in e.candidates
        if all(e.by_id[id].predicate.start >= len(head) for id, head in zip((c.a, c.b), heads, strict=True))
        and "same lemma" not in c.features
    ]
    return _linked_instances(evidence, records) + unrelated
