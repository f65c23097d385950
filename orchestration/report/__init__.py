"""The self-contained HTML report of a bundle, and the drawings that the explorer shares with it."""
