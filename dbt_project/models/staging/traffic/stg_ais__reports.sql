{{ config(materialized='ephemeral') }}

select
    *,
    case
        when station is not null then nullif(station, 'numbered ship')
        when mmsi < 10000000 then 'base station'
        when mmsi // 10000000 = 99 then 'buoy'
        -- Rescue aircraft and distress beacons. Any other odd number is taken for a ship with its MMSI set wrong.
        when mmsi // 1000000 in (111, 970, 972, 974) then 'not a ship'
    end as other_station,
    case
        when station = 'numbered ship' then null
        when mmsi // 10000000 = 98 then mmsi // 10000 % 1000
        else mmsi // 1000000
    end as mid,
    case
        when other_station is not null then other_station
        when is_static then null
        when latitude is null then 'no position'
        -- Measured eastwards from the western edge, so that a region may span the date line.
        when latitude not between getvariable('south') and getvariable('north')
            or (longitude - getvariable('west') + 360) % 360 > getvariable('width') then 'outside the region'
    end as fault
from {{ source('ais', 'reports') }}
