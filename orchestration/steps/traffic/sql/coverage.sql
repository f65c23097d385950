-- One row a delivery and half hour in which it has a position, with the box around those positions.
select
    slot_start::date as day,
    delivery,
    floor_time(slot_start, 30) as half_hour,
    min(latitude) as south, max(latitude) as north, min(longitude) as west, max(longitude) as east
from legs
group by all
