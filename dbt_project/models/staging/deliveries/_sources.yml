sources:
  - name: landing
    tables:
      - name: deliveries
        description: One row per delivery in use, but for AIS. Quarantined and withdrawn ones are not here.
        columns: &delivery_columns
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: kind, data_type: varchar, description: "The kind of data: accidents, ships and so on."}
          - {name: source, data_type: varchar, description: The series whose releases revise each other.}
          - {name: layout, data_type: varchar, description: The layout that the reader recognised.}
          - {name: file_name, data_type: varchar, description: The name of the file when it was added.}
          - {name: released, data_type: date, description: The release date; later releases revise earlier ones.}
          - {name: arrival, data_type: bigint, description: Its place among the releases of that day. Files with equal date and arrival are one release.}
          - {name: records, data_type: bigint, description: "Records in the file, rejected ones included."}
          - {name: synthetic, data_type: boolean, description: Whether the demo generated it.}
      - name: ais_deliveries
        description: One row per AIS delivery in use. They come daily, and apart they leave the accident tables fresh.
        config: {meta: {kind: ais}}
        columns: *delivery_columns
      - name: rejects
        description: One row per record that its reader could not use.
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: reason, data_type: varchar, description: Why the record cannot be used.}
          - {name: delivered, data_type: varchar, description: '{{ doc("delivered") }}'}
