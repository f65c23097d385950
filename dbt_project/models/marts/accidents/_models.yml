models:
  - name: fct_accident_values
    description: >
      One row per accident, ship and field, with who gave the value. `fct_accidents` and `fct_accident_ships` are
      pivoted from it.
    data_tests: [{is_key: {arguments: {columns: [accident_id, ship_no, field]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: '{{ doc("fusion_value_ship") }}'}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: value, description: '{{ doc("fusion_value") }}'}
      - {name: source, description: '{{ doc("fusion_origin") }}'}
      - {name: method, description: '{{ doc("fusion_method") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: row, description: '{{ doc("row") }}'}
      - {name: replaced, description: '{{ doc("fusion_replaced") }}'}

  - name: fct_accident_ships
    description: One row per ship of an accident, each with its own values only.
    data_tests: [{is_key: {arguments: {columns: [accident_id, ship_no]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: '{{ doc("fusion_ship_no") }}'}
      - {name: is_subject, description: '{{ doc("fusion_is_subject") }}'}
      - {name: name, description: '{{ doc("ship_name") }}'}
      - {name: imo, description: '{{ doc("imo") }}'}
      - {name: mmsi, description: '{{ doc("mmsi") }}'}
      - {name: flag, description: '{{ doc("flag") }}'}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}
      - {name: year_built, description: '{{ doc("year_built") }}'}
      - {name: ship_age, description: '{{ doc("fusion_ship_age") }}'}
      - {name: class_society, description: '{{ doc("class_society") }}'}
      - {name: imo_band, description: '{{ doc("fusion_imo_band") }}'}
      - {name: has_imo_number, description: '{{ doc("fusion_has_imo_number") }}'}
      - {name: ship_age_estimated, description: '{{ doc("fusion_ship_age_estimated") }}'}
      - {name: link_method, description: "How the ship was found in a register: imo, mmsi or name."}
      - {name: from_later_register, description: '{{ doc("fusion_from_later_register") }}'}

  - name: fct_accidents
    description: One row per accident, described by its subject ship. Unknown is NULL.
    data_tests: [{is_key: {arguments: {columns: [accident_id]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: occurred_on, description: '{{ doc("occurred_on") }}'}
      - {name: date_precision, description: '{{ doc("fusion_date_precision") }}'}
      - {name: occurred_year, description: '{{ doc("fusion_occurred_year") }}'}
      - {name: local_time, description: '{{ doc("fusion_local_time") }}'}
      - {name: latitude, description: '{{ doc("latitude") }}'}
      - {name: longitude, description: '{{ doc("longitude") }}'}
      - {name: ship_name, description: '{{ doc("ship_name") }}'}
      - {name: imo, description: '{{ doc("imo") }}'}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: ship_age, description: '{{ doc("fusion_ship_age") }}'}
      - {name: ship_age_estimated, description: '{{ doc("fusion_ship_age_estimated") }}'}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}
      - {name: class_society, description: '{{ doc("class_society") }}'}
      - {name: imo_band, description: '{{ doc("fusion_imo_band") }}'}
      - {name: flag, description: '{{ doc("flag") }}'}
      - {name: has_imo_number, description: '{{ doc("fusion_has_imo_number") }}'}
      - {name: waters, description: '{{ doc("waters") }}'}
      - {name: time_of_day, description: "day, twilight or night: by the sun, else as the source reports."}
      - {name: wind_speed, description: "Wind in m/s: reanalysis, else the source's field, else the narrative."}
      - {name: wave_height, description: "Significant wave height in m, in the same order as the wind."}
      - {name: port_distance, description: Nautical miles to the nearest port.}
      - {name: sea_area, description: "The sea area, a state of `states.csv`."}
      - {name: equipment_failure, description: "`cited` if a text names failed equipment, `not_cited` if it discusses causes without that, else NULL."}
      - {name: sar_support, description: "`cited` if a text names search and rescue, `not_cited` if it discusses the response without that, else NULL."}
      - {name: poor_emergency_preparedness, description: "`cited` if a text names poor preparedness, `not_cited` if it discusses causes without that, else NULL."}
      - {name: poor_communication, description: "`cited` if a text names poor communication, `not_cited` if it discusses causes without that, else NULL."}
      - {name: poor_lookout, description: "`cited` if a text names poor lookout, `not_cited` if it discusses causes without that, else NULL."}
      - {name: fatigue, description: "`cited` if a text names fatigue, `not_cited` if it discusses causes without that, else NULL."}
      - {name: crew_incompetence, description: "`cited` if a text names lack of skill or training, `not_cited` if it discusses causes without that, else NULL."}
      - {name: assessment_failure, description: "`cited` if a text names a misjudged risk, `not_cited` if it discusses causes without that, else NULL."}
      - {name: accident_type, description: '{{ doc("accident_type") }}'}
      - {name: severity, description: '{{ doc("severity") }}'}
      - {name: from_narrative, description: "The variables whose value was read from text, and so is not known at first notice."}
      - {name: from_later_register, description: '{{ doc("fusion_from_later_register") }}'}

  - name: fct_accident_references
    description: One row per reference in use, with the accident that it is, or was merged into.
    data_tests: [{is_key: {arguments: {columns: [source, reference]}}}]
    columns:
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: merge_rule, description: '{{ doc("fusion_merge_rule") }}'}

  - name: fct_doubtful_pairs
    description: >
      One row per pair of references that may be one accident but stay apart. Settle one in corrections.csv.
    data_tests: [{is_key: {arguments: {columns: [source, reference, other_source, other_reference]}}}]
    columns:
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: other_source, description: '{{ doc("fusion_other_source") }}'}
      - {name: other_reference, description: '{{ doc("fusion_other_reference") }}'}
      - {name: other_accident_id, description: The other reference's accident.}
      - {name: days_apart, description: '{{ doc("fusion_days_apart") }}'}
      - {name: miles_apart, description: '{{ doc("fusion_miles_apart") }}'}
      - {name: doubt, description: What agrees and what does not.}
