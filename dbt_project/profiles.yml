highsea:
  target: build
  outputs:
    build:
      type: duckdb
      path: "{{ env_var('HIGHSEA_BUILD_FILE') }}"
      threads: 3  # so that dbt compiles one model while DuckDB runs another
      keep_open: true  # or dbt would close and checkpoint the file after every model and test
