"""From a file to a table, and from a table to the rows that a model is fitted on."""

from boundarylab.data.decoding import ENCODINGS
from boundarylab.data.limits import MAX_CLASSES
from boundarylab.data.problem import Problem, fill_missing, make_problem
from boundarylab.data.reader import read_table
from boundarylab.data.samples import SAMPLES, Sample
from boundarylab.data.separator import SEPARATORS
from boundarylab.data.suggest import is_measurement, suggest_features, suggest_target
from boundarylab.data.table import Reading, Table

__all__ = [
    "ENCODINGS",
    "MAX_CLASSES",
    "SAMPLES",
    "SEPARATORS",
    "Problem",
    "Reading",
    "Sample",
    "Table",
    "fill_missing",
    "is_measurement",
    "make_problem",
    "read_table",
    "suggest_features",
    "suggest_target",
]
