"""The kernel: bucket elimination forwards for a row's likelihood, then backwards for whatever else is asked."""

import numpy as np

from modeling.inference.compiling import inlined, kernel
from modeling.inference.factors import align, multiply, project, select_message, select_table
from modeling.inference.layout import NONE, SOFT, Graph, Rows, Scratch, Task
from modeling.inference.planning import plan

_SMALL = 1e-50  # Below this a product is redone in logarithms, long before it could underflow.
_NEGLIGIBLE = 1e-300  # Its reciprocal is still finite.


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
) -> tuple[int, int]:
    """Work through the rows. Returns `stop`, or else the first row that the pool is too small for, and its need."""
    slots = scratch.slots
    buckets = cells = 0
    for row in range(start, stop):
        codes = rows.codes[row]
        planned = row > start
        for variable in range(len(slots)):
            slots[variable].value = max(codes[variable], 0)
            planned &= slots[variable].finding == min(codes[variable], 0)
        if not planned:
            buckets, cells = plan(graph, task, scratch, codes, np.bool_(False))
            if cells > len(scratch.pool):
                return row, cells

        log_likelihood = _slice_tables(graph, tables, scratch)
        product = 1.0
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
        for variable in range(len(slots)):
            slot = slots[variable]
            if len(counts) and slot.needed and slot.bucket == NONE:
                counts[slot.base] += rows.weights[row]
            if task.columns[variable] != NONE and not slot.free:
                rows.marginals[row, task.columns[variable] + slot.value] = 1.0
    return stop, cells


@inlined
def _accumulate(product: float, logarithm: float, factor: float) -> tuple[float, float]:
    """Multiply a number that is kept as `product * exp(logarithm)`."""
    if product * factor < _SMALL:
        return 1.0, logarithm + np.log(product) + np.log(factor)
    return product * factor, logarithm


@inlined
def _slice_tables(graph: Graph, tables: np.ndarray, scratch: Scratch) -> float:
    """Find where the findings cut each table. Returns the log-product of those cut down to a single cell."""
    product, logarithm = 1.0, 0.0
    for variable in range(len(scratch.slots)):
        slot, node = scratch.slots[variable], graph.nodes[variable]
        if slot.needed:
            base = node.table
            for place in range(node.first, node.last):
                member = graph.members[np.uintp(place)]
                base += scratch.slots[np.uintp(member.variable)].value * member.stride
            slot.base = base
            if slot.bucket == NONE:
                product, logarithm = _accumulate(product, logarithm, tables[base])
    return logarithm + np.log(product)


@inlined
def _eliminate(
    graph: Graph, tables: np.ndarray, scratch: Scratch, rows: Rows, row: int, bucket: int
) -> tuple[float, float]:
    """Multiply a bucket's factors and sum its variable out. Returns the message's total, and the log of its scale."""
    slots, pool, node = scratch.slots, scratch.pool, graph.nodes[bucket]
    slot = slots[bucket]
    clique, upward, separator = slot.clique, slot.upward, slot.downward - slot.upward
    total = log_scale = 0.0
    for attempt in range(2):
        logs = attempt == 1
        for state in range(node.states):
            initial = 1.0
            if slot.finding == SOFT:
                initial = rows.likelihoods[min(row, len(rows.likelihoods) - 1), node.likelihood + state]
            initial = np.log(initial) if logs else initial
            for cell in range(clique + state * separator, clique + (state + 1) * separator):
                pool[np.uintp(cell)] = initial

        table, sender = slot.first_table, slot.first_message
        while table != NONE or sender != NONE:
            if table != NONE:
                select_table(graph, scratch, table)
                factor, base, table = tables, slots[table].base, slots[table].next_table
            else:
                select_message(graph, scratch, sender)
                factor, base, sender = pool, slots[sender].upward, slots[sender].next_message
            block, blocks = align(graph, scratch, bucket)
            multiply(scratch, clique, block, blocks, factor, base, logs)
        if logs:
            log_scale = _leave_logarithms(pool, clique, upward)

        total = 0.0
        for cell in range(separator):
            value = 0.0
            for state in range(node.states):
                value += pool[np.uintp(clique + state * separator + cell)]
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
    """Turn a clique into the posterior of its variables, and pass that on to the bucket's tables and senders."""
    slots, pool = scratch.slots, scratch.pool
    slot = slots[bucket]
    clique, upward, downward, separator = slot.clique, slot.upward, slot.downward, slot.downward - slot.upward
    if slot.width == 1:
        pool[downward] = 1.0
    for cell in range(separator):
        sent = pool[np.uintp(upward + cell)]
        pool[np.uintp(downward + cell)] = pool[np.uintp(downward + cell)] / sent if sent > 0 else 0.0
    for state in range(graph.nodes[bucket].states):
        first = clique + state * separator
        for cell in range(separator):
            pool[np.uintp(first + cell)] *= pool[np.uintp(downward + cell)]
        if task.columns[bucket] != NONE:
            share = 0.0
            for cell in range(first, first + separator):
                share += pool[np.uintp(cell)]
            rows.marginals[row, task.columns[bucket] + state] = min(share, 1.0)

    table, sender = slot.first_table if len(counts) else NONE, slot.first_message
    while table != NONE or sender != NONE:
        if table != NONE:
            select_table(graph, scratch, table)
            factor, base, weight, table = counts, slots[table].base, rows.weights[row], slots[table].next_table
        else:
            current, sender = sender, slots[sender].next_message
            if not (len(counts) or slots[current].wanted):
                continue
            select_message(graph, scratch, current)
            factor, base, weight = pool, slots[current].downward, 1.0
            for cell in range(base, 2 * base - slots[current].upward):
                pool[np.uintp(cell)] = 0.0
        block, blocks = align(graph, scratch, bucket)
        project(scratch, clique, block, blocks, factor, base, weight)


@inlined
def _draw(graph: Graph, scratch: Scratch, rows: Rows, row: int, buckets: int) -> None:
    """Sample the free variables from their joint posterior, the last eliminated first."""
    slots, pool = scratch.slots, scratch.pool
    for rank in range(buckets - 1, -1, -1):
        bucket = scratch.order[rank]
        slot = slots[bucket]
        cell = 0
        for axis in range(1, slot.width):
            variable = scratch.scopes[bucket, axis]
            cell = cell * graph.nodes[variable].states + slots[variable].value
        remaining = rows.uniforms[row, bucket] * pool[slot.upward + cell]
        for state in range(graph.nodes[bucket].states):
            mass = pool[slot.clique + state * (slot.downward - slot.upward) + cell]
            if mass > 0 and remaining >= 0:
                slot.value = state
            remaining -= mass
    for variable in range(len(slots)):
        if slots[variable].needed:
            rows.draws[row, variable] = slots[variable].value
