models:
  - name: int_vocabulary
    description: One row per term of the home's vocabularies and the seeds, in the form in which words are compared.
    data_tests: [{is_key: {arguments: {columns: [field, term, is_keyword, priority, rule]}}}]
    columns:
      - {name: field, description: '{{ doc("fusion_vocabulary_field") }}'}
      - {name: term, description: Plain words between spaces; a prefix has no space at its end.}
      - {name: is_keyword, description: '{{ doc("fusion_is_keyword") }}'}
      - {name: state, description: '{{ doc("fusion_state") }}'}
      - {name: priority, description: The lowest wins.}
      - {name: rule, description: The file and the term as written there.}

  - name: int_accident_records
    description: One row per delivered accident record that has a reference, ranked by release.
    data_tests: [{is_key: {arguments: {columns: [record_no]}}}]
    columns:
      - {name: record_no, description: '{{ doc("fusion_record_no") }}'}
      - {name: release_no, description: "The release's rank, by date, order of adding and layout."}
      - {name: delivery_no, description: The delivery's rank.}
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: layout, description: The layout that the reader recognised.}
      - {name: file_name, description: '{{ doc("fusion_file_name") }}'}
      - {name: released, description: '{{ doc("fusion_released") }}'}
      - {name: row, description: '{{ doc("row") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: occurred_on, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: date_precision, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: occurred_year, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: local_time, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: date_text, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: latitude, description: '{{ doc("latitude") }}'}
      - {name: longitude, description: '{{ doc("longitude") }}'}
      - {name: position_text, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: severity, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: event, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: location, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: place, description: '{{ doc("fusion_place") }}'}
      - {name: light, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: wind_speed, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: wave_height, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: narrative, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: consequences, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: deaths, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: injuries, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: ship_count, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: ship_list, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: solas_list, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: flag_list, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: ship_type_list, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: described_ship_type, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: described_gross_tonnage, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: described_class_society, description: '{{ doc("fusion_as_delivered") }}'}

  - name: int_record_cells
    description: One row per mapped cell of a declared variable, with its ship, its vocabulary and what is wrong with a number.

  - name: int_record_consequences
    description: One row per record, with `yes`, `no` or NULL for each consequence, from its counts and its list of consequences.

  - name: int_accident_words
    description: One row per field and distinct wording in the accident records, with its state.
    data_tests: [{is_key: {arguments: {columns: [field, words]}}}]
    columns:
      - {name: field, description: '{{ doc("fusion_vocabulary_field") }}'}
      - {name: words, description: '{{ doc("fusion_words") }}'}
      - {name: state, description: '{{ doc("fusion_state") }}'}
      - {name: is_known, description: Whether any term matched.}
      - {name: rule, description: The rule that gave the state.}
      - {name: records, description: '{{ doc("fusion_records") }}'}

  - name: int_record_ships
    description: One row per ship of a record, translated and validated.
    data_tests: [{is_key: {arguments: {columns: [record_no, ship_no]}}}]
    columns:
      - {name: record_no, description: '{{ doc("fusion_record_no") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: ship_no, description: '{{ doc("fusion_listed_no") }}'}
      - {name: ship_key, description: The source's own id for the ship.}
      - {name: name, description: '{{ doc("ship_name") }}'}
      - {name: name_key, description: '{{ doc("fusion_name_key") }}'}
      - {name: delivered_imo, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: imo, description: '{{ doc("imo") }}'}
      - {name: delivered_mmsi, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: mmsi, description: '{{ doc("mmsi") }}'}
      - {name: delivered_flag, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: flag, description: '{{ doc("flag") }}'}
      - {name: has_unaligned_flags, description: Whether the flags cannot be told to ships.}
      - {name: delivered_ship_type, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: has_unaligned_ship_types, description: Whether the types cannot be told to ships.}
      - {name: delivered_class_society, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: class_society, description: '{{ doc("class_society") }}'}
      - {name: delivered_gross_tonnage, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: delivered_year_built, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: year_built, description: '{{ doc("year_built") }}'}
      - {name: has_thousands_mark, description: Whether the tonnage's point stands for thousands.}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}

  - name: int_record_ship_slots
    description: One row per ship of a record that is known to be one of its reference's ships.
    data_tests: [{is_key: {arguments: {columns: [record_no, ship_no]}}}]
    columns:
      - {name: record_no, description: '{{ doc("fusion_record_no") }}'}
      - {name: ship_no, description: '{{ doc("fusion_listed_no") }}'}
      - {name: slot, description: '{{ doc("fusion_slot") }}'}

  - name: int_record_values
    description: One row per value that a record gives for its accident or one of its ships, sound or not.
    columns:
      - {name: record_no, description: '{{ doc("fusion_record_no") }}', data_tests: [not_null]}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: slot, description: '{{ doc("fusion_slot") }}'}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: delivered, description: '{{ doc("fusion_as_delivered") }}'}
      - {name: value, description: '{{ doc("fusion_value") }}'}
      - {name: rule, description: Why the value was changed or dropped; NULL if it was not.}
      - {name: release_no, description: The rank of the record's release.}
      - {name: delivery_no, description: The rank of its delivery.}
      - {name: is_vague, description: Whether the delivered words are a catch-all.}
