-- An inspection is a ship and a day. A source's latest release of it replaces the earlier ones; all else adds up.
-- A follow-up looks again at what an earlier inspection found, and is part of that unless it detains the ship.
with records as (
    select
        inspections.*,
        released,
        arrival,
        is_follow_up and detained is not true as is_repeat,
        inspected_on > released + 1 as is_future,
        rank() over (partition by source, imo, inspected_on order by released desc, arrival desc) = 1 as is_latest
    from {{ source('landing', 'inspections') }} as inspections
    inner join {{ source('landing', 'deliveries') }} using (delivery)
)

select
    delivery,
    "row",
    imo,
    inspected_on,
    categories,
    detained,
    is_latest and not is_future and not is_repeat as is_current,
    case
        when is_future then 'rejected'
        when is_repeat then 'merged'
        when row_number() over (partition by imo, inspected_on order by is_repeat, released desc, arrival desc, delivery, "row") = 1 then 'loaded'
        else 'merged'
    end as outcome
from records
