-- One row a pair of ships and snapshot from which they pass close (CPA) before the next one (TCPA).
-- Two ships that pass within the limit both come within half of it of the point between them. So each ship claims
-- the tiles along its next minutes, widened by that half, and only ships that share a tile are compared.
with sweeps as (
    select
        *,
        getvariable('snapshot_minutes') / 60 as hours,
        getvariable('encounter_miles') * 0.55 as margin,
        miles_per_degree_east(latitude) as miles_per_degree,
        latitude + (least(knots_north * hours, 0) - margin) / 60 as south,
        latitude + (greatest(knots_north * hours, 0) + margin) / 60 as north,
        longitude + (least(knots_east * hours, 0) - margin) / miles_per_degree as west,
        longitude + (greatest(knots_east * hours, 0) + margin) / miles_per_degree as east
    from snapshots
),

bands as (
    select *, unnest(generate_series(tile_of(south), tile_of(north))) as tile_y from sweeps
),

tiles as materialized (
    select
        mmsi, slot_start, snapshot_at, cell_y, cell_x, latitude, longitude, knots_east, knots_north, tile_y,
        (unnest(generate_series(tile_of(west), tile_of(east))) + tile_of(360)) % tile_of(360) as tile_x
    from bands
),

pairs as (
    select
        a.slot_start, a.snapshot_at, a.mmsi, b.mmsi as other_mmsi,
        a.cell_y, a.cell_x, b.cell_y as other_cell_y, b.cell_x as other_cell_x,
        miles_east(a.latitude, a.longitude, b.latitude, b.longitude) as east,
        (b.latitude - a.latitude) * 60 as north,
        b.knots_east - a.knots_east as closing_east,
        b.knots_north - a.knots_north as closing_north,
        closing_east * closing_east + closing_north * closing_north as closing_squared,
        -(east * closing_east + north * closing_north) / closing_squared as hours
    from tiles as a
    join tiles as b on a.slot_start = b.slot_start and a.tile_y = b.tile_y and a.tile_x = b.tile_x and a.mmsi < b.mmsi
)

select distinct
    slot_start::date as day, slot_start, snapshot_at, mmsi, other_mmsi, cell_y, cell_x, other_cell_y, other_cell_x,
    sqrt(pow(east + closing_east * hours, 2) + pow(north + closing_north * hours, 2)) as cpa_miles,
    hours * 60 as tcpa_minutes
from pairs
-- Under a knot of relative speed, the two keep company, as a tug and its tow do.
where closing_squared >= 1
    and tcpa_minutes >= 0 and tcpa_minutes < getvariable('snapshot_minutes')
    and cpa_miles < getvariable('encounter_miles')
