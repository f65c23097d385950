models:
  - name: int_mmsi_periods
    description: >
      The crosswalk from MMSI to IMO number: one row per MMSI and period in which it belongs to exactly one ship, by
      the registers and AIS. An MMSI's periods do not overlap, and days on which two ships claim it are left out.
    data_tests:
      - periods_do_not_overlap: {arguments: {key: mmsi}}
    columns:
      - {name: mmsi, description: '{{ doc("mmsi") }}'}
      - {name: imo, description: '{{ doc("imo") }}'}
      - {name: valid_from, description: The period's first day.}
      - {name: valid_to, description: The period's last day.}
      - {name: source, description: "The register that says so, or `ais`."}
      - {name: is_dated, description: False for a pairing from a list without dates.}

  - name: int_ship_year_estimates
    description: >
      One row per known IMO number in a range where numbers date a ship, with the median year built of the nine
      registered ships around it.
    columns:
      - {name: imo, description: '{{ doc("imo") }}', data_tests: [unique]}
      - {name: year_built, description: The estimate.}

  - name: int_ship_links
    description: One row per ship of an accident, with what the registers say of it as of the accident's date.
    data_tests:
      - is_key: {arguments: {columns: [accident_id, ship_no]}}
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: "The ship's place in the accident, from 1."}
      - {name: ship_id, description: '{{ doc("ship_id") }}'}
      - {name: imo, description: "The IMO number, as reported or as found by the link."}
      - {name: link_method, description: "`imo`, `mmsi` or `name`; NULL for a ship that no register has."}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: ship_type_source, description: '{{ doc("register_source") }}'}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}
      - {name: gross_tonnage_source, description: '{{ doc("register_source") }}'}
      - {name: class_society, description: '{{ doc("class_society") }}'}
      - {name: class_society_source, description: '{{ doc("register_source") }}'}
      - {name: year_built, description: '{{ doc("year_built") }}'}
      - {name: year_built_estimated, description: '{{ doc("year_built_estimated") }}'}
      - {name: year_built_source, description: '{{ doc("year_built_source") }}'}
      - {name: hindsight, description: The variables that are known only because the ship lasted until a later register was made.}

unit_tests:
  - name: an_mmsi_belongs_to_one_ship_at_a_time
    model: int_mmsi_periods
    given:
      - input: ref('stg_ships__register')
        format: csv
        rows: |
          mmsi,imo,source,is_dated,valid_from,valid_to
          219000001,9074729,register,true,2010-01-01,2015-06-30
          219000001,9343687,register,true,2015-06-01,2019-12-31
          219000002,9074729,imo_mmsi,false,,
          219000002,9343687,imo_mmsi,false,,
          219000003,9074729,imo_mmsi,false,,
          219000004,9074729,imo_mmsi,false,,
      - input: ref('stg_ais__identities')
        format: sql
        rows: |
          select mmsi, imo, date '2021-07-01' as first_seen, date '2021-07-02' as last_seen
          from (values (219000004, 9343687), (219000005, 9343688)) as heard(mmsi, imo)
    expect:
      format: csv
      rows: |
        mmsi,imo,valid_from,valid_to,is_dated
        219000001,9074729,2010-01-01,2015-05-31,true
        219000001,9343687,2015-07-01,2019-12-31,true
        219000003,9074729,0001-01-01,9999-12-30,false
        219000004,9343687,2021-01-02,2021-06-30,true
        219000004,9343687,2021-07-01,2021-07-02,true
        219000004,9343687,2021-07-03,2021-12-29,true
