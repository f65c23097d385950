{{ config(materialized='ephemeral') }}

select day, delivery, row, mmsi, reported_at, latitude, longitude, fault as reason
from {{ ref('stg_ais__reports') }}
where fault is not null

union all

select
    steps.reported_at::date, delivery, row, steps.mmsi, steps.reported_at, latitude, longitude,
    case when steps.reported_at = previous_at then 'repeat' else 'impossible jump' end
from {{ ref('int_ais_steps') }} as steps
left join {{ ref('int_ais_jumps') }} as jumps using (mmsi, reported_at)
where steps.reported_at = previous_at or jumps.mmsi is not null
