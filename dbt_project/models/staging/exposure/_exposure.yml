sources:
  - name: landing
    tables:
      - name: exposure
        description: One row per number of ships in a file, or per entry of a register that was added as exposure.
        config: {meta: {kind: exposure}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: scope, data_type: varchar, description: "Which ships it counts: `unctad`, `merchant`, `table` (all) or `register`."}
          - {name: year, data_type: integer, description: The year of the count.}
          - {name: flag, data_type: varchar, description: "The flag in the file's words; NULL if the file is not split by flag."}
          - {name: ship_type, data_type: varchar, description: The same for the type.}
          - {name: ships, data_type: double, description: The number of ships.}
          - {name: is_total, data_type: boolean, description: Whether it is a region or a sum of other rows.}
          - {name: imo, data_type: bigint, description: A register's ship.}
          - {name: year_built, data_type: integer, description: The year in which that ship was built.}
          - {name: valid_from, data_type: date, description: Its first day in the fleet.}
          - {name: valid_to, data_type: date, description: Its last day in the fleet.}

models:
  - name: stg_exposure__counts
    description: The rows of `landing.exposure` that are no totals, with flags as codes and types as states.
    columns:
      - {name: reject_reason, description: Why the row cannot be used; NULL if it can.}
