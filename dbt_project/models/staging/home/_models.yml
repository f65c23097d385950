models:
  - name: stg_home__variables
    description: One row per declared variable. It is a table, since a post-hook of the marts reads it.
  - name: stg_home__corrections
    description: One row per line of the home's corrections.csv.
  - name: stg_home__vocabulary
    description: One row per term of the home's vocabularies.
