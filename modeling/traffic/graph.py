"""Traffic as a graph: cells and ports, joined by the ships that went from one to the next."""

from dataclasses import dataclass
from html import escape
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from modeling.errors import ModelError
from modeling.traffic.grid import CELL, UNDER_WAY_KNOTS, Grid, in_space

PORT_MILES = 3
LONGEST_GAP = pd.Timedelta(hours=2)
MAX_LINKS, PIVOTS = 20_000, 200


@dataclass(frozen=True)
class TrafficGraph:
    report: dict[str, Any]
    nodes: pd.DataFrame
    links: pd.DataFrame
    gexf: bytes


def traffic_graph(tracks: pd.DataFrame, ports: pd.DataFrame, grid: Grid, description: str) -> TrafficGraph:
    """`tracks` is sorted by ship and time; `ports` has `name`, `latitude` and `longitude`."""
    nodes, at = _nodes(tracks, ports, grid)
    moves = (tracks["mmsi"].diff() == 0) & (tracks["reported_at"].diff() <= LONGEST_GAP) & (at != np.roll(at, 1))
    ends = np.sort(np.column_stack([at, np.roll(at, 1)])[moves], axis=1)
    counted = pd.DataFrame(ends, columns=["source", "target"]).groupby(["source", "target"]).size()
    if counted.empty:
        raise ModelError("No ship went from one cell to another.")
    links = counted.nlargest(MAX_LINKS).sort_index().reset_index(name="weight")
    graph = nx.from_pandas_edgelist(links, edge_attr="weight")
    communities = sorted(
        nx.community.louvain_communities(graph, seed=0), key=lambda members: (-len(members), min(members))
    )
    nodes = nodes.loc[sorted(graph)].assign(
        degree=pd.Series(dict(graph.degree)),
        betweenness=pd.Series(nx.betweenness_centrality(graph, k=PIVOTS if len(graph) > PIVOTS else None, seed=0)),
        pagerank=pd.Series(nx.pagerank(graph, max_iter=1000)),
        community=pd.Series({node: number for number, members in enumerate(communities, 1) for node in members}),
    )
    report = {
        "nodes": len(nodes),
        "ports": (nodes["kind"] == "port").sum(),
        "links": len(links),
        "links_left_out": len(counted) - len(links),
        "communities": len(communities),
        "modularity": nx.community.modularity(graph, communities),
        "most_central": nodes.nlargest(10, "pagerank").to_dict("records"),
    }
    nx.set_node_attributes(graph, nodes.to_dict("index"))
    # networkx stamps the file with today's date, and a bundle must not depend on the clock.
    meta = f"  <meta><description>{escape(description)}</description>"
    gexf = "\n".join(meta if "<meta " in line else line for line in nx.generate_gexf(graph))
    return TrafficGraph(report, nodes.reset_index(names="node"), links, gexf.encode())


def _nodes(tracks: pd.DataFrame, ports: pd.DataFrame, grid: Grid) -> tuple[pd.DataFrame, np.ndarray]:
    """All nodes, and the one at which each fix is: a port for a ship stopped near it, else the cell."""
    by_cell = tracks.groupby(CELL)
    # A cell's node lies where its ships were, so that links follow the lanes.
    cells = by_cell[["latitude", "longitude"]].mean().round(5)
    labels = [f"{grid.centre(y):g}, {grid.centre(x):g}" for y, x in cells.index]
    harbours = ports[["name", "latitude", "longitude"]].rename(columns={"name": "label"})
    nodes = pd.concat([cells.assign(label=labels, kind="cell"), harbours.assign(kind="port")], ignore_index=True)
    at = by_cell.ngroup().to_numpy(copy=True)
    stopped = np.flatnonzero(tracks["speed"] < UNDER_WAY_KNOTS)
    places = in_space(tracks["latitude"].iloc[stopped], tracks["longitude"].iloc[stopped])
    miles, port = KDTree(in_space(ports["latitude"], ports["longitude"])).query(places, distance_upper_bound=PORT_MILES)
    at[stopped[np.isfinite(miles)]] = len(cells) + port[np.isfinite(miles)]
    return nodes, at
