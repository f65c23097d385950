version: 2

sources:
  - name: ais
    tables:
      - name: reports
        description: >
          One row an AIS report, with "not available" values made NULL. The rows are in Parquet files by day, under
          cache/ais/reports; in the warehouse the table is always empty.
        columns:
          - {name: day, data_type: date, description: The day in UTC.}
          - {name: delivery, data_type: varchar, description: The delivery.}
          - {name: row, data_type: bigint, description: The record's number in the file.}
          - {name: reported_at, data_type: timestamp, description: UTC.}
          - {name: mmsi, data_type: bigint, description: "The MMSI, or the file's own number for the ship."}
          - {name: is_static, data_type: boolean, description: Whether the message is of a kind that has no position.}
          - {name: station, data_type: varchar, description: "What the file says the sender is, unless a ship with an MMSI."}
          - {name: latitude, data_type: double, description: Degrees north.}
          - {name: longitude, data_type: double, description: Degrees east.}
          - {name: speed, data_type: "decimal(4, 1)", description: Knots over ground.}
          - {name: course, data_type: "decimal(4, 1)", description: Degrees over ground.}
          - {name: heading, data_type: smallint, description: Degrees.}
          - {name: imo, data_type: bigint, description: The IMO number as sent.}
          - {name: name, data_type: varchar, description: The ship's name.}
          - {name: call_sign, data_type: varchar, description: Its call sign.}
          - {name: ship_type, data_type: smallint, description: The AIS code of its type.}
          - {name: cargo, data_type: smallint, description: The AIS code of its type and cargo.}

  - name: derived
    tables:
      - name: ais_outcomes
        description: One row an AIS delivery and what became of some of its records.
        columns:
          - {name: delivery, data_type: varchar, description: The delivery.}
          - {name: outcome, data_type: varchar, description: "loaded, merged (a repeat), or the reason for setting aside."}
          - {name: records, data_type: bigint, description: How many.}

      - name: ais_identities
        description: One row an MMSI, IMO number and name that AIS static reports gave together.
        columns:
          - {name: mmsi, data_type: bigint, description: The MMSI.}
          - {name: imo, data_type: bigint, description: The IMO number as sent; its check digit is not verified.}
          - {name: name, data_type: varchar, description: The name as sent.}
          - {name: call_sign, data_type: varchar, description: The latest call sign.}
          - {name: ship_type, data_type: integer, description: The latest AIS ship type code.}
          - {name: first_seen, data_type: date, description: The first day on which they were sent.}
          - {name: last_seen, data_type: date, description: The last day.}

      - name: ais_features
        description: One row a cell and period with a ship in it, for the latest days.
        columns:
          - {name: period_start, data_type: timestamp, description: "The period's start, in UTC."}
          - {name: period_hours, data_type: integer, description: The period's length.}
          - {name: cell_degrees, data_type: double, description: The cell's size.}
          - {name: cell_y, data_type: integer, description: "The cell's row: its southern edge over the cell size."}
          - {name: cell_x, data_type: integer, description: "The cell's column: its western edge over the cell size."}
          - {name: latitude, data_type: double, description: The cell's centre.}
          - {name: longitude, data_type: double, description: The cell's centre.}
          - {name: positions, data_type: bigint, description: Position reports.}
          - {name: ships, data_type: bigint, description: Distinct ships.}
          - {name: ships_stopped, data_type: bigint, description: Ships whose mean speed here was under half a knot.}
          - {name: ships_under_way, data_type: bigint, description: Ships whose mean speed was half a knot or more.}
          - {name: mean_speed, data_type: double, description: "The mean of the ships' mean speeds, in knots."}
          - {name: density, data_type: double, description: Ships a square nautical mile.}
          - {name: tanker_cargo_share, data_type: double, description: The share of tankers and cargo ships among ships of known type.}
          - {name: median_distance, data_type: double, description: The median nautical miles between ships under way at the same moment.}
          - {name: hazard_a, data_type: bigint, description: "Ships that declare cargo of category A (X), the most hazardous."}
          - {name: hazard_b, data_type: bigint, description: Category B (Y).}
          - {name: hazard_c, data_type: bigint, description: Category C (Z).}
          - {name: hazard_d, data_type: bigint, description: Category D (OS).}
          - {name: open_flags, data_type: bigint, description: Ships under a flag of convenience.}
          - {name: encounters, data_type: bigint, description: "Pairs of ships on course to pass close, one or both in this cell."}
          - {name: wind_speed, data_type: double, description: "ERA5 wind at the centre in mid-period, in m/s."}
          - {name: wave_height, data_type: double, description: "ERA5 significant wave height, in metres."}

      - name: ais_coverage
        description: One row a delivery and half hour with positions. Outside these, an absent ship is not an empty sea.
        columns:
          - {name: delivery, data_type: varchar, description: The delivery.}
          - {name: half_hour, data_type: timestamp, description: "Its start, in UTC."}
          - {name: south, data_type: double, description: The southernmost position.}
          - {name: north, data_type: double, description: The northernmost position.}
          - {name: west, data_type: double, description: The westernmost position.}
          - {name: east, data_type: double, description: The easternmost position.}

      - name: accident_tracks
        description: One row a position of a ship in an accident, every ten minutes from the day before to the day after.
        columns:
          - {name: accident_id, data_type: varchar, description: The accident.}
          - {name: ship_no, data_type: integer, description: The ship's number in the accident.}
          - {name: mmsi, data_type: bigint, description: The ship's MMSI at the time.}
          - {name: reported_at, data_type: timestamp, description: UTC.}
          - {name: latitude, data_type: double, description: Degrees north.}
          - {name: longitude, data_type: double, description: Degrees east.}
          - {name: speed, data_type: double, description: Knots.}
          - {name: course, data_type: double, description: Degrees from north.}

models:
  - name: stg_ais__reports
    description: One row an AIS report, with the fault that keeps it from being a ship's position, if any.
