sources:
  - name: landing
    tables:
      - name: inspections
        description: One row per row of an inspection file, which is an inspection or one of its deficiencies.
        config: {meta: {kind: inspections}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: imo, data_type: bigint, description: The inspected ship.}
          - {name: inspected_on, data_type: date, description: The day of the inspection.}
          - {name: categories, data_type: varchar, description: "The first two digits of its deficiency codes, as `01 07`; empty if it had none; NULL if they were only counted."}
          - {name: detained, data_type: boolean, description: Whether the ship was detained; NULL if not stated.}
          - {name: is_follow_up, data_type: boolean, description: Whether it only followed up an earlier inspection.}

models:
  - name: stg_inspections__records
    description: One row per landed row of an inspection file, with what became of it.
    columns:
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: row, description: '{{ doc("row") }}'}
      - {name: imo, description: The inspected ship.}
      - {name: inspected_on, description: The day of the inspection.}
      - {name: categories, description: "The categories of its deficiencies, as `01 07`."}
      - {name: detained, description: Whether the ship was detained; NULL if not stated.}
      - {name: is_current, description: Whether it counts. A later release of its source may have replaced it.}
      - {name: outcome, description: "`loaded` for one row of each inspection, `merged` for its others and for follow-ups, `rejected` if dated after its release."}
