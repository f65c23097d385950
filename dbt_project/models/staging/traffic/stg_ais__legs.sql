{{ config(materialized='ephemeral') }}

select
    slot_start::date as day,
    * replace (slot_start::timestamp as slot_start, reported_at::timestamp as reported_at)
from {{ source('ais', 'legs') }}
