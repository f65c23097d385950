{{ config(materialized='ephemeral') }}

select
    slot_start::date as day,
    mmsi,
    slot_start,
    max(last_at) as reported_at,
    arg_max(last_latitude, last_at) as latitude,
    arg_max(last_longitude, last_at) as longitude,
    arg_max_null(last_speed, last_at)::double as speed,
    arg_max_null(last_course, last_at)::double as course,
    {{ cell_of('latitude') }} as cell_y,
    {{ cell_of('longitude') }} as cell_x
from {{ ref('int_ais_legs') }}
group by mmsi, slot_start
