sources:
  - name: landing
    tables:
      - name: ships
        description: One row per entry of a ship register.
        config: {meta: {kind: ships}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: imo, data_type: bigint, description: "IMO number, with a right check digit."}
          - {name: mmsi, data_type: bigint, description: "MMSI, in the form of a ship station."}
          - {name: name, data_type: varchar, description: The ship's name.}
          - {name: flag, data_type: varchar, description: Country name or ISO code.}
          - {name: ship_type, data_type: varchar, description: "The register's words, or a declared state."}
          - {name: gross_tonnage, data_type: double, description: '{{ doc("gross_tonnage") }}'}
          - {name: year_built, data_type: integer, description: '{{ doc("year_built") }}'}
          - {name: class_society, data_type: varchar, description: "The register's words, or a declared state."}
          - {name: valid_from, data_type: date, description: '{{ doc("valid_from") }}'}
          - {name: start_is_year, data_type: boolean, description: '{{ doc("start_is_year") }}'}
          - {name: valid_to, data_type: date, description: '{{ doc("valid_to") }}'}
          - {name: reporting_year, data_type: integer, description: '{{ doc("reporting_year") }}'}
          - {name: hours_at_sea, data_type: double, description: '{{ doc("hours_at_sea") }}'}

      - name: ship_corrections
        description: One row per impossible value that was left out of a register entry.
        config: {meta: {kind: ships}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: field, data_type: varchar, description: The field that was emptied.}
          - {name: old, data_type: varchar, description: The value as delivered.}
          - {name: rule, data_type: varchar, description: The rule that it breaks.}

models:
  - name: stg_ships__corrections
    description: One row per impossible value that was left out of a register entry.

  - name: stg_ships__words
    description: One row per wording of a flag, type or class society in the registers, with the state that it means.
    data_tests:
      - is_key: {arguments: {columns: [field, words]}}
    columns:
      - {name: field, description: The field that the words are for.}
      - {name: words, description: The words as delivered.}
      - {name: state, description: Their state; NULL if they mean none or are not known.}
      - {name: is_known, description: Whether a vocabulary knows them.}
      - {name: rule, description: The term or keyword that matched.}
      - {name: records, description: How many entries use them.}

  - name: stg_ships__register
    description: One row per register entry, in declared states and ranked.
    columns:
      - {name: ship_id, description: '{{ doc("ship_id") }}', data_tests: [not_null]}
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: row, description: '{{ doc("row") }}'}
      - {name: source, description: '{{ doc("register_source") }}'}
      - {name: released, description: The delivery's release date.}
      - {name: imo, description: "IMO number, with a right check digit."}
      - {name: mmsi, description: "MMSI, in the form of a ship station."}
      - {name: name, description: The ship's name.}
      - {name: flag, description: '{{ doc("flag") }}'}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}
      - {name: year_built, description: '{{ doc("year_built") }}'}
      - {name: class_society, description: '{{ doc("class_society") }}'}
      - {name: class_words, description: The class society as delivered.}
      - {name: valid_from, description: '{{ doc("valid_from") }}'}
      - {name: start_is_year, description: '{{ doc("start_is_year") }}'}
      - {name: valid_to, description: '{{ doc("valid_to") }}'}
      - {name: reporting_year, description: '{{ doc("reporting_year") }}'}
      - {name: hours_at_sea, description: '{{ doc("hours_at_sea") }}'}
      - {name: name_key, description: The name in the form in which names are compared.}
      - {name: is_dated, description: Whether the entry states when it holds.}
      - {name: known_from, description: The first day for which the entry's flag and class may be used.}
      - {name: precedence, description: "Where entries disagree, the higher number wins.", data_tests: [unique]}
