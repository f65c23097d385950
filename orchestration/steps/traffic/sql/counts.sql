-- One row a cell and period in which a ship was seen, with its ships counted by kind.
with visits as (
    select
        period_of(slot_start) as period_start, cell_y, cell_x, mmsi,
        sum(positions) as positions,
        -- A decimal, since sums of floats depend on the order in which threads add them.
        (sum(speed_tenths) / 10 / nullif(sum(speeds), 0))::decimal(12, 6) as speed
    from legs
    group by all
)

select
    period_start, cell_y, cell_x,
    sum(visits.positions)::bigint as positions,
    count(*) as ships,
    count(*) filter (speed < getvariable('under_way_knots')) as ships_stopped,
    count(*) filter (speed >= getvariable('under_way_knots')) as ships_under_way,
    sum(speed)::double / nullif(count(speed), 0) as mean_speed,
    avg(is_tanker_or_cargo::integer) as tanker_cargo_share,
    count(*) filter (hazard = 1) as hazard_a,
    count(*) filter (hazard = 2) as hazard_b,
    count(*) filter (hazard = 3) as hazard_c,
    count(*) filter (hazard = 4) as hazard_d,
    count(*) filter (has_open_flag) as open_flags
from visits
join ships on ships.mmsi = visits.mmsi and ships.day = period_start::date
group by period_start, cell_y, cell_x
