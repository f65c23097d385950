models:
  - name: dim_ships
    description: >
      One row per ship that a register lists, or that an accident report names by IMO number, with its best-known
      particulars. For a ship as it was at an accident, see `fct_accident_ships`.
    columns:
      - {name: ship_id, description: '{{ doc("ship_id") }}', data_tests: [unique, not_null]}
      - {name: imo, description: '{{ doc("imo") }}'}
      - {name: mmsi, description: '{{ doc("mmsi") }}'}
      - {name: mmsi_source, description: The register or accident source that gave the value.}
      - {name: name, description: The ship's name.}
      - {name: name_source, description: The register or accident source that gave the value.}
      - {name: flag, description: '{{ doc("flag") }}'}
      - {name: flag_source, description: The register or accident source that gave the value.}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: ship_type_source, description: The register or accident source that gave the value.}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}
      - {name: gross_tonnage_source, description: The register or accident source that gave the value.}
      - {name: class_society, description: '{{ doc("class_society") }}'}
      - {name: class_society_source, description: The register or accident source that gave the value.}
      - {name: year_built, description: '{{ doc("year_built") }}'}
      - {name: year_built_estimated, description: '{{ doc("year_built_estimated") }}'}
      - {name: year_built_source, description: '{{ doc("year_built_source") }}'}
      - {name: accidents, description: How many accidents it was in.}
