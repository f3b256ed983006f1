"""How far each annotator has come, and how quickly."""

from pandas import DataFrame
from sqlalchemy import select

from ..store import tables as t
from ..store.datasets import Dataset
from ..store.users import Researcher, display_names

COLUMNS = ["annotator", "done", "skipped", "flagged", "retractions", "median seconds a pair"]


def team_progress(lead: Researcher, dataset: Dataset) -> DataFrame:
    columns = t.annotations.c["user_id", "pair_id", "state", "flagged", "seconds"]
    query = select(*columns).join(t.pairs).where(t.pairs.c.dataset_id == dataset.id, t.annotations.c.state != "gold")
    work = DataFrame(list(map(tuple, lead.store.rows(query.order_by(t.annotations.c.id)))), columns=columns.keys())
    names, rows = display_names(lead.store), []
    for _, own in work.groupby("user_id"):
        confirmed = own[own["state"] == "confirmed"]
        skipped = own[(own["state"] == "skipped") & ~own["pair_id"].isin(confirmed["pair_id"])]
        first = confirmed.drop_duplicates("pair_id")["seconds"]
        rows.append(
            (
                names[own["user_id"].iloc[0]],
                len(first),
                skipped["pair_id"].nunique(),
                confirmed.drop_duplicates("pair_id", keep="last")["flagged"].sum(),
                (own["state"] == "retracted").sum(),
                first[first > 0].median(),
            )
        )
    return DataFrame(rows, columns=COLUMNS).round(1)
