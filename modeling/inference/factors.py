"""Walking a clique together with one of its factors: a sliced table, or a message.

A clique is walked in blocks. `scratch.offsets` lists where the factor keeps each cell of a block, and then where
each block starts, so the innermost loop is one look-up a cell whatever the shapes are. Where block after
block meets the same cells of the factor, these are held side by side in `scratch.line`, and the loop needs no look-up.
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
    pool, offsets, line = scratch.pool, scratch.offsets, scratch.line
    for number in range(blocks):
        source, target = base + offsets[block + number], clique + number * block
        if logs:
            for cell in range(block):
                pool[target + cell] += np.log(factor[source + offsets[cell]])
        elif _repeats(scratch, block, blocks):
            if number == 0 or offsets[block + number] != offsets[block + number - 1]:
                for cell in range(block):
                    line[cell] = factor[np.uintp(source + offsets[cell])]
            for cell in range(block):
                pool[np.uintp(target + cell)] *= line[cell]
        else:
            for cell in range(block):
                pool[np.uintp(target + cell)] *= factor[np.uintp(source + offsets[cell])]


@inlined
def project(scratch: Scratch, clique: int, block: int, blocks: int, factor: np.ndarray, base: int, by: float) -> None:
    """Add a clique, times `by`, into the aligned factor, summing over the variables that the factor lacks."""
    pool, offsets = scratch.pool, scratch.offsets
    number = 0
    while number < blocks:
        source, target = clique + number * block, base + offsets[block + number]
        cells, number = pool, number + 1
        if _repeats(scratch, block, blocks):
            cells = scratch.line
            for cell in range(block):
                cells[cell] = pool[np.uintp(source + cell)]
            while number < blocks and base + offsets[block + number] == target:
                for cell in range(block):
                    cells[cell] += pool[np.uintp(clique + number * block + cell)]
                number += 1
            source = 0
        for cell in range(block):
            factor[np.uintp(target + offsets[cell])] += by * cells[np.uintp(source + cell)]


@inlined
def _repeats(scratch: Scratch, block: int, blocks: int) -> bool:
    return blocks > 1 and scratch.offsets[block + 1] == 0
