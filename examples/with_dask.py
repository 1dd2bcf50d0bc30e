"""Grades a folder of Parquet files of Sudoku responses with Dask, a partition at a time.

python examples/with_dask.py FOLDER    # with the columns `prompt` and `response`

It starts a cluster on this machine. To use yours, give `Client` its address, and install the wheel on its workers.
"""

import json
import sys

import dask.dataframe
import pandas
from distributed import Client, LocalCluster
from puzzle_batch import sudoku

GRADED = {"status": "string", "clues": "Int64", "detail": "string", "passed": "bool"}


def grade(partition: pandas.DataFrame) -> pandas.DataFrame:
    # Dask's workers already take the cores, so each call works on one thread.
    rows = sudoku.check(partition["prompt"], partition["response"], extract="tag", jobs=1)
    return pandas.DataFrame(rows, index=partition.index).astype(GRADED)


def main(folder: str) -> None:
    with LocalCluster(host="127.0.0.1", n_workers=2, dashboard_address=None) as cluster, Client(cluster):
        graded = dask.dataframe.read_parquet(folder).map_partitions(grade, meta=GRADED)
        print(json.dumps(graded["status"].value_counts().compute().to_dict()))


if __name__ == "__main__":
    main(sys.argv[1])
