{{ config(materialized='ephemeral') }}

select day, mmsi, slot_start, reported_at, latitude, longitude, speed, course, cell_y, cell_x
from {{ ref('stg_ais__legs') }}
where ends_slot
