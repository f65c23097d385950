version: 2

models:
  - name: fct_traffic
    description: >
      One row a cell and period in which AIS saw a ship, for the latest days. A missing row is an empty sea only where
      derived.ais_coverage has data.
    config: {contract: {enforced: true}}
    data_tests:
      - unique: {arguments: {column_name: "(period_start, cell_y, cell_x)"}}
    columns:
      - {name: period_start, data_type: timestamp, description: '{{ doc("traffic_period_start") }}'}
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
      - name: accidents
        data_type: bigint
        description: Accidents with a position and an hour. NULL before the first accident on record and after the last.
