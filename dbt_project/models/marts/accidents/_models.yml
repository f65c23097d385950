models:
  - name: fct_accident_values
    description: >
      One row per accident, ship and field, with who gave the value. `fct_accidents` and `fct_accident_ships` are
      pivoted from it.
    data_tests: [{is_key: {arguments: {columns: [accident_id, ship_no, field]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: accident_id, data_type: varchar, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, data_type: integer, description: '{{ doc("fusion_value_ship") }}'}
      - {name: field, data_type: varchar, description: '{{ doc("fusion_field") }}'}
      - {name: value, data_type: varchar, description: '{{ doc("fusion_value") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("fusion_origin") }}'}
      - {name: method, data_type: varchar, description: '{{ doc("fusion_method") }}'}
      - {name: reference, data_type: varchar, description: '{{ doc("reference") }}'}
      - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
      - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
      - {name: replaced, data_type: varchar, description: '{{ doc("fusion_replaced") }}'}

  - name: fct_accident_ships
    description: One row per ship of an accident, each with its own values only.
    data_tests: [{is_key: {arguments: {columns: [accident_id, ship_no]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: accident_id, data_type: varchar, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, data_type: integer, description: '{{ doc("fusion_ship_no") }}'}
      - {name: is_subject, data_type: boolean, description: '{{ doc("fusion_is_subject") }}'}
      - {name: name, data_type: varchar, description: '{{ doc("ship_name") }}'}
      - {name: imo, data_type: bigint, description: '{{ doc("imo") }}'}
      - {name: mmsi, data_type: bigint, description: '{{ doc("mmsi") }}'}
      - {name: flag, data_type: varchar, description: '{{ doc("flag") }}'}
      - {name: ship_type, data_type: varchar, description: '{{ doc("ship_type") }}'}
      - {name: gross_tonnage, data_type: double, description: '{{ doc("gross_tonnage") }}'}
      - {name: year_built, data_type: integer, description: '{{ doc("year_built") }}'}
      - {name: ship_age, data_type: double, description: '{{ doc("fusion_ship_age") }}'}
      - {name: class_society, data_type: varchar, description: '{{ doc("class_society") }}'}
      - {name: imo_band, data_type: varchar, description: '{{ doc("fusion_imo_band") }}'}
      - {name: has_imo_number, data_type: varchar, description: '{{ doc("fusion_has_imo_number") }}'}
      - {name: ship_age_estimated, data_type: boolean, description: '{{ doc("fusion_ship_age_estimated") }}'}
      - {name: link_method, data_type: varchar, description: "How the ship was found in a register: imo, mmsi or name."}
      - {name: from_later_register, data_type: "varchar[]", description: '{{ doc("fusion_from_later_register") }}'}

  - name: fct_accidents
    description: One row per accident, described by its subject ship. Unknown is NULL. The home's own variables follow these columns.
    data_tests: [{is_key: {arguments: {columns: [accident_id]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: accident_id, data_type: varchar, description: '{{ doc("accident_id") }}'}
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: reference, data_type: varchar, description: '{{ doc("reference") }}'}
      - {name: occurred_on, data_type: date, description: '{{ doc("occurred_on") }}'}
      - {name: date_precision, data_type: varchar, description: '{{ doc("fusion_date_precision") }}'}
      - {name: occurred_year, data_type: integer, description: '{{ doc("fusion_occurred_year") }}'}
      - {name: local_time, data_type: time, description: '{{ doc("fusion_local_time") }}'}
      - {name: latitude, data_type: double, description: '{{ doc("latitude") }}'}
      - {name: longitude, data_type: double, description: '{{ doc("longitude") }}'}
      - {name: ship_name, data_type: varchar, description: '{{ doc("ship_name") }}'}
      - {name: imo, data_type: bigint, description: '{{ doc("imo") }}'}
      - {name: ship_type, data_type: varchar, description: '{{ doc("ship_type") }}'}
      - {name: ship_age, data_type: double, description: '{{ doc("fusion_ship_age") }}'}
      - {name: ship_age_estimated, data_type: boolean, description: '{{ doc("fusion_ship_age_estimated") }}'}
      - {name: gross_tonnage, data_type: double, description: '{{ doc("gross_tonnage") }}'}
      - {name: class_society, data_type: varchar, description: '{{ doc("class_society") }}'}
      - {name: imo_band, data_type: varchar, description: '{{ doc("fusion_imo_band") }}'}
      - {name: flag, data_type: varchar, description: '{{ doc("flag") }}'}
      - {name: has_imo_number, data_type: varchar, description: '{{ doc("fusion_has_imo_number") }}'}
      - {name: waters, data_type: varchar, description: '{{ doc("waters") }}'}
      - {name: time_of_day, data_type: varchar, description: "day, twilight or night: by the sun, else as the source reports."}
      - {name: wind_speed, data_type: double, description: "Wind in m/s: reanalysis, else the source's field, else the narrative."}
      - {name: wave_height, data_type: double, description: "Significant wave height in m, in the same order as the wind."}
      - {name: visibility, data_type: varchar, description: "good, moderate, poor or very_poor, as the source reports."}
      - {name: port_distance, data_type: double, description: Nautical miles to the nearest port.}
      - {name: sea_area, data_type: varchar, description: "The sea area, a state of `variables.toml`."}
      - {name: equipment_failure, data_type: varchar, description: "`cited` if a text names failed equipment, `not_cited` if it discusses causes without that, else NULL."}
      - {name: sar_support, data_type: varchar, description: "`cited` if a text names search and rescue, `not_cited` if it discusses the response without that, else NULL."}
      - {name: poor_emergency_preparedness, data_type: varchar, description: "`cited` if a text names poor preparedness, `not_cited` if it discusses causes without that, else NULL."}
      - {name: poor_communication, data_type: varchar, description: "`cited` if a text names poor communication, `not_cited` if it discusses causes without that, else NULL."}
      - {name: poor_lookout, data_type: varchar, description: "`cited` if a text names poor lookout, `not_cited` if it discusses causes without that, else NULL."}
      - {name: fatigue, data_type: varchar, description: "`cited` if a text names fatigue, `not_cited` if it discusses causes without that, else NULL."}
      - {name: crew_incompetence, data_type: varchar, description: "`cited` if a text names lack of skill or training, `not_cited` if it discusses causes without that, else NULL."}
      - {name: assessment_failure, data_type: varchar, description: "`cited` if a text names a misjudged risk, `not_cited` if it discusses causes without that, else NULL."}
      - {name: alcohol_or_drugs, data_type: varchar, description: "`cited` if a text names alcohol or drugs, `not_cited` if it discusses causes without that, else NULL."}
      - {name: unsafe_speed, data_type: varchar, description: "`cited` if a text names an unsafe speed, `not_cited` if it discusses causes without that, else NULL."}
      - {name: restricted_visibility, data_type: varchar, description: "`cited` if a text names restricted visibility, `not_cited` if it discusses causes without that, else NULL."}
      - {name: poor_stability, data_type: varchar, description: "`cited` if a text names poor stability or overloading, `not_cited` if it discusses causes without that, else NULL."}
      - {name: accident_type, data_type: varchar, description: '{{ doc("accident_type") }}'}
      - {name: loss_of_life, data_type: varchar, description: "`yes` if anyone died or went missing, `no` if the record rules it out, else NULL."}
      - {name: deaths, data_type: integer, description: People dead or missing.}
      - {name: death_toll, data_type: varchar, description: "zero, one, two_to_nine or ten_or_more; NULL where a death has no count."}
      - {name: injury, data_type: varchar, description: "`yes` if anyone was injured, `no` if the record rules it out, else NULL."}
      - {name: injuries, data_type: integer, description: People injured; GISIS counts the seriously injured.}
      - {name: total_loss, data_type: varchar, description: "`yes` if a ship was lost or written off, `no` if the record rules it out, else NULL."}
      - {name: pollution, data_type: varchar, description: "`yes` for pollution of any amount, `no` if the record rules it out, else NULL."}
      - {name: severity, data_type: varchar, description: '{{ doc("severity") }}'}
      - {name: narrative, data_type: varchar, description: The distinct accounts of events that its sources give.}
      - {name: from_narrative, data_type: "varchar[]", description: "The variables whose value was read from text, and so is not known at first notice."}
      - {name: type_is_learnt, data_type: boolean, description: The type of accident was learnt from narratives like this one.}
      - {name: from_later_register, data_type: "varchar[]", description: '{{ doc("fusion_from_later_register") }}'}

  - name: fct_accident_references
    description: One row per reference in use, with the accident that it is, or was merged into.
    data_tests: [{is_key: {arguments: {columns: [source, reference]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: reference, data_type: varchar, description: '{{ doc("reference") }}'}
      - {name: accident_id, data_type: varchar, description: '{{ doc("accident_id") }}'}
      - {name: merge_rule, data_type: varchar, description: '{{ doc("fusion_merge_rule") }}'}
      - {name: is_deleted, data_type: boolean, description: Whether a later release that covers its date no longer lists it.}

  - name: fct_doubtful_pairs
    description: >
      One row per pair of references that may be one accident but stay apart. Settle one in corrections.csv.
    data_tests: [{is_key: {arguments: {columns: [source, reference, other_source, other_reference]}}}]
    config: {contract: {enforced: true}}
    columns:
      - {name: source, data_type: varchar, description: '{{ doc("source") }}'}
      - {name: reference, data_type: varchar, description: '{{ doc("reference") }}'}
      - {name: accident_id, data_type: varchar, description: '{{ doc("accident_id") }}'}
      - {name: other_source, data_type: varchar, description: '{{ doc("fusion_other_source") }}'}
      - {name: other_reference, data_type: varchar, description: '{{ doc("fusion_other_reference") }}'}
      - {name: other_accident_id, data_type: varchar, description: The other reference's accident.}
      - {name: days_apart, data_type: bigint, description: '{{ doc("fusion_days_apart") }}'}
      - {name: miles_apart, data_type: double, description: '{{ doc("fusion_miles_apart") }}'}
      - {name: doubt, data_type: varchar, description: What agrees and what does not.}
