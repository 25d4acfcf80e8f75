"""A tree's nodes as rows of the table `nodes`, and back. Players count from 1 there."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from matrixgames.games.trees.structure import CHANCE, LEAF, OnDemand, offsets
from matrixgames.games.trees.tree import NodeArrays
from matrixgames.pipeline.store import schema


def to_table(case: str, tree: NodeArrays) -> pa.Table:
    size, movers = len(tree.movers), tree.movers
    columns = [
        pa.repeat(case, size),
        pa.array(np.arange(size)),
        pa.array(movers + 1, mask=movers >= CHANCE),
        *(pa.array(tree.entries, mask=~own) for own in (movers < CHANCE, movers == CHANCE, movers == LEAF)),
        pa.array(iter(tree.labels), pa.string()),
        pa.ListArray.from_arrays(tree.starts.astype(np.int32), tree.children),
    ]
    return pa.table(columns, schema.NODES.names).cast(schema.NODES)


def by_case(nodes: pa.Table) -> dict[str, NodeArrays]:
    runs = pc.run_end_encode(nodes["case"].combine_chunks())
    cases, ends = runs.values.to_pylist(), runs.run_ends.to_pylist()
    return {case: _from_table(nodes[start:end]) for case, start, end in zip(cases, [0, *ends], ends)}


def _from_table(nodes: pa.Table) -> NodeArrays:
    player, infoset, lottery, outcome = (
        nodes[name].fill_null(-1).to_numpy() for name in ("player", "infoset", "lottery", "outcome")
    )
    lists, labels = nodes["children"].combine_chunks(), nodes["label"]
    return NodeArrays(
        movers=np.select([lottery >= 0, outcome >= 0], [CHANCE, LEAF], player - 1).astype(np.int8),
        entries=np.max([infoset, lottery, outcome], axis=0),
        starts=offsets(lists.value_lengths().to_numpy()),
        children=np.array(lists.flatten().to_numpy()),
        labels=OnDemand(len(labels), lambda node: labels[node].as_py()),
    )
