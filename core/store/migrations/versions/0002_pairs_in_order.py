"""An index that reads a dataset's pairs in the order in which they lie on disk."""

from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_index("ix_pairs_dataset", "pairs", ["dataset_id", "id"])
