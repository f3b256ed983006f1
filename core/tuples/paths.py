"""Paths through a constituency tree, as in Figure 3 of Qiu et al."""

from collections.abc import Sequence

from ..parsing.parse import Tree

REACH = 4  # tags from the unpaired target


def tree_path(tree: Tree, source: int, targets: Sequence[int]) -> tuple[list[str], list[int]]:
    """Steps and nodes from a token to the target with the closest shared ancestor, or to the root if there is none."""
    up, down = tree.ancestry(source), list[int]()
    routes = []
    for target in targets:
        if target != source:
            above = tree.ancestry(target)
            shared = next(node for node in above if node in up)
            routes.append((up.index(shared), above.index(shared), abs(target - source), above))
    if routes:
        rise, fall, _, above = min(routes)
        up, down = up[: rise + 1], above[:fall][::-1]
    return [f"↑{tree.labels[node]}" for node in up] + [f"↓{tree.labels[node]}" for node in down], up + down


def path_ngrams(path: str) -> list[str]:
    steps = path.split()[:REACH]
    return [" ".join(steps[i:j]) for i in range(len(steps)) for j in range(i + 1, len(steps) + 1)]
