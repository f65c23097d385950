{{ config(materialized='ephemeral') }}

with ordered as (
    select
        delivery, row, mmsi, reported_at, latitude, longitude, speed, course,
        lag(reported_at) over track as previous_at,
        lag(latitude) over track as previous_latitude,
        lag(longitude) over track as previous_longitude
    from {{ ref('stg_ais__reports') }}
    where fault is null and not is_static
    window track as (partition by day, mmsi order by reported_at, delivery, row)
),

measured as (
    select
        *,
        {{ miles_east('previous_', '') }} as east,
        {{ miles_north('previous_', '') }} as north,
        sqrt(east * east + north * north) as miles,
        (epoch_us(reported_at) - epoch_us(previous_at)) / 3.6e9 as hours
    from ordered
)

select
    delivery, row, mmsi, reported_at, previous_at, latitude, longitude,
    -- A minute's grace, as some feeds cut their times to the minute.
    miles > getvariable('max_knots') * (hours + 1 / 60) as is_too_far,
    coalesce(speed, case when hours > 0 and hours <= 2 and not is_too_far then (miles / hours)::decimal(9, 1) end)
        as knots,
    coalesce(
        course,
        case when hours <= 2 and miles > 0 and not is_too_far then ((degrees(atan2(east, north)) + 360) % 360)::decimal(4, 1) end
    ) as bearing
from measured
