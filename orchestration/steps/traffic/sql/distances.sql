-- One row a cell and period in which ships were under way together, with their median distance.
-- Pairs grow with the square of the ships, so a crowded cell is stood for by 40, picked by a hash of the MMSI.
with sampled as (
    select slot_start, cell_y, cell_x, mmsi, latitude, longitude
    from snapshots
    qualify row_number() over (partition by slot_start, cell_y, cell_x order by mmsi * 48271 % 65521, mmsi) <= 40
)

select
    period_of(a.slot_start) as period_start, a.cell_y, a.cell_x,
    median(sqrt(
        pow(miles_east(a.latitude, a.longitude, b.latitude, b.longitude), 2) + pow((b.latitude - a.latitude) * 60, 2)
    )) as median_distance
from sampled as a
join sampled as b on a.slot_start = b.slot_start and a.cell_y = b.cell_y and a.cell_x = b.cell_x and a.mmsi < b.mmsi
group by all
