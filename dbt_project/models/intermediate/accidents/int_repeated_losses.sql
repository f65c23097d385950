{{ config(materialized='ephemeral') }}

{% set adrift = 50 %}  {# nautical miles between two reports of one loss #}
{% set close = 3 %}
{% set days_afloat = 7 %}  {# so long may a ship that burns or grounds take to sink #}

with ships as (
    select *, replace(nullif(accident_type, 'other'), 'capsizing', 'sinking') as event
    from {{ ref('int_references') }}
    inner join {{ ref('int_reference_ships') }} using (source, reference)
),

identifiers as (
    select *, unnest(['imo ' || imo, 'mmsi ' || mmsi, if(has_common_name, null, flag || ' ' || name_key)]) as identifier from ships
),

-- A report does not say which of its ships was lost, so the later one must have them all.
pairs as (
    select
        one.reference_no as one_no,
        other.reference_no as other_no,
        one.ships,
        other.is_loss as is_lost_again,
        other.occurred_on - one.occurred_on as days_apart,
        sqrt({{ miles_east('one.', 'other.') }} ** 2 + {{ miles_north('one.', 'other.') }} ** 2) as miles_apart,
        one.event = other.event as has_same_event,
        day(one.occurred_on) = day(other.occurred_on) as has_same_day,  -- of a mistyped month or year
        bool_or(identifier similar to '(imo|mmsi) \d+') as shares_number
    from identifiers as one
    inner join identifiers as other using (identifier)
    where one.is_loss and days_apart between 2 and 366 and (one.imo = other.imo) is not false
    group by all
    having count(distinct one.slot) = one.ships
)

select
    least(one_no, other_no) as one_no,
    greatest(one_no, other_no) as other_no,
    (has_same_event is not false or days_apart <= {{ days_afloat }})
    -- Small boats of one flag often share a name.
    and if(shares_number, (miles_apart <= {{ adrift }}) is not false, coalesce(miles_apart <= {{ close }}, has_same_day))
        as is_merged,
    if(is_merged, 'a ship is lost only once', 'the same ship is lost twice, but the place or event differs or is unknown') as rule,
    days_apart,
    round(miles_apart, 1) as miles_apart
from pairs
-- A ship that was raised may well have another accident, but hardly the same one at the same spot.
where is_lost_again or (has_same_event and miles_apart <= {{ close }})
