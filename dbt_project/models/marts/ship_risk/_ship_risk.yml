models:
  - name: fct_ship_years
    description: >
      One row per ship and year in which it is known to be in service, with or without an accident. Particulars and
      inspections are those known when the year starts.
    data_tests:
      - is_key: {arguments: {columns: [imo, starts_on]}}
    columns:
      - {name: imo, description: The ship.}
      - {name: starts_on, description: "The first day of the year: 1 January, or for the latest period the day after the fleet's data ends."}
      - {name: is_latest, description: Whether this is the period that `highsea rank` forecasts.}
      - {name: ship_type, description: '{{ doc("ship_type") }}'}
      - {name: open_flag, description: Whether the flag is an open register.}
      - {name: ship_age, description: "Years since it was built, by a register or estimated from the IMO number."}
      - {name: iacs_class, description: Whether its class society is a member of IACS.}
      - {name: gross_tonnage, description: '{{ doc("gross_tonnage") }}'}
      - {name: inspections, description: "Inspections in the twelve months before. With none, all findings are NULL."}
      - {name: detained, description: Whether one of them detained the ship.}
      - {name: deficiency_certificates, description: Whether one of them found a deficiency of category 01.}
      - {name: deficiency_structure, description: Whether one of them found a deficiency of category 02.}
      - {name: deficiency_watertightness, description: Whether one of them found a deficiency of category 03.}
      - {name: deficiency_emergency_systems, description: Whether one of them found a deficiency of category 04.}
      - {name: deficiency_radio, description: Whether one of them found a deficiency of category 05.}
      - {name: deficiency_cargo, description: Whether one of them found a deficiency of category 06.}
      - {name: deficiency_fire_safety, description: Whether one of them found a deficiency of category 07.}
      - {name: deficiency_alarms, description: Whether one of them found a deficiency of category 08.}
      - {name: deficiency_living_conditions, description: Whether one of them found a deficiency of category 09.}
      - {name: deficiency_navigation, description: Whether one of them found a deficiency of category 10.}
      - {name: deficiency_life_saving, description: Whether one of them found a deficiency of category 11.}
      - {name: deficiency_dangerous_goods, description: Whether one of them found a deficiency of category 12.}
      - {name: deficiency_machinery, description: Whether one of them found a deficiency of category 13.}
      - {name: deficiency_pollution_prevention, description: Whether one of them found a deficiency of category 14.}
      - {name: deficiency_safety_management, description: Whether one of them found a deficiency of category 15.}
      - {name: deficiency_security, description: Whether one of them found a deficiency of category 16.}
      - {name: deficiency_labour, description: Whether one of them found a deficiency of category 18.}
      - {name: deficiency_other, description: Whether one of them found a deficiency of category 99.}
      - {name: accident, description: Whether it was in a reported accident that year; NULL if the exports do not cover the year.}
      - {name: accident_id, description: "The year's most severe accident, which the next columns describe."}
      - {name: cause, description: Its accident type.}
      - {name: severity, description: Its severity.}
      - {name: total_loss, description: Whether a ship was lost.}
      - {name: loss_of_life, description: Whether anyone died or went missing.}
      - {name: injury, description: Whether anyone was seriously injured.}
      - {name: pollution, description: Whether it polluted.}
      - {name: remains_fit, description: Whether the ship stayed fit to proceed.}
      - {name: rendered_unfit, description: Whether the ship was left unfit to proceed.}
