models:
  - name: dim_ships
    description: >
      One row per ship that a register lists, or that an accident report names by IMO number, with its best-known
      particulars. For a ship as it was at an accident, see `fct_accident_ships`.
    config: {contract: {enforced: true}}
    columns:
      - {name: ship_id, data_type: varchar, description: '{{ doc("ship_id") }}', data_tests: [unique, not_null]}
      - {name: imo, data_type: bigint, description: '{{ doc("imo") }}'}
      - {name: mmsi, data_type: bigint, description: '{{ doc("mmsi") }}'}
      - {name: mmsi_source, data_type: varchar, description: The register or accident source that gave the value.}
      - {name: name, data_type: varchar, description: The ship's name.}
      - {name: name_source, data_type: varchar, description: The register or accident source that gave the value.}
      - {name: flag, data_type: varchar, description: '{{ doc("flag") }}'}
      - {name: flag_source, data_type: varchar, description: The register or accident source that gave the value.}
      - {name: ship_type, data_type: varchar, description: '{{ doc("ship_type") }}'}
      - {name: ship_type_source, data_type: varchar, description: The register or accident source that gave the value.}
      - {name: gross_tonnage, data_type: double, description: '{{ doc("gross_tonnage") }}'}
      - {name: gross_tonnage_source, data_type: varchar, description: The register or accident source that gave the value.}
      - {name: class_society, data_type: varchar, description: '{{ doc("class_society") }}'}
      - {name: class_society_source, data_type: varchar, description: The register or accident source that gave the value.}
      - {name: year_built, data_type: integer, description: '{{ doc("year_built") }}'}
      - {name: year_built_estimated, data_type: boolean, description: '{{ doc("year_built_estimated") }}'}
      - {name: year_built_source, data_type: varchar, description: '{{ doc("year_built_source") }}'}
      - {name: accidents, data_type: bigint, description: How many accidents it was in.}
