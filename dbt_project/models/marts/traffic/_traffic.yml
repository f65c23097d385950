version: 2

models:
  - name: fct_traffic
    description: >
      One row a cell and period in which AIS saw a ship, for the latest days. A missing row is an empty sea only where
      derived.ais_coverage has data.
    data_tests:
      - unique: {arguments: {column_name: "(period_start, cell_y, cell_x)"}}
    columns:
      - {name: period_start, description: '{{ doc("traffic_period_start") }}'}
      - {name: cell_y, description: '{{ doc("traffic_cell_y") }}'}
      - {name: cell_x, description: '{{ doc("traffic_cell_x") }}'}
      - {name: latitude, description: '{{ doc("traffic_latitude") }}'}
      - {name: longitude, description: '{{ doc("traffic_longitude") }}'}
      - {name: positions, description: '{{ doc("traffic_positions") }}'}
      - {name: ships, description: '{{ doc("traffic_ships") }}'}
      - {name: ships_stopped, description: '{{ doc("traffic_ships_stopped") }}'}
      - {name: ships_under_way, description: '{{ doc("traffic_ships_under_way") }}'}
      - {name: mean_speed, description: '{{ doc("traffic_mean_speed") }}'}
      - {name: density, description: '{{ doc("traffic_density") }}'}
      - {name: tanker_cargo_share, description: '{{ doc("traffic_tanker_cargo_share") }}'}
      - {name: median_distance, description: '{{ doc("traffic_median_distance") }}'}
      - {name: hazard_a, description: '{{ doc("traffic_hazard_a") }}'}
      - {name: hazard_b, description: '{{ doc("traffic_hazard_b") }}'}
      - {name: hazard_c, description: '{{ doc("traffic_hazard_c") }}'}
      - {name: hazard_d, description: '{{ doc("traffic_hazard_d") }}'}
      - {name: open_flags, description: '{{ doc("traffic_open_flags") }}'}
      - {name: encounters, description: '{{ doc("traffic_encounters") }}'}
      - {name: wind_speed, description: '{{ doc("traffic_wind_speed") }}'}
      - {name: wave_height, description: '{{ doc("traffic_wave_height") }}'}
      - name: accidents
        description: Accidents with a position and an hour. NULL before the first accident on record and after the last.
