name: highsea
config-version: 2
profile: highsea

flags:
  send_anonymous_usage_stats: false
  version_check: false

# Tables only: a view names its database file, and the published warehouse is a copy.
models:
  highsea:
    +materialized: table
