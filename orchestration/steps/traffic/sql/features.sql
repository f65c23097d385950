-- One row a cell and period in which a ship was seen, with all its features.
with meetings as (
    select period_of(slot_start) as period_start, cell_y, cell_x, mmsi, other_mmsi
    from encounters
    union
    select period_of(slot_start), other_cell_y, other_cell_x, mmsi, other_mmsi
    from encounters
),

encounters as (
    select period_start, cell_y, cell_x, count(*) as encounters from meetings group by all
)

select
    period_start::date as day,
    counts.*,
    ships / (60 * miles_per_degree_east((cell_y + 0.5) * getvariable('cell_degrees'))
        * pow(getvariable('cell_degrees'), 2)) as density,
    median_distance,
    coalesce(encounters.encounters, 0) as encounters
from counts
left join distances using (period_start, cell_y, cell_x)
left join encounters using (period_start, cell_y, cell_x)
