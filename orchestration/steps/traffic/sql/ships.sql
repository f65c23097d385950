-- One row a ship and day, with its flag and its cargo's hazard.
with seen as (
    select slot_start::date as day, mmsi, sum(positions)::bigint as positions from legs group by all
)

select
    day, mmsi, imo, name, call_sign, ship_type, flag,
    coalesce(positions, 0) as positions,
    country is not null and day between coalesce(listed_from, day) and coalesce(listed_to, day) as has_open_flag,
    -- The four-digit codes are those of NOAA's files of 2015 to 2017.
    ship_type between 70 and 89 or ship_type in (1003, 1004, 1016, 1017, 1024) as is_tanker_or_cargo,
    least(hazard_of(ship_type), hazard_of(cargo)) as hazard
from particulars
left join seen using (day, mmsi)
left join maritime_identification_digits using (mid)
left join open_registers using (flag)
