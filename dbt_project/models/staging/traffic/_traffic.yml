version: 2

sources:
  - name: derived
    tables:
      - name: ais_outcomes
        description: One row an AIS delivery and what became of some of its records.
        columns:
          - {name: delivery, data_type: varchar, description: The delivery.}
          - {name: outcome, data_type: varchar, description: "loaded, merged (a repeat), or the reason for setting aside."}
          - {name: records, data_type: bigint, description: How many.}

      - name: ais_rejects
        description: One row an AIS record that was set aside, up to the first 1,000 of each delivery, day and reason.
        columns:
          - {name: delivery, data_type: varchar, description: The delivery.}
          - {name: row, data_type: bigint, description: The record's line in the file.}
          - {name: reason, data_type: varchar, description: Why.}
          - {name: delivered, data_type: varchar, description: "Its time, MMSI and position, or its text if those cannot be read."}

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
          - {name: period_start, data_type: timestamp, description: '{{ doc("traffic_period_start") }}'}
          - {name: period_hours, data_type: integer, description: The period's length.}
          - {name: cell_degrees, data_type: double, description: The cell's size.}
          - {name: cell_y, data_type: integer, description: '{{ doc("traffic_cell_y") }}'}
          - {name: cell_x, data_type: integer, description: '{{ doc("traffic_cell_x") }}'}
          - {name: latitude, data_type: double, description: '{{ doc("traffic_latitude") }}'}
          - {name: longitude, data_type: double, description: '{{ doc("traffic_longitude") }}'}
          - {name: positions, data_type: bigint, description: '{{ doc("traffic_positions") }}'}
          - {name: ships, data_type: bigint, description: '{{ doc("traffic_ships") }}'}
          - {name: ships_stopped, data_type: bigint, description: '{{ doc("traffic_ships_stopped") }}'}
          - {name: ships_under_way, data_type: bigint, description: '{{ doc("traffic_ships_under_way") }}'}
          - {name: mean_speed, data_type: double, description: '{{ doc("traffic_mean_speed") }}'}
          - {name: density, data_type: double, description: '{{ doc("traffic_density") }}'}
          - {name: tanker_cargo_share, data_type: double, description: '{{ doc("traffic_tanker_cargo_share") }}'}
          - {name: median_distance, data_type: double, description: '{{ doc("traffic_median_distance") }}'}
          - {name: hazard_a, data_type: bigint, description: '{{ doc("traffic_hazard_a") }}'}
          - {name: hazard_b, data_type: bigint, description: '{{ doc("traffic_hazard_b") }}'}
          - {name: hazard_c, data_type: bigint, description: '{{ doc("traffic_hazard_c") }}'}
          - {name: hazard_d, data_type: bigint, description: '{{ doc("traffic_hazard_d") }}'}
          - {name: open_flags, data_type: bigint, description: '{{ doc("traffic_open_flags") }}'}
          - {name: encounters, data_type: bigint, description: '{{ doc("traffic_encounters") }}'}
          - {name: wind_speed, data_type: double, description: '{{ doc("traffic_wind_speed") }}'}
          - {name: wave_height, data_type: double, description: '{{ doc("traffic_wave_height") }}'}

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
  - {name: stg_ais__features, description: One row a cell and period with a ship in it.}
  - {name: stg_ais__identities, description: "One row an MMSI, IMO number and name that were sent together."}
  - {name: stg_ais__outcomes, description: One row an AIS delivery and what became of some of its records.}
  - {name: stg_ais__rejects, description: One row an AIS record that was set aside and is listed.}
