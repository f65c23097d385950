{{ config(materialized='ephemeral') }}

with leaps as (
    select mmsi, previous_at as left_at, reported_at as arrived_at
    from {{ ref('int_ais_steps') }}
    where is_too_far
),

track_ends as (
    select mmsi, min(reported_at) as first_at, max(reported_at) as last_at
    from {{ ref('int_ais_steps') }}
    where mmsi in (select mmsi from leaps)
    group by mmsi, reported_at::date
),

placed as (
    select
        leaps.*,
        left_at = first_at as is_first,
        arrived_at = last_at as is_last,
        (leaps.mmsi, arrived_at) in (select mmsi, left_at from leaps) as leaps_again,
        (leaps.mmsi, left_at) in (select mmsi, arrived_at from leaps) as leapt_before
    from leaps
    join track_ends on track_ends.mmsi = leaps.mmsi and arrived_at between first_at and last_at
)

-- The end of a track has one neighbour only, and is at fault if that neighbour agrees with the rest.
select mmsi, arrived_at as reported_at from placed where leaps_again or (is_last and not is_first and not leapt_before)
union
select mmsi, left_at from placed where is_first and not is_last and not leaps_again
