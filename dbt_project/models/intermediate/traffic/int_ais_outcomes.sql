{{ config(materialized='ephemeral') }}

with changes as (
    select day, delivery, 'loaded' as outcome, count(*) as records from {{ ref('stg_ais__reports') }} group by all
    union all
    select day, delivery, 'loaded', -count(*) from {{ ref('int_ais_set_aside') }} group by all
    union all
    select day, delivery, if(reason = 'repeat', 'merged', reason), count(*) from {{ ref('int_ais_set_aside') }} group by all
)

select day, delivery, outcome, sum(records)::bigint as records from changes group by all
