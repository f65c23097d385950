"""The kernel: bucket elimination forwards for a row's likelihood, then backwards for whatever else is asked."""

import numpy as np

from modeling.inference.compiling import inlined, kernel, with_fixed_types
from modeling.inference.factors import align, message_ends_at, multiply, project, select_message, select_table
from modeling.inference.layout import GRIDS, LINES, NONE, SOFT, Graph, Rows, Scratch, Task
from modeling.inference.planning import plan

_SMALL = 1e-50  # Below this a product is redone in logarithms, long before it could underflow.
_NEGLIGIBLE = 1e-300  # Its reciprocal is still finite.
_CELLS_A_VARIABLE = 10  # What planning a row costs.


@with_fixed_types
@kernel
def propagate(
    graph: Graph,
    tables: np.ndarray,
    task: Task,
    scratch: Scratch,
    rows: Rows,
    counts: np.ndarray,
    start: int,
    stop: int,
    budget: int,
) -> tuple[int, int, int]:
    """Work through rows, until the pool is too small or a budget of cells is spent.

    Returns the first row not done, the cells that the last plan needed, and what is left of the budget.
    """
    slots = scratch.slots
    needed = buckets = cells = 0
    for row in range(start, stop):
        codes = rows.codes[row]
        planned = row > start
        for variable in range(len(slots)):
            slots[variable].value = max(codes[variable], 0)
            planned &= slots[variable].finding == min(codes[variable], 0)
        if task.has_zeros:
            planned &= _mark_doubts(graph, tables, scratch, codes)
        if not planned:
            needed, buckets, cells = plan(graph, task, scratch, codes, np.bool_(False))
        if cells > len(scratch.pool) or budget < 0:
            return row, cells, budget
        budget -= cells + _CELLS_A_VARIABLE * len(slots)

        _slice_tables(graph, scratch, needed)
        product, log_likelihood, table = 1.0, 0.0, scratch.first_tables[buckets, LINES]
        while table != NONE:
            product, log_likelihood = _accumulate(product, log_likelihood, tables[slots[table].base])
            table = slots[table].next_table
        for rank in range(buckets):
            bucket = scratch.order[rank]
            total, log_scale = _eliminate(graph, tables, scratch, rows, row, bucket)
            log_likelihood += log_scale
            if slots[bucket].width == 1:
                product, log_likelihood = _accumulate(product, log_likelihood, total)
        rows.log_likelihood[row] = log_likelihood + np.log(product)
        if rows.log_likelihood[row] == -np.inf:
            continue

        if len(rows.draws):
            _draw(graph, scratch, rows, row, buckets)
            continue
        for rank in range(buckets - 1, -1, -1):
            if len(counts) or slots[scratch.order[rank]].wanted:
                _distribute(graph, task, scratch, rows, counts, row, scratch.order[rank])
        table = scratch.first_tables[buckets, LINES] if len(counts) else NONE
        while table != NONE:
            counts[slots[table].base] += rows.weights[row]
            table = slots[table].next_table
        for variable in range(len(slots) if task.width else 0):
            if task.columns[variable] != NONE and not slots[variable].free:
                rows.marginals[row, task.columns[variable] + slots[variable].value] = 1.0
    return stop, cells, budget


@inlined
def _mark_doubts(graph: Graph, tables: np.ndarray, scratch: Scratch, codes: np.ndarray) -> bool:
    """Fill each gap with its likeliest state, parents first. Findings that then have a chance are possible, which
    nearly all are; only the others need inference to tell. Returns whether the marks are as they were.
    """
    slots, unchanged = scratch.slots, True
    for variable in graph.children_first[::-1]:
        slot, node, code = slots[variable], graph.nodes[variable], codes[variable]
        base = node.table
        for place in range(node.first, node.last - 1):
            base += slots[graph.members[place].variable].guess * graph.members[place].stride
        likeliest, most = 0, 0.0
        for state in range(node.states):
            likeliest = max(likeliest, state * (tables[np.uintp(base + state)] > most))
            most = max(most, tables[np.uintp(base + state)])
        slot.guess = code + (code < 0) * (likeliest - code)
        doubtful = (code == SOFT) | (tables[np.uintp(base + slot.guess)] == 0)
        unchanged &= slot.doubtful == doubtful
        slot.doubtful = doubtful
    return unchanged


