{{ config(materialized='ephemeral') }}

select
    day,
    delivery,
    {{ floor_time('slot_start', 30) }} as half_hour,
    min(latitude) as south, max(latitude) as north, min(longitude) as west, max(longitude) as east
from {{ ref('stg_ais__legs') }}
group by all
