"""The plan for one pattern of findings: which tables matter, and the cliques that their free variables form.

Observed variables are in no clique, since they only slice tables. So a row costs what its gaps cost.
"""

import numpy as np

from modeling.inference.compiling import inlined, kernel
from modeling.inference.layout import MAX_AXES, MAX_CELLS, MISSING, NONE, Graph, Scratch, Task
from modeling.inference.ordering import reorder

# Above this many cells a variable, looking for a better order than the usual one repays its cost.
_WORTH_REORDERING = 300


@kernel
def plan(graph: Graph, task: Task, scratch: Scratch, codes: np.ndarray, thorough: bool) -> tuple[int, int]:
    """Fill `scratch` with the plan. Returns the number of buckets and the cells they need, at most MAX_CELLS + 1."""
    _drop_barren(graph, task, scratch, codes)
    if task.skip_irrelevant:
        _drop_irrelevant(graph, task, scratch)
    count = cells = usual_cells = 0
    for attempt in range(3):  # The usual order; one for this row; the usual one again, if that was better.
        if attempt == 1:
            reorder(graph, task, scratch, count)
        else:
            count = 0
            for variable in graph.usual_order:
                if scratch.slots[variable].free and scratch.slots[variable].needed:
                    scratch.order[count] = variable
                    count += 1
        _fill_buckets(graph, scratch, count)
        cells = _form_cliques(graph, task, scratch, count)
        if attempt == 0:
            usual_cells = cells
            if cells <= _WORTH_REORDERING * count and not thorough:
                break
        elif cells <= usual_cells:
            break
    return count, cells


@inlined
def _drop_barren(graph: Graph, task: Task, scratch: Scratch, codes: np.ndarray) -> None:
    """A table sums to one unless its variable, or one below it, is observed or wanted."""
    slots = scratch.slots
    for variable in range(len(slots)):
        slot = slots[variable]
        slot.finding = min(codes[variable], 0)
        slot.free = (slot.finding != 0) & (graph.nodes[variable].states > 1)
        slot.needed = task.keep_barren | (slot.finding != MISSING) | (task.columns[variable] != NONE)
        slot.leader = variable
        slot.relevant = False
    for variable in graph.children_first:
        if slots[variable].needed:
            for member in range(graph.nodes[variable].first, graph.nodes[variable].last - 1):
                slots[graph.members[member].variable].needed = True


@inlined
def _drop_irrelevant(graph: Graph, task: Task, scratch: Scratch) -> None:
    """Findings cut the tables into independent groups; keep those with something wanted or to be checked."""
    slots = scratch.slots
    for variable in range(len(slots)):
        slot = slots[variable]
        if slot.needed:
            leader = _leader(slots, variable)
            relevant = (slot.free and task.columns[variable] != NONE) or (
                slot.finding != MISSING and task.checked[variable]
            )
            for member in range(graph.nodes[variable].first, graph.nodes[variable].last - 1):
                parent = graph.members[member].variable
                if slots[parent].free:
                    other = _leader(slots, parent)
                    slots[other].leader = leader
                    slots[leader].relevant |= slots[other].relevant
            slots[leader].relevant |= relevant
    for variable in range(len(slots)):
        slots[variable].needed = slots[_leader(slots, variable)].relevant


@inlined
def _leader(slots: np.ndarray, variable: int) -> int:
    while slots[variable].leader != variable:
        slots[variable].leader = slots[slots[variable].leader].leader
        variable = slots[variable].leader
    return variable


@inlined
def _fill_buckets(graph: Graph, scratch: Scratch, count: int) -> None:
    """Each table goes to the first of its free variables to be eliminated."""
    slots = scratch.slots
    for rank in range(count):
        slot = slots[scratch.order[rank]]
        slot.rank = rank
        slot.first_table = slot.first_message = slot.stamp = NONE
        slot.wanted = False
    for variable in range(len(slots)):
        slot = slots[variable]
        if slot.needed:
            first, last = count, 0
            for member in range(graph.nodes[variable].first, graph.nodes[variable].last):
                other = slots[graph.members[member].variable]
                first = min(first, other.rank if other.free else count)
                if other.free and other.rank >= last:
                    last, slot.step = other.rank, graph.members[member].stride
            slot.bucket = NONE
            if first < count:
                slot.bucket, slot.last = scratch.order[first], scratch.order[last]
                slot.next_table = slots[slot.bucket].first_table
                slots[slot.bucket].first_table = variable


@inlined
def _form_cliques(graph: Graph, task: Task, scratch: Scratch, count: int) -> int:
    slots, scopes = scratch.slots, scratch.scopes
    used = 0
    for rank in range(count):
        bucket = scratch.order[rank]
        slot = slots[bucket]
        slot.width = 0
        _add_axis(slots, scopes, bucket, bucket)
        table = slot.first_table
        while table != NONE:
            for member in range(graph.nodes[table].first, graph.nodes[table].last):
                _add_axis(slots, scopes, bucket, graph.members[member].variable)
            table = slots[table].next_table
        sender = slot.first_message
        while sender != NONE:
            for axis in range(1, slots[sender].width):
                _add_axis(slots, scopes, bucket, scopes[sender, axis])
            sender = slots[sender].next_message

        separator = 1
        for axis in range(1, slot.width):
            separator = min(separator * graph.nodes[scopes[bucket, axis]].states, MAX_CELLS)
        slot.cells = separator * graph.nodes[bucket].states
        slot.clique = used
        slot.upward = slot.clique + slot.cells
        slot.downward = slot.upward + separator
        used = slot.downward + separator
        if used > MAX_CELLS:
            return MAX_CELLS + 1

        slot.wanted |= task.columns[bucket] != NONE
        if slot.width > 1:
            receiver = slots[scopes[bucket, 1]]
            slot.next_message = receiver.first_message
            receiver.first_message = bucket
            receiver.wanted |= slot.wanted
    return used


@inlined
def _add_axis(slots: np.ndarray, scopes: np.ndarray, bucket: int, variable: int) -> None:
    """Insert a free variable into a bucket's scope, which is kept in the order of elimination."""
    slot, place = slots[variable], slots[bucket].width
    if slot.free and slot.stamp != bucket and place < MAX_AXES:
        slot.stamp = bucket
        slots[bucket].width += 1
        while place > 0 and slots[scopes[bucket, place - 1]].rank > slot.rank:
            scopes[bucket, place] = scopes[bucket, place - 1]
            place -= 1
        scopes[bucket, place] = variable
