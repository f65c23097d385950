models:
  - name: rejects
    description: One row per delivered record that is not used.
    data_tests: [{is_key: {arguments: {columns: [delivery, row]}}}]
    columns:
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: row, description: '{{ doc("row") }}'}
      - {name: reason, description: Why it is not used.}
      - {name: delivered, description: '{{ doc("delivered") }}'}

  - name: corrections
    description: >
      One row per value of a reference or register entry that a rule or the analyst changed or dropped, and per merged
      reference.
    columns:
      - {name: record, description: "The accident's reference, or the register's file and row.", data_tests: [not_null]}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: old, description: The value before.}
      - {name: new, description: The value after; NULL if it was dropped.}
      - {name: rule, description: "The rule, or the analyst's reason."}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: row, description: '{{ doc("row") }}'}

  - name: fct_deliveries
    description: One row per delivery in use, with what became of its records.
    data_tests: [{is_key: {arguments: {columns: [delivery]}}}]
    columns:
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: kind, description: The kind of data.}
      - {name: file_name, description: '{{ doc("fusion_file_name") }}'}
      - {name: released, description: '{{ doc("fusion_released") }}'}
      - {name: records, description: "Records in the file: loaded + merged + rejected."}
      - {name: loaded, description: Records that stand as a row of their own.}
      - {name: merged, description: "Records that a later release, or another record of the same thing, took up."}
      - {name: rejected, description: Records that are not used.}

  - name: fct_coverage
    description: One row per variable, with the share of accidents for which it is known.
    data_tests: [{is_key: {arguments: {columns: [variable]}}}]
    columns:
      - {name: variable, description: "A variable of `fct_accidents`."}
      - {name: before, description: The share known from the one record that each accident was loaded from.}
      - {name: after, description: The share known after fusing all releases and sources.}

  - name: fct_unknown_values
    description: One row per wording that no vocabulary knows, and per line of corrections.csv that names nothing.
    data_tests: [{is_key: {arguments: {columns: [field, value]}}}]
    columns:
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: value, description: The words as delivered.}
      - {name: records, description: '{{ doc("fusion_records") }}'}
