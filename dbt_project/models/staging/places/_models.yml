models:
  - name: stg_places__accidents
    description: One row per accident with a usable position, and what that position tells.
  - name: stg_weather__accidents
    description: One row per accident for which a reanalysis gives wind or waves.
