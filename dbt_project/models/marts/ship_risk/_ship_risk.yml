models:
  - name: fct_ship_years
    description: >
      One row per ship and year in which it is known to be in service, with or without an accident. Particulars and
      inspections are those known when the year starts.
    config: {contract: {enforced: true}}
    data_tests:
      - is_key: {arguments: {columns: [imo, starts_on]}}
    columns:
      - {name: imo, data_type: bigint, description: The ship.}
      - {name: starts_on, data_type: date, description: "The first day of the year: 1 January, or for the latest period the day after the fleet's data ends."}
      - {name: is_latest, data_type: boolean, description: Whether this is the period that `highsea rank` forecasts.}
      - {name: ship_type, data_type: varchar, description: '{{ doc("ship_type") }}'}
      - {name: open_flag, data_type: boolean, description: Whether the flag is an open register.}
      - {name: ship_age, data_type: bigint, description: "Years since it was built, by a register or estimated from the IMO number."}
      - {name: iacs_class, data_type: boolean, description: Whether its class society is a member of IACS.}
      - {name: gross_tonnage, data_type: double, description: '{{ doc("gross_tonnage") }}'}
      - {name: inspections, data_type: bigint, description: "Inspections in the twelve months before. With none, all findings are NULL."}
      - {name: detained, data_type: boolean, description: Whether one of them detained the ship.}
      - {name: deficiency_certificates, data_type: boolean, description: Whether one of them found a deficiency of category 01.}
      - {name: deficiency_structure, data_type: boolean, description: Whether one of them found a deficiency of category 02.}
      - {name: deficiency_watertightness, data_type: boolean, description: Whether one of them found a deficiency of category 03.}
      - {name: deficiency_emergency_systems, data_type: boolean, description: Whether one of them found a deficiency of category 04.}
      - {name: deficiency_radio, data_type: boolean, description: Whether one of them found a deficiency of category 05.}
      - {name: deficiency_cargo, data_type: boolean, description: Whether one of them found a deficiency of category 06.}
      - {name: deficiency_fire_safety, data_type: boolean, description: Whether one of them found a deficiency of category 07.}
      - {name: deficiency_alarms, data_type: boolean, description: Whether one of them found a deficiency of category 08.}
      - {name: deficiency_living_conditions, data_type: boolean, description: Whether one of them found a deficiency of category 09.}
      - {name: deficiency_navigation, data_type: boolean, description: Whether one of them found a deficiency of category 10.}
      - {name: deficiency_life_saving, data_type: boolean, description: Whether one of them found a deficiency of category 11.}
      - {name: deficiency_dangerous_goods, data_type: boolean, description: Whether one of them found a deficiency of category 12.}
      - {name: deficiency_machinery, data_type: boolean, description: Whether one of them found a deficiency of category 13.}
      - {name: deficiency_pollution_prevention, data_type: boolean, description: Whether one of them found a deficiency of category 14.}
      - {name: deficiency_safety_management, data_type: boolean, description: Whether one of them found a deficiency of category 15.}
      - {name: deficiency_security, data_type: boolean, description: Whether one of them found a deficiency of category 16.}
      - {name: deficiency_labour, data_type: boolean, description: Whether one of them found a deficiency of category 18.}
      - {name: deficiency_other, data_type: boolean, description: Whether one of them found a deficiency of category 99.}
      - {name: accident, data_type: boolean, description: Whether it was in a reported accident that year; NULL if the exports do not cover the year.}
      - {name: accident_id, data_type: varchar, description: "The year's most severe accident, which the next columns describe."}
      - {name: cause, data_type: varchar, description: Its accident type.}
      - {name: severity, data_type: varchar, description: Its severity.}
      - {name: total_loss, data_type: boolean, description: Whether a ship was lost.}
      - {name: loss_of_life, data_type: boolean, description: Whether anyone died or went missing.}
      - {name: injury, data_type: boolean, description: Whether anyone was seriously injured.}
      - {name: pollution, data_type: boolean, description: Whether it polluted.}
      - {name: remains_fit, data_type: boolean, description: Whether the ship stayed fit to proceed.}
      - {name: rendered_unfit, data_type: boolean, description: Whether the ship was left unfit to proceed.}
