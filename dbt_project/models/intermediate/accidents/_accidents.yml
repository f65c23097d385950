models:
  - name: int_accident_references
    description: One row per reference that is in use, with its accident.
    data_tests: [{is_key: {arguments: {columns: [source, reference]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: reference_no, description: '{{ doc("fusion_reference_no") }}'}
      - {name: record_no, description: The reference's latest record.}
      - {name: merge_rule, description: '{{ doc("fusion_merge_rule") }}'}
      - {name: absent_from, description: The file that shows the source to have deleted it.}
      - {name: is_superseded, description: "Whether it is deleted and merged with one that is not, and so gives no values."}

  - name: int_deleted_references
    description: One row per reference that a later, complete release of its source covers by date and no longer lists.
    columns:
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: absent_from, description: The first such file.}

  - name: int_accident_ship_slots
    description: >
      One row per ship of a reference, with its number in the accident. This is where the subject is chosen.
    data_tests: [{is_key: {arguments: {columns: [source, reference, slot]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: '{{ doc("fusion_ship_no") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: slot, description: '{{ doc("fusion_slot") }}'}
      - {name: imo, description: '{{ doc("imo") }}'}
      - {name: name_key, description: '{{ doc("fusion_name_key") }}'}

  - name: int_accident_values
    description: One row per accident, ship and field that the accident sources report, across merged references.
    data_tests: [{is_key: {arguments: {columns: [accident_id, ship_no, field]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: '{{ doc("fusion_value_ship") }}'}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: value, description: '{{ doc("fusion_value") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: record_no, description: '{{ doc("fusion_record_no") }}'}
      - {name: method, description: '{{ doc("fusion_method") }}'}

  - name: int_analyst_values
    description: One row per accident, ship and field that the analyst sets; the last line wins.
    data_tests: [{is_key: {arguments: {columns: [accident_id, ship_no, field]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: '{{ doc("fusion_value_ship") }}'}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: value, description: '{{ doc("fusion_value") }}'}
      - {name: reason, description: '{{ doc("fusion_reason") }}'}
      - {name: line, description: '{{ doc("fusion_line") }}'}

  - name: int_accidents
    description: >
      One row per accident as its sources and the analyst give it, before places, weather, registers and text.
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
      - {name: accident_type, description: '{{ doc("accident_type") }}'}
      - {name: place, description: '{{ doc("fusion_place") }}'}
      - {name: is_mapped, description: Whether its leading record came through a user's mapping file.}

  - name: int_accident_outcomes
    description: One row per accident and value that its consequences imply, such as the band of the dead or a graver severity.
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: '{{ doc("fusion_value_ship") }}'}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: value, description: '{{ doc("fusion_value") }}'}
      - {name: source, description: Who gave the consequence.}
      - {name: record_no, description: '{{ doc("fusion_record_no") }}'}
      - {name: method, description: '{{ doc("fusion_method") }}'}

  - name: int_accident_ships
    description: One row per ship of an accident as its sources and the analyst give it, before registers.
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
      - {name: class_society, description: '{{ doc("class_society") }}'}

  - name: int_accident_narratives
    description: One row per accident and source that has an account of events.
    data_tests: [{is_key: {arguments: {columns: [accident_id, source]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: narrative, description: "The distinct accounts of its references, the leading one first."}

  - name: int_fused_values
    description: "One row per accident, ship and field: the value of the source with the highest precedence."
    data_tests: [{is_key: {arguments: {columns: [accident_id, ship_no, field]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: ship_no, description: '{{ doc("fusion_value_ship") }}'}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: value, description: '{{ doc("fusion_value") }}'}
      - {name: source, description: '{{ doc("fusion_origin") }}'}
      - {name: record_no, description: '{{ doc("fusion_record_no") }}'}
      - {name: method, description: '{{ doc("fusion_method") }}'}
      - {name: replaced, description: '{{ doc("fusion_replaced") }}'}
