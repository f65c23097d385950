models:
  - name: fct_exposure
    description: >
      One row per fleet, year, flag and type. Fleets overlap, so never add two up. A later release replaces an
      earlier one's number.
    config: {contract: {enforced: true}}
    columns:
      - {name: fleet, data_type: varchar, description: "Which ships are counted and how they are split, such as `unctad_by_flag`."}
      - {name: year, data_type: integer, description: The year.}
      - {name: flag, data_type: varchar, description: The alpha-3 code; NULL if the fleet is not split by flag.}
      - {name: ship_type, data_type: varchar, description: "The type, or `other_merchant` for UNCTAD's tankers and other ships; NULL if not split."}
      - {name: ship_years, data_type: double, description: The number of ships; NULL if two files of one release disagree.}
      - {name: is_undated, data_type: boolean, description: "Whether it rests on register entries without dates, which may lack lost ships."}
      - {name: is_revised, data_type: boolean, description: Whether another file gave a different number.}

  - name: fct_exposure_ships
    description: One row per fleet and ship of an accident that the fleet's count for that year covers.
    config: {contract: {enforced: true}}
    data_tests:
      - is_key: {arguments: {columns: [fleet, accident_id, ship_no]}}
    columns:
      - {name: fleet, data_type: varchar, description: As in `fct_exposure`.}
      - {name: accident_id, data_type: varchar, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, data_type: integer, description: As in `fct_accident_ships`.}
      - {name: is_subject, data_type: boolean, description: Whether it is the ship that the report describes.}
      - {name: flag, data_type: varchar, description: The flag under which the fleet counts it.}
      - {name: ship_type, data_type: varchar, description: The type under which the fleet counts it.}

  - name: fct_releases
    description: One row per source, release date and year that the release covers. It shows how late reports come.
    config: {contract: {enforced: true}}
    data_tests:
      - is_key: {arguments: {columns: [source, released, year]}}
    columns:
      - {name: source, data_type: varchar, description: The accident source.}
      - {name: released, data_type: date, description: The release date.}
      - {name: year, data_type: integer, description: The year of the accidents.}
      - {name: records, data_type: bigint, description: That year's accidents in this release.}
      - {name: known, data_type: bigint, description: That year's accidents in this release or an earlier one.}
