-- One row a ship under way and ten minutes, reckoned forward to their end so that ships can be compared.
with moving as (
    select
        *,
        speed * sin(radians(course)) as knots_east,
        speed * cos(radians(course)) as knots_north,
        slot_start + to_minutes(getvariable('snapshot_minutes')) as snapshot_at,
        (epoch_us(snapshot_at) - epoch_us(reported_at)) / 3.6e9 as hours
    from tracks
    where speed between getvariable('under_way_knots') and getvariable('max_knots') and course is not null
)

select
    mmsi, slot_start, snapshot_at, cell_y, cell_x, knots_east, knots_north,
    moving.latitude + knots_north * hours / 60 as latitude,
    moving.longitude + knots_east * hours / miles_per_degree_east(moving.latitude) as longitude
from moving
