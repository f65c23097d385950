-- The first reports that were set aside, for each day, delivery and reason.
with listed as (
    select delivery, unnest(min(row, getvariable('listed_rejects'))) as row from set_aside group by delivery, day, reason
)

select day, delivery, row, reason, concat_ws(',', reported_at, mmsi, latitude, longitude) as delivered
from set_aside semi join listed using (delivery, row)
