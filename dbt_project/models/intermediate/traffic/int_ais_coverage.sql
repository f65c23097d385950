{{ config(materialized='ephemeral') }}

select
    reported_at::date as day,
    delivery,
    {{ floor_time('reported_at', 30) }} as half_hour,
    min(latitude) as south, max(latitude) as north, min(longitude) as west, max(longitude) as east
from {{ ref('int_ais_steps') }}
anti join {{ ref('int_ais_jumps') }} using (mmsi, reported_at)
group by all
