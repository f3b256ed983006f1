"""A dataset as a file in each of the export formats."""

import io

from ..formats.writing import workbook, write_csv, write_jsonl
from ..store.datasets import Dataset
from ..store.study import load_study
from ..store.users import Researcher
from .annotations import ANNOTATION_FIELDS, GOLD_FIELDS, annotation_records, gold_records


def export(lead: Researcher, dataset: Dataset, format: str, *, gold: bool = False, real_names: bool = False) -> bytes:
    """`real_names` concerns bundles, which are made to be published; the other formats always carry names."""
    if format == "bundle":
        from .bundle import write_bundle

        return write_bundle(lead, dataset, real_names=real_names)
    study = load_study(lead, dataset)
    if format == "xlsx":
        from pandas import DataFrame

        from ..agreement.report import agreement_report

        sheets = {"Annotations": DataFrame(annotation_records(study)), "Gold": DataFrame(gold_records(study))}
        return workbook(sheets | agreement_report(study).tables())
    records, out = gold_records(study) if gold else annotation_records(study), io.StringIO()
    if format == "csv":
        write_csv(records, out, records[0] if records else GOLD_FIELDS if gold else ANNOTATION_FIELDS)
    else:
        write_jsonl(records, out)
    return out.getvalue().encode()
