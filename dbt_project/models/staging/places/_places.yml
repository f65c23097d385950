sources:
  - name: landing
    schema: landing
    tables:
      - name: ports
        description: One row a port of a delivered port list, such as the World Port Index.
        config: {meta: {kind: ports}}
        columns:
          - {name: delivery, data_type: varchar, description: '{{ doc("delivery") }}'}
          - {name: row, data_type: bigint, description: '{{ doc("row") }}'}
          - {name: name, data_type: varchar, description: The port's main name.}
          - {name: latitude, data_type: double, description: Degrees north.}
          - {name: longitude, data_type: double, description: Degrees east.}

  - name: derived
    schema: derived
    tables:
      - name: accident_places
        description: One row an accident with a position that is not far inland, and what that position and the local time tell.
        columns:
          - {name: accident_id, data_type: varchar, description: The accident.}
          - {name: sea_area, data_type: varchar, description: The sea area.}
          - {name: port_distance, data_type: double, description: Nautical miles to the nearest port on a great circle.}
          - {name: nearest_port, data_type: varchar, description: That port's name.}
          - {name: utc_time, data_type: timestamp, description: The time in UTC; NULL when the hour is unknown.}
          - {name: time_of_day, data_type: varchar, description: "Day, twilight or night, by the height of the sun."}
          - {name: waters, data_type: varchar, description: "port, inland, open_sea or coastal, by the distance to a port and the coast."}

      - name: accident_weather
        description: One row an accident for which the ERA5 reanalysis gives wind or waves.
        columns:
          - {name: accident_id, data_type: varchar, description: The accident.}
          - {name: wind_speed, data_type: double, description: Wind at 10 m in metres a second.}
          - {name: wind_source, data_type: varchar, description: "era5 or open_meteo, perhaps followed by _preliminary."}
          - {name: wave_height, data_type: double, description: Significant wave height in metres.}
          - {name: wave_source, data_type: varchar, description: "era5 or open_meteo, perhaps followed by _preliminary."}
