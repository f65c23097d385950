models:
  - name: int_register_years
    description: One row per ship of the user's own registers and year at whose start it was in the fleet.
    data_tests:
      - is_key: {arguments: {columns: [imo, year]}}
