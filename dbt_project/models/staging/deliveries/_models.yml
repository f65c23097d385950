models:
  - name: stg_deliveries__files
    description: One row per delivery in use.
  - name: stg_deliveries__rejects
    description: One row per record that its reader could not use.
