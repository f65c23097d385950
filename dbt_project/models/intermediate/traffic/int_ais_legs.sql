{{ config(materialized='ephemeral') }}

select
    mmsi,
    {{ floor_time('reported_at', "getvariable('snapshot_minutes')") }} as slot_start,
    {{ cell_of('latitude') }} as cell_y,
    {{ cell_of('longitude') }} as cell_x,
    count(*) as positions,
    sum(knots) as speed_sum,
    count(knots) as speed_count,
    max(reported_at) as last_at,
    arg_max_null(latitude, reported_at) as last_latitude,
    arg_max_null(longitude, reported_at) as last_longitude,
    arg_max_null(knots, reported_at) as last_speed,
    arg_max_null(bearing, reported_at) as last_course
from {{ ref('int_ais_steps') }}
anti join {{ ref('int_ais_jumps') }} using (mmsi, reported_at)
where reported_at is distinct from previous_at
group by all
