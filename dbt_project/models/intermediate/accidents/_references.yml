models:
  - name: int_reference_values
    description: "One row per reference, ship and field: the sound value of the latest record that has one."
    data_tests: [{is_key: {arguments: {columns: [source, reference, slot, field]}}}]
    columns:
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: slot, description: '{{ doc("fusion_slot") }}'}
      - {name: field, description: '{{ doc("fusion_field") }}'}
      - {name: value, description: '{{ doc("fusion_value") }}'}
      - {name: record_no, description: '{{ doc("fusion_record_no") }}'}

  - name: int_case_numbers
    description: One row per record of a user's mapped table, with its case number as all files of its source share it.
    columns:
      - {name: delivery, description: '{{ doc("delivery") }}'}
      - {name: row, description: '{{ doc("row") }}'}
      - {name: reference, description: "The number with its leading zeros, and with `@` and its year if it is used again."}

  - name: int_reference_ships
    description: One row per ship of a reference, with what identifies it.
    data_tests: [{is_key: {arguments: {columns: [source, reference, slot]}}}]
    columns:
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: slot, description: '{{ doc("fusion_slot") }}'}
      - {name: name_key, description: '{{ doc("fusion_name_key") }}'}
      - {name: imo, description: '{{ doc("imo") }}'}
      - {name: mmsi, description: '{{ doc("mmsi") }}'}
      - {name: flag, description: '{{ doc("flag") }}'}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}
      - {name: ships, description: How many ships the reference has.}
      - {name: has_common_name, description: Whether the source gives the name to many ships without a number.}

  - name: int_analyst_lines
    description: One row per line of corrections.csv, with the references that it names; NULL where there is none.
    data_tests: [{is_key: {arguments: {columns: [line]}}}]
    columns:
      - {name: line, description: '{{ doc("fusion_line") }}'}
      - {name: record, description: "A reference, alone or as source:reference."}
      - {name: ship, description: A ship's name or IMO number; NULL for the subject ship.}
      - {name: field, description: "The field to set, or exclude, same_as or different_from."}
      - {name: is_about_ship, description: Whether the field belongs to a ship.}
      - {name: value, description: The new value; NULL makes it unknown.}
      - {name: reason, description: '{{ doc("fusion_reason") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: other_source, description: '{{ doc("fusion_other_source") }}'}
      - {name: other_reference, description: '{{ doc("fusion_other_reference") }}'}

  - name: int_references
    description: One row per reference, with what is needed to find its duplicates.
    data_tests: [{is_key: {arguments: {columns: [source, reference]}}}]
    columns:
      - {name: reference_no, description: '{{ doc("fusion_reference_no") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: record_no, description: The reference's latest record.}
      - {name: occurred_on, description: "The local date, if the day is known."}
      - {name: occurred_month, description: The first day of the month.}
      - {name: latitude, description: '{{ doc("latitude") }}'}
      - {name: longitude, description: '{{ doc("longitude") }}'}
      - {name: accident_type, description: '{{ doc("accident_type") }}'}
      - {name: is_loss, description: Whether it tells of a lost ship.}
      - {name: is_usable, description: Whether it says anything about an accident.}

  - name: int_reference_candidates
    description: >
      One row per pair of references within a day that share a ship's name or number, or are of two sources and close
      by.
    data_tests: [{is_key: {arguments: {columns: [one_no, other_no]}}}]
    columns:
      - {name: one_no, description: The lower reference_no.}
      - {name: other_no, description: The higher reference_no.}
      - {name: has_one_source, description: Whether one source has both.}
      - {name: days_apart, description: '{{ doc("fusion_days_apart") }}'}
      - {name: miles_apart, description: '{{ doc("fusion_miles_apart") }}'}
      - {name: has_same_event, description: Whether the accident types agree; NULL if one is unknown or other.}
      - {name: shares_number, description: Whether an IMO number or MMSI is in both.}
      - {name: shares_name, description: "Whether a ship's name is in both, without two different numbers."}
      - {name: shares_rare_name, description: Whether that name is not one that a source gives to many ships.}
      - {name: shares_name_and_flag, description: Whether that ship's flag agrees too; NULL if it is unknown.}
      - {name: may_share_ship, description: Whether a ship of one is not known to differ from a ship of the other.}
      - {name: shares_type, description: "Whether two such ships have one type, and no flag or tonnage against it."}
      - {name: shares_particulars, description: Whether their flag or tonnage agrees too.}

  - name: int_repeated_losses
    description: One row per pair of references that tell of one ship's loss under dates up to a year apart.
    columns:
      - {name: one_no, description: The lower reference_no.}
      - {name: other_no, description: The higher reference_no.}
      - {name: is_merged, description: "False for a doubtful pair, which stays apart."}
      - {name: rule, description: "Why they are merged, or why it is doubtful."}
      - {name: days_apart, description: '{{ doc("fusion_days_apart") }}'}
      - {name: miles_apart, description: '{{ doc("fusion_miles_apart") }}'}

  - name: int_reference_pairs
    description: One row per pair of references that are, or may be, one accident.
    data_tests: [{is_key: {arguments: {columns: [one_no, other_no]}}}]
    columns:
      - {name: one_no, description: The lower reference_no.}
      - {name: other_no, description: The higher reference_no.}
      - {name: is_merged, description: "False for a doubtful pair, which stays apart."}
      - {name: rule, description: "Why they are merged, or why it is doubtful."}
      - {name: days_apart, description: '{{ doc("fusion_days_apart") }}'}
      - {name: miles_apart, description: '{{ doc("fusion_miles_apart") }}'}

  - name: int_reference_groups
    description: One row per reference, with the accident that its merged pairs form.
    data_tests: [{is_key: {arguments: {columns: [source, reference]}}}]
    columns:
      - {name: accident_id, description: '{{ doc("accident_id") }}'}
      - {name: source, description: '{{ doc("source") }}'}
      - {name: reference, description: '{{ doc("reference") }}'}
      - {name: reference_no, description: '{{ doc("fusion_reference_no") }}'}
      - {name: record_no, description: The reference's latest record.}
      - {name: merge_rule, description: '{{ doc("fusion_merge_rule") }}'}
      - {name: reject_reason, description: Why it is left out; NULL if it is not.}
