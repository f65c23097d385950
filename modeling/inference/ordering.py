"""A greedy elimination order: always the variable whose elimination adds the least weight of new links."""

from modeling.inference.compiling import inlined
from modeling.inference.layout import MAX_AXES, NONE, Graph, Scratch, Task

_HOPELESS = 2**62


@inlined
def reorder(graph: Graph, task: Task, scratch: Scratch, tables: int, count: int) -> None:
    """Rearrange `scratch.order[:count]`, the row's free variables."""
    slots, order, links, around = scratch.slots, scratch.order, scratch.links, scratch.neighbours
    _link_families(graph, scratch, tables, count)
    for done in range(count):
        best = done
        for place in range(done, count):
            slot = slots[order[place]]
            if slot.fill < 0:
                slot.fill = _fill(graph, task, scratch, order[place], done, count)
            if slot.fill < slots[order[best]].fill:
                best = place
        chosen = order[best]
        if slots[chosen].fill == _HOPELESS:
            return
        order[best], order[done] = order[done], chosen
        degree = _list_neighbours(scratch, chosen, done + 1, count)
        for i in range(degree):
            one = around[i]
            slots[one].fill = -1
            for j in range(i):
                other = around[j]
                if not links[one, other]:
                    links[one, other] = links[other, one] = True
                    for place in range(done + 1, count):
                        if links[one, order[place]] and links[other, order[place]]:
                            slots[order[place]].fill = -1


@inlined
def _link_families(graph: Graph, scratch: Scratch, tables: int, count: int) -> None:
    slots, order, links = scratch.slots, scratch.order, scratch.links
    for i in range(count):
        slots[order[i]].fill = -1
        for j in range(count):
            links[order[i], order[j]] = False
    for place in range(tables):
        node = graph.nodes[scratch.needed[place]]
        for i in range(node.first, node.last):
            for j in range(node.first, i):
                one, other = graph.members[i].variable, graph.members[j].variable
                links[one, other] = links[other, one] = True


@inlined
def _list_neighbours(scratch: Scratch, variable: int, start: int, stop: int) -> int:
    degree = 0
    for place in range(start, stop):
        if scratch.links[variable, scratch.order[place]]:
            scratch.neighbours[degree] = scratch.order[place]
            degree += 1
    return degree


@inlined
def _fill(graph: Graph, task: Task, scratch: Scratch, variable: int, start: int, stop: int) -> int:
    """The weight of the links to add, then the size of the clique."""
    if task.columns[variable] != NONE and task.width == graph.nodes[variable].states:
        return _HOPELESS - 1  # A lone target goes last, and so needs no backward pass.
    degree = _list_neighbours(scratch, variable, start, stop)
    if degree >= MAX_AXES:
        return _HOPELESS
    around = scratch.neighbours
    weight, cells = 0, float(graph.nodes[variable].states)
    for i in range(degree):
        states = graph.nodes[around[i]].states
        cells *= states
        for j in range(i):
            if not scratch.links[around[i], around[j]]:
                weight += states * graph.nodes[around[j]].states
    return _HOPELESS if cells >= 2**28 else weight * 2**29 + int(cells)
