models:
  - name: stg_gisis__ships
    description: One row per ship that a GISIS record lists, and one for the ship that the legacy layout describes.
    data_tests: [{is_key: {arguments: {columns: [delivery, row, ship_no]}}}]
    columns:
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: row, description: '{{ doc("row") }}'}
      - {name: ship_no, description: '{{ doc("fusion_listed_no") }}'}
      - {name: name, description: '{{ doc("ship_name") }}'}
      - {name: imo, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: flag, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: ship_type, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: gross_tonnage, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: class_society, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: unaligned_flags, description: "The whole list, where it does not have one flag for each ship."}
      - {name: unaligned_ship_types, description: "The whole list, where it does not have one type for each ship."}

  - name: stg_accidents__records
    description: One row per record of an accident delivery.
  - name: stg_accidents__ships
    description: One row per ship of a mapped record.
  - name: stg_accidents__values
    description: One row per cell that a mapping gives to a declared variable.
  - name: stg_accidents__corrections
    description: One row per cell that its reader could not read.