@inlined
def _accumulate(product: float, logarithm: float, factor: float) -> tuple[float, float]:
    """Multiply a number that is kept as `product * exp(logarithm)`."""
    if product * factor < _SMALL:
        return 1.0, logarithm + np.log(product) + np.log(factor)
    return product * factor, logarithm


@inlined
def _slice_tables(graph: Graph, scratch: Scratch, needed: int) -> None:
    """Find where the findings cut each table."""
    for variable in scratch.needed[:needed]:
        node = graph.nodes[variable]
        base = node.table
        for place in range(node.first, node.last):
            member = graph.members[np.uintp(place)]
            base += scratch.slots[np.uintp(member.variable)].value * member.stride
        scratch.slots[variable].base = base


@inlined
def _eliminate(
    graph: Graph, tables: np.ndarray, scratch: Scratch, rows: Rows, row: int, bucket: int
) -> tuple[float, float]:
    """Multiply a bucket's factors and sum its variable out. Returns the message's total, and the log of its scale.

    The clique grows an axis at a time, and each factor joins as soon as it fits, while the clique is still small.
    """
    slots, pool, node = scratch.slots, scratch.pool, graph.nodes[bucket]
    slot = slots[bucket]
    clique, upward, states = slot.clique, slot.upward, node.states
    total = log_scale = 0.0
    for attempt in range(2):
        logs = attempt == 1
        for state in range(states):
            initial = 1.0
            if slot.finding == SOFT:
                initial = rows.likelihoods[min(row, len(rows.likelihoods) - 1), node.likelihood + state]
            pool[clique + state] = np.log(initial) if logs else initial
        table = scratch.first_tables[slot.rank, LINES]
        while table != NONE:
            for state in range(states):
                entry = tables[np.uintp(slots[table].base + state * slots[table].step)]
                place = np.uintp(clique + state)
                pool[place] = pool[place] + np.log(entry) if logs else pool[place] * entry
            table = slots[table].next_table

        length = states
        for axis in range(slot.width):
            variable = scratch.scopes[bucket, axis]
            if axis > 0:
                for state in range(1, graph.nodes[variable].states):
                    for cell in range(clique, clique + length):
                        pool[np.uintp(cell + state * length)] = pool[np.uintp(cell)]
                length *= graph.nodes[variable].states
            table, sender = scratch.first_tables[slot.rank, GRIDS] if axis > 0 else NONE, slot.first_message
            while table != NONE or sender != NONE:
                if table != NONE:
                    current, table = table, slots[table].next_table
                    if slots[current].last != slots[variable].rank:
                        continue
                    select_table(graph, scratch, current)
                    factor, base = tables, slots[current].base
                else:
                    current, sender = sender, slots[sender].next_message
                    if not message_ends_at(scratch, current, variable):
                        continue
                    select_message(graph, scratch, current)
                    factor, base = pool, slots[current].upward
                block, blocks = align(graph, scratch, bucket, axis + 1)
                multiply(scratch, clique, block, blocks, factor, base, logs)
        if logs:
            log_scale = _leave_logarithms(pool, clique, upward)

        total = 0.0
        for cell in range(slot.downward - upward):
            value = 0.0
            for state in range(states):
                value += pool[np.uintp(clique + cell * states + state)]
            pool[np.uintp(upward + cell)] = value if value > _NEGLIGIBLE else 0.0
            total += value
        if _SMALL < total < 1 / _SMALL:
            break
    return total, log_scale


