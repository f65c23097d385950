{{ config(materialized='ephemeral') }}

with visits as (
    select
        {{ period_of('slot_start') }} as period_start, cell_y, cell_x, mmsi,
        sum(positions) as positions,
        -- A decimal, since sums of floats depend on the order in which threads add them.
        (sum(speed_tenths) / 10 / nullif(sum(speeds), 0))::decimal(12, 6) as speed
    from {{ ref('stg_ais__legs') }}
    group by all
),

counts as (
    select
        period_start, cell_y, cell_x,
        sum(visits.positions)::bigint as positions,
        count(*) as ships,
        count(*) filter (speed < getvariable('under_way_knots')) as ships_stopped,
        count(*) filter (speed >= getvariable('under_way_knots')) as ships_under_way,
        sum(speed)::double / nullif(count(speed), 0) as mean_speed,
        avg(is_tanker_or_cargo::integer) as tanker_cargo_share,
        {% for category in 'abcd' -%}
        count(*) filter (hazard = {{ loop.index }}) as hazard_{{ category }},
        {% endfor -%}
        count(*) filter (has_open_flag) as open_flags
    from visits
    join {{ ref('int_ais_ships') }} as ships on ships.mmsi = visits.mmsi and ships.day = period_start::date
    group by period_start, cell_y, cell_x
),

-- Pairs grow with the square of the ships, so a crowded cell is stood for by 40, picked by a hash of the MMSI.
sampled as (
    select slot_start, cell_y, cell_x, mmsi, latitude, longitude
    from {{ ref('int_ais_snapshots') }}
    qualify row_number() over (partition by slot_start, cell_y, cell_x order by mmsi * 48271 % 65521, mmsi) <= 40
),

distances as (
    select
        {{ period_of('a.slot_start') }} as period_start, a.cell_y, a.cell_x,
        median(sqrt(pow({{ miles_east('a.', 'b.') }}, 2) + pow({{ miles_north('a.', 'b.') }}, 2))) as median_distance
    from sampled as a
    join sampled as b on a.slot_start = b.slot_start and a.cell_y = b.cell_y and a.cell_x = b.cell_x and a.mmsi < b.mmsi
    group by all
),

meetings as (
    select {{ period_of('slot_start') }} as period_start, cell_y, cell_x, mmsi, other_mmsi
    from {{ ref('int_ais_encounters') }}
    union
    select {{ period_of('slot_start') }}, other_cell_y, other_cell_x, mmsi, other_mmsi
    from {{ ref('int_ais_encounters') }}
),

encounters as (
    select period_start, cell_y, cell_x, count(*) as encounters from meetings group by all
)

select
    period_start::date as day,
    counts.*,
    ships / (60 * {{ miles_per_degree_east("(cell_y + 0.5) * getvariable('cell_degrees')") }}
        * pow(getvariable('cell_degrees'), 2)) as density,
    median_distance,
    coalesce(encounters.encounters, 0) as encounters
from counts
left join distances using (period_start, cell_y, cell_x)
left join encounters using (period_start, cell_y, cell_x)
