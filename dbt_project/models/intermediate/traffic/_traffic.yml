version: 2

# These models hold one day's work. They are ephemeral because the warehouse never builds them:
# orchestration/steps/traffic/day_models.py runs them, a day at a time, on an in-memory database.
models:
  - name: int_ais_tracks
    description: One row a ship and ten minutes, its last position in them.
  - name: int_ais_ships
    description: One row a ship and day, with the particulars that it sent last, its flag and its cargo's hazard.
  - name: int_ais_snapshots
    description: One row a ship under way and ten minutes, reckoned forward to their end so that ships can be compared.
  - name: int_ais_encounters
    description: One row a pair of ships and snapshot from which they pass close (CPA) before the next one (TCPA).
  - name: int_ais_counts
    description: One row a cell and period in which a ship was seen, with its ships counted by kind, and their speed.
  - name: int_ais_distances
    description: One row a cell and period in which ships were under way together, with their median distance.
  - name: int_ais_features
    description: One row a cell and period in which a ship was seen, with all its features.
  - name: int_ais_coverage
    description: One row a delivery and half hour in which it has a position, with the box around those positions.
