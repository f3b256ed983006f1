"""What every parser gives: tokens with dependencies, and a constituency tree.

Dependencies follow spaCy's English scheme, in which a preposition heads its noun and a copula its predicative.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct


class Token(Struct, array_like=True, gc=False):
    i: int
    text: str
    start: int
    end: int
    lemma: str
    tag: str
    dep: str
    head: int  # -1 for the root of a sentence

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith("VB")

    @property
    def is_word(self) -> bool:
        return self.dep != "punct" and (self.text in "$%€£" or any(c.isalnum() for c in self.text))


class Phrase(NamedTuple):
    """A tree under construction; an int child is a token's number."""

    label: str
    children: "list[Phrase | int]"


class Tree(Struct, gc=False):
    """Nodes in reading order, the root first. `leaves` holds each token's (node, start, end)."""

    labels: list[str]
    parents: list[int]
    leaves: list[tuple[int, int, int]]

    @classmethod
    def of(cls, root: Phrase, tokens: list[Token]) -> "Tree":
        tree = cls([], [], [])
        pending: list[tuple[Phrase | int, int]] = [(root, -1)]
        while pending:
            item, parent = pending.pop()
            node = len(tree.labels)
            tree.parents.append(parent)
            if isinstance(item, int):
                tree.labels.append(tokens[item].tag)
                tree.leaves.append((node, tokens[item].start, tokens[item].end))
            else:
                tree.labels.append(item.label)
                pending += [(child, node) for child in reversed(item.children)]
        return tree

    def ancestry(self, token: int) -> list[int]:
        """The nodes from a token's tag up to the root."""
        nodes = [self.leaves[token][0]]
        while nodes[-1]:
            nodes.append(self.parents[nodes[-1]])
        return nodes


class Parse(Struct, dict=True):
    text: str
    tokens: list[Token]
    tree: Tree

    @cached_property
    def _dependents(self) -> list[list[Token]]:
        return dependents(self.tokens)

    def children(self, token: Token, *deps: str) -> list[Token]:
        found = self._dependents[token.i]
        return [child for child in found if child.dep in deps] if deps else found

    def child(self, token: Token, *deps: str) -> Token | None:
        for child in self._dependents[token.i]:
            if child.dep in deps:
                return child
        return None

    def head(self, token: Token) -> Token | None:
        return self.tokens[token.head] if token.head >= 0 else None

    def ancestors(self, token: Token) -> Iterator[Token]:
        while token.head >= 0:
            token = self.tokens[token.head]
            yield token

    def subtree(self, token: Token) -> list[Token]:
        found = [token]
        for member in found:
            found += self._dependents[member.i]
        return sorted(found, key=lambda member: member.i)

    def token_at(self, offset: int) -> Token:
        """The token that holds a character, or else the next one."""
        return next((token for token in self.tokens if token.end > offset), self.tokens[-1])


def dependents(tokens: list[Token]) -> list[list[Token]]:
    """Each token's dependents, then the roots."""
    found: list[list[Token]] = [[] for _ in range(len(tokens) + 1)]
    for token in tokens:
        found[token.head].append(token)
    return found