@inlined
def _leave_logarithms(pool: np.ndarray, start: int, stop: int) -> float:
    peak = -1e308  # Finite, so that a clique of zeros stays zeros.
    for cell in range(start, stop):
        peak = max(peak, pool[cell])
    for cell in range(start, stop):
        pool[cell] = np.exp(pool[cell] - peak)
    return peak


@inlined
def _distribute(
    graph: Graph, task: Task, scratch: Scratch, rows: Rows, counts: np.ndarray, row: int, bucket: int
) -> None:
    """Turn a clique into the posterior of its variables, and pass that on to the bucket's tables and senders.

    The clique shrinks as it grew, and ends as the posterior of the bucket's own variable.
    """
    slots, pool, states = scratch.slots, scratch.pool, graph.nodes[bucket].states
    slot = slots[bucket]
    clique, upward, downward = slot.clique, slot.upward, slot.downward
    if slot.width == 1:
        pool[downward] = 1.0
    for cell in range(downward - upward):
        sent = pool[np.uintp(upward + cell)]
        ratio = pool[np.uintp(downward + cell)] / sent if sent > 0 else 0.0
        for state in range(states):
            pool[np.uintp(clique + cell * states + state)] *= ratio

    length, by = slot.cells, rows.weights[row] if len(counts) else 0.0
    for axis in range(slot.width - 1, -1, -1):
        variable = scratch.scopes[bucket, axis]
        table = scratch.first_tables[slot.rank, GRIDS] if len(counts) and axis > 0 else NONE
        sender = slot.first_message
        while table != NONE or sender != NONE:
            if table != NONE:
                current, table = table, slots[table].next_table
                if slots[current].last != slots[variable].rank:
                    continue
                select_table(graph, scratch, current)
                factor, base, weight = counts, slots[current].base, by
            else:
                current, sender = sender, slots[sender].next_message
                if not (message_ends_at(scratch, current, variable) and (len(counts) or slots[current].wanted)):
                    continue
                select_message(graph, scratch, current)
                factor, base, weight = pool, slots[current].downward, 1.0
                for cell in range(base, 2 * base - slots[current].upward):
                    pool[np.uintp(cell)] = 0.0
            block, blocks = align(graph, scratch, bucket, axis + 1)
            project(scratch, clique, block, blocks, factor, base, weight)
        if axis > 0:
            length //= graph.nodes[variable].states
            for state in range(1, graph.nodes[variable].states):
                for cell in range(clique, clique + length):
                    pool[np.uintp(cell)] += pool[np.uintp(cell + state * length)]
    table = scratch.first_tables[slot.rank, LINES] if len(counts) else NONE
    while table != NONE:
        for state in range(states):
            counts[np.uintp(slots[table].base + state * slots[table].step)] += by * pool[np.uintp(clique + state)]
        table = slots[table].next_table
    if task.columns[bucket] != NONE:
        for state in range(states):
            rows.marginals[row, task.columns[bucket] + state] = min(pool[clique + state], 1.0)


@inlined
def _draw(graph: Graph, scratch: Scratch, rows: Rows, row: int, buckets: int) -> None:
    """Sample the free variables from their joint posterior, the last eliminated first."""
    slots, pool = scratch.slots, scratch.pool
    for rank in range(buckets - 1, -1, -1):
        bucket = scratch.order[rank]
        slot = slots[bucket]
        cell = 0
        for axis in range(slot.width - 1, 0, -1):
            variable = scratch.scopes[bucket, axis]
            cell = cell * graph.nodes[variable].states + slots[variable].value
        remaining = rows.uniforms[row, bucket] * pool[slot.upward + cell]
        for state in range(graph.nodes[bucket].states):
            mass = pool[slot.clique + cell * graph.nodes[bucket].states + state]
            if mass > 0 and remaining >= 0:
                slot.value = state
            remaining -= mass
    for variable in range(len(slots)):
        rows.draws[row, variable] = slots[variable].value
