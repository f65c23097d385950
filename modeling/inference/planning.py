"""The plan for one pattern of findings: which tables matter, and the cliques that their free variables form.

Observed variables are in no clique, since they only slice tables. So a row costs what its gaps cost. Which cells
of a row are gaps cannot be predicted, so the loops compute with the answers to such tests and do not branch on them.
"""

import numpy as np

from modeling.inference.compiling import inlined, kernel
from modeling.inference.layout import GRIDS, LINES, MAX_AXES, MAX_CELLS, MISSING, NONE, Graph, Scratch, Task
from modeling.inference.ordering import reorder

# Above this many cells a variable, looking for a better order than the usual one repays its cost.
_WORTH_REORDERING = 300


@kernel
def plan(graph: Graph, task: Task, scratch: Scratch, codes: np.ndarray, thorough: bool) -> tuple[int, int, int]:
    """Fill `scratch` with the plan. Returns the numbers of tables, buckets and cells, at most MAX_CELLS + 1."""
    _drop_barren(graph, task, scratch, codes)
    tables = _list_tables(graph, task, scratch)
    count = cells = usual_cells = 0
    for attempt in range(3):  # The usual order; one for this row; the usual one again, if that was better.
        if attempt == 1:
            reorder(graph, task, scratch, tables, count)
        else:
            count = 0
            for variable in graph.usual_order:
                scratch.order[count] = variable
                count += scratch.slots[variable].free & scratch.slots[variable].needed
        _fill_buckets(graph, scratch, tables, count)
        cells = _form_cliques(graph, task, scratch, count)
        if attempt == 0:
            usual_cells = cells
            if cells <= _WORTH_REORDERING * count and not thorough:
                break
        elif cells <= usual_cells:
            break
    return tables, count, cells


@inlined
def _drop_barren(graph: Graph, task: Task, scratch: Scratch, codes: np.ndarray) -> None:
    """A table sums to one unless its variable, or one below it, is observed or wanted."""
    slots = scratch.slots
    for variable in range(len(slots)):
        slot = slots[variable]
        slot.finding = min(codes[variable], 0)
        slot.free = (slot.finding != 0) & (graph.nodes[variable].states > 1)
        slot.barren = (slot.finding == MISSING) & (task.columns[variable] == NONE) & (not task.keep_barren)
        slot.reached, slot.rank = False, len(slots)
    for variable in graph.children_first:
        for member in range(graph.nodes[variable].first, graph.nodes[variable].last - 1):
            slots[graph.members[member].variable].barren &= slots[variable].barren


@inlined
def _list_tables(graph: Graph, task: Task, scratch: Scratch) -> int:
    """Fill `scratch.needed`, and return its length.

    Findings cut the tables into independent groups. To skip the irrelevant ones, spread from what is wanted or in
    doubt: from tables to their free variables, and from those to their other tables.
    """
    slots, needed, reached = scratch.slots, scratch.needed, scratch.order
    tables = variables = tables_done = variables_done = 0
    for variable in range(len(slots)):
        slot = slots[variable]
        asked = ((task.columns[variable] != NONE) & slot.free) | (task.has_zeros & slot.doubtful)
        slot.needed = asked if task.skip_irrelevant else not slot.barren
        needed[tables] = variable
        tables += slot.needed
    while task.skip_irrelevant and tables_done < tables:
        for place in range(tables_done, tables):
            for member in range(graph.nodes[needed[place]].first, graph.nodes[needed[place]].last):
                reached[variables] = graph.members[member].variable
                slot = slots[reached[variables]]
                variables += slot.free & ~slot.reached
                slot.reached = True
        tables_done = tables
        for place in range(variables_done, variables):
            for family in range(graph.nodes[reached[place]].first_family, graph.nodes[reached[place]].last_family):
                needed[tables] = graph.families[family]
                slot = slots[needed[tables]]
                tables += 1 - (slot.barren | slot.needed)
                slot.needed = 1 - slot.barren
        variables_done = variables
    return tables


@inlined
def _fill_buckets(graph: Graph, scratch: Scratch, tables: int, count: int) -> None:
    """Each table goes to the first of its free variables to be eliminated."""
    slots, first_tables = scratch.slots, scratch.first_tables
    for rank in range(count):
        slot = slots[scratch.order[rank]]
        slot.rank, slot.wanted = rank, False
        slot.first_message = slot.stamp = first_tables[rank, LINES] = first_tables[rank, GRIDS] = NONE
    first_tables[count, LINES] = NONE
    for place in range(tables):
        variable = scratch.needed[place]
        slot, first, last = slots[variable], count, 0
        for member in range(graph.nodes[variable].first, graph.nodes[variable].last):
            other = slots[graph.members[member].variable]
            first = min(first, other.rank)
            last = max(last, other.free * (other.rank << 32 | graph.members[member].stride))
        slot.last, slot.step = last >> 32, last & 0xFFFFFFFF
        kind = GRIDS * (slot.last > first)
        slot.next_table, first_tables[first, kind] = first_tables[first, kind], variable


@inlined
def _form_cliques(graph: Graph, task: Task, scratch: Scratch, count: int) -> int:
    slots, scopes = scratch.slots, scratch.scopes
    used = 0
    for rank in range(count):
        bucket = scratch.order[rank]
        slot = slots[bucket]
        slot.width = 0
        _add_axis(slots, scopes, bucket, bucket)
        table = scratch.first_tables[rank, GRIDS]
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
