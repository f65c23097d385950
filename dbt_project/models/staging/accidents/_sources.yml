sources:
  - name: landing
    schema: landing
    tables:
      - name: accident_records
        description: >
          One row per record of an accident delivery, in the source's own words. Rows may share a reference (MAIB has
          one for each vessel or person). A reader leaves out the columns that its layout lacks.
        config: {meta: {kind: accidents}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: reference, data_type: varchar, description: '{{ doc("reference") }}'}
          - {name: occurred_on, data_type: date, description: Local date; NULL if only the year is given.}
          - {name: date_precision, data_type: varchar, description: "`month` if the source rounds dates to the month; else NULL or `day`."}
          - {name: occurred_year, data_type: integer, description: "The year, for a source that gives it without a date."}
          - {name: local_time, data_type: varchar, description: "Local time as HH:MM or HH:MM:SS; NULL if unknown."}
          - {name: date_text, data_type: varchar, description: "The date as delivered, to report one that could not be read."}
          - {name: latitude, data_type: double, description: '{{ doc("latitude") }}'}
          - {name: longitude, data_type: double, description: '{{ doc("longitude") }}'}
          - {name: position_text, data_type: varchar, description: "The position as delivered, to report one that could not be read."}
          - {name: severity, data_type: varchar, description: "The source's word for the severity, or a declared state."}
          - {name: event, data_type: varchar, description: "The source's words for what happened, or a declared state."}
          - {name: location, data_type: varchar, description: "The source's word for the kind of waters, or a declared state."}
          - {name: place, data_type: varchar, description: "Where it happened, in free text."}
          - {name: light, data_type: varchar, description: "The source's word for daylight, twilight or night."}
          - {name: wind_speed, data_type: double, description: "The source's own wind, in m/s (the middle of a Beaufort band)."}
          - {name: wave_height, data_type: double, description: "The source's own wave height, in m (the middle of a sea state)."}
          - {name: narrative, data_type: varchar, description: "The account of events; placeholders are NULL."}
          - {name: consequences, data_type: varchar, description: "Loss of life, total loss, pollution and so on, in the source's words."}
          - {name: deaths, data_type: integer, description: People dead or missing.}
          - {name: injuries, data_type: integer, description: People injured; GISIS counts the seriously injured.}
          - {name: ship_count, data_type: integer, description: GISIS only. The number of ships involved.}
          - {name: ship_list, data_type: varchar, description: "GISIS only. Names with their numbers in brackets, joined by commas."}
          - {name: solas_list, data_type: varchar, description: "GISIS only. `name: status` for each ship, joined by commas."}
          - {name: flag_list, data_type: varchar, description: "GISIS only. The ships' flags, joined by commas."}
          - {name: ship_type_list, data_type: varchar, description: "GISIS only. The ships' types, joined by commas."}
          - {name: described_ship_type, data_type: varchar, description: "Legacy GISIS only. The type of one ship, not always the first listed."}
          - {name: described_gross_tonnage, data_type: double, description: Legacy GISIS only. The tonnage of that ship.}
          - {name: described_class_society, data_type: varchar, description: Legacy GISIS only. The class society of that ship.}
          - {name: delivered, data_type: varchar, description: '{{ doc("delivered") }}'}

      - name: accident_record_ships
        description: >
          One row per ship of a record, for layouts that give each ship its own cells. GISIS packs its ships into
          lists, which `accident_records` holds.
        config: {meta: {kind: accidents}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: ship_no, data_type: integer, description: "The ship's place in the record, from 1."}
          - {name: ship_key, data_type: varchar, description: "The source's own id for this ship in this accident, if it has one."}
          - {name: name, data_type: varchar, description: '{{ doc("ship_name") }}'}
          - {name: imo, data_type: bigint, description: IMO number as delivered; its check digit is not yet tested.}
          - {name: mmsi, data_type: bigint, description: MMSI as delivered.}
          - {name: flag, data_type: varchar, description: Country name or ISO code.}
          - {name: ship_type, data_type: varchar, description: "The source's words, general to specific joined by ` -> `, or a declared state."}
          - {name: gross_tonnage, data_type: double, description: Gross tonnage as delivered.}
          - {name: year_built, data_type: integer, description: Year built as delivered.}
          - {name: class_society, data_type: varchar, description: "The source's words, or a declared state."}

      - name: accident_corrections
        description: One row per filled cell of an accident record that its reader could not read as a number or a time.
        config: {meta: {kind: accidents}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: field, data_type: varchar, description: The field that stays empty.}
          - {name: old, data_type: varchar, description: The cell as delivered.}
          - {name: rule, data_type: varchar, description: What is wrong with it.}

      - name: accident_record_values
        description: One row per filled cell that a mapping gives to a variable with no column in the tables above.
        config: {meta: {kind: accidents}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: ship_no, data_type: integer, description: "The ship's place in the record; NULL under [columns]."}
          - {name: field, data_type: varchar, description: The variable.}
          - {name: words, data_type: varchar, description: The cell as text.}
          - {name: number, data_type: double, description: "The cell as a number, if it is one."}
          - {name: fault, data_type: varchar, description: Why the column's numbers are ambiguous.}
