models:
  - name: rejects
    description: One row per delivered record that is not used.
    data_tests: [{is_key: {arguments: {columns: [delivery, row]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
      - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
      - {name: reason, data_type: varchar, description: Why it is not used.}
      - {name: delivered, data_type: varchar, description: '{{ doc("delivered") }}'}

  - name: corrections
    description: >
      One row per value of a reference or register entry that a rule or the analyst changed or dropped, and per merged
      reference.
    config: {contract: {enforced: true}}
    columns:
      - {name: record, data_type: varchar, description: "The accident's reference, or the register's file and row.", data_tests: [not_null]}
      - {name: field, data_type: varchar, description: '{{ doc("fusion_field") }}'}
      - {name: old, data_type: varchar, description: The value before.}
      - {name: new, data_type: varchar, description: The value after; NULL if it was dropped.}
      - {name: rule, data_type: varchar, description: "The rule, or the analyst's reason."}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: accident_id, data_type: varchar, description: '{{ doc("accident_id") }}'}
      - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
      - {name: row, data_type: bigint, description: '{{ doc("row") }}'}

  - name: fct_deliveries
    description: One row per delivery in use, with what became of its records.
    data_tests: [{is_key: {arguments: {columns: [delivery]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
      - {name: kind, data_type: varchar, description: The kind of data.}
      - {name: file_name, data_type: varchar, description: '{{ doc("fusion_file_name") }}'}
      - {name: released, data_type: date, description: '{{ doc("fusion_released") }}'}
      - {name: records, data_type: bigint, description: "Records in the file: loaded + merged + rejected."}
      - {name: loaded, data_type: bigint, description: Records that stand as a row of their own.}
      - {name: merged, data_type: bigint, description: "Records that a later release, or another record of the same thing, took up."}
      - {name: rejected, data_type: bigint, description: Records that are not used.}

  - name: fct_coverage
    description: One row per variable, with the share of accidents for which it is known.
    data_tests: [{is_key: {arguments: {columns: [variable]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: variable, data_type: varchar, description: "A variable of `fct_accidents`."}
      - {name: before, data_type: double, description: The share known from the one record that each accident was loaded from.}
      - {name: after, data_type: double, description: The share known after fusing all releases and sources.}

  - name: fct_unknown_values
    description: One row per wording that no vocabulary knows, and per line of corrections.csv that names nothing.
    data_tests: [{is_key: {arguments: {columns: [field, value]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: field, data_type: varchar, description: '{{ doc("fusion_field") }}'}
      - {name: value, data_type: varchar, description: The words as delivered.}
      - {name: records, data_type: bigint, description: '{{ doc("fusion_records") }}'}
