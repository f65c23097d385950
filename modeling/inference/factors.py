"""Walking a clique together with one of its factors: a sliced table, or a message.

A clique is walked in blocks. `scratch.offsets` lists where the factor keeps each cell of a block, and then where
each block starts, so the innermost loop is one look-up a cell whatever the shapes are.
"""

import numpy as np

from modeling.inference.compiling import inlined
from modeling.inference.layout import Graph, Scratch

_BLOCK = 64


@inlined
def select_table(graph: Graph, scratch: Scratch, variable: int) -> None:
    for place in range(graph.nodes[variable].first, graph.nodes[variable].last):
        member = graph.members[place]
        slot = scratch.slots[member.variable]
        slot.stride = member.stride * slot.free


@inlined
def select_message(graph: Graph, scratch: Scratch, sender: int) -> None:
    stride = 1
    for axis in range(1, scratch.slots[sender].width):
        variable = scratch.scopes[sender, axis]
        scratch.slots[variable].stride = stride
        stride *= graph.nodes[variable].states


@inlined
def message_ends_at(scratch: Scratch, sender: int, variable: int) -> bool:
    return scratch.scopes[sender, scratch.slots[sender].width - 1] == variable


@inlined
def align(graph: Graph, scratch: Scratch, bucket: int, axes: int) -> tuple[int, int]:
    """List the selected factor's offsets along a clique's first axes, and clear the selection.

    Returns the size and the number of blocks.
    """
    offsets = scratch.offsets
    offsets[0] = 0
    block, length = 0, 1
    for axis in range(axes):
        if block == 0 and length >= _BLOCK:
            block, length = length, 1
            offsets[block] = 0
        variable = scratch.scopes[bucket, axis]
        stride, states = scratch.slots[variable].stride, graph.nodes[variable].states
        scratch.slots[variable].stride = 0
        for state in range(1, states):
            for cell in range(block, block + length):
                offsets[np.uintp(cell + state * length)] = offsets[np.uintp(cell)] + state * stride
        length *= states
    if block == 0:
        offsets[length] = 0
        return length, 1
    return block, length


@inlined
def multiply(scratch: Scratch, clique: int, block: int, blocks: int, factor: np.ndarray, base: int, logs: bool) -> None:
    """Multiply a clique by the aligned factor; with `logs`, the clique holds logarithms."""
    pool, offsets = scratch.pool, scratch.offsets
    for number in range(blocks):
        source, target = base + offsets[block + number], clique + number * block
        if logs:
            for cell in range(block):
                pool[target + cell] += np.log(factor[source + offsets[cell]])
        else:
            for cell in range(block):  # Unsigned indices spare Numba the test for negative ones.
                pool[np.uintp(target + cell)] *= factor[np.uintp(source + offsets[cell])]


@inlined
def project(scratch: Scratch, clique: int, block: int, blocks: int, factor: np.ndarray, base: int, by: float) -> None:
    """Add a clique, times `by`, into the aligned factor, summing over the variables that the factor lacks."""
    pool, offsets = scratch.pool, scratch.offsets
    for number in range(blocks):
        source, target = clique + number * block, base + offsets[block + number]
        for cell in range(block):
            factor[np.uintp(target + offsets[cell])] += by * pool[np.uintp(source + cell)]
