{#
    IMO numbers are issued roughly in order, so a ship is about as old as the ships with the nearest numbers. Each block of
    numbers must earn its place. Below 9250000 some blocks went late to old and small ships, which a register of young ships
    cannot show. There the blocks are smaller, and their ships must be as old as the number says.
#}
{% set first_number, block_size, early_block_size = 9250000, 50000, 10000 %}
{% set block %}(imo - imo % if(imo < {{ first_number }}, {{ early_block_size }}, {{ block_size }})){% endset %}
{% set series %}least({{ block }}, {{ first_number }}){% endset %}  {# the numbers that were issued in one order #}
{# Until 1990 a number began with the year of the order; then about 24,000 were used a year. #}
{% set year_by_number %}if(imo < 9000000, 1901 + imo // 100000, 1992 + (imo - 9000000) // 24000){% endset %}
{% set fewest_ships, largest_mean_error, largest_share_unbuilt = 20, 2, 0.05 %}

with registered as (
    select imo, {{ series }} as series, ({{ best_entry('year_built') }}).value as year_built
    from {{ ref('stg_ships__register') }} as entries
    where imo is not null and year_built is not null
    group by imo
),

neighbourhoods as (
    select
        imo,
        series,
        quantile_disc(year_built, 0.5) over (numbered rows between 4 preceding and 4 following) as typical_year,
        abs(year_built - median(year_built) over (numbered rows between 4 preceding and 4 following exclude current row)) as error
    from registered
    window numbered as (partition by series order by imo)
),

-- A register that begins with some year would give that year to all older numbers. Below the numbers of its first
-- year, the trend of the next ones is carried on instead.
beginning as (
    select min(typical_year) as first_year, median(imo) as first_imo
    from (from neighbourhoods where imo >= {{ first_number }} qualify typical_year = min(typical_year) over ())
    where imo < {{ first_number + 2 * block_size }}
),

trend as (
    select greatest(regr_slope(typical_year, imo), 0) as years_per_number
    from neighbourhoods, beginning
    where imo between first_imo and first_imo + {{ 3 * block_size }}
),

sightings as (
    select ships.imo, year(accidents.occurred_on) as accident_year
    from {{ ref('int_accident_ships') }} as ships
    inner join {{ ref('int_accidents') }} as accidents using (accident_id)
),

-- Every ship that any source knows, or having an age would tell which of them had an accident.
numbers as (
    select imo from sightings
    union select imo from {{ ref('stg_ships__register') }}
    union select imo from {{ ref('int_mmsi_periods') }}
    union select imo from {{ ref('stg_inspections__records') }}
),

neighboured as (
    select
        numbers.imo,
        if(above.imo - numbers.imo < numbers.imo - below.imo or below.imo is null, above, below) as nearest
    from (select imo, {{ series }} as series from numbers) as numbers
    asof left join neighbourhoods as below on numbers.series = below.series and numbers.imo >= below.imo
    asof left join neighbourhoods as above on numbers.series = above.series and numbers.imo <= above.imo
),

estimates as (
    select
        imo,
        {{ block }} as block,
        coalesce(
            if(imo between {{ first_number }} and first_imo, try_cast(first_year - (first_imo - imo) * years_per_number as integer), null),
            nearest.typical_year
        ) as year_built
    from neighboured, beginning, trend
    where abs(nearest.imo - imo) <= {{ block_size // 2 }}
),

accurate_blocks as (
    select {{ block }} as block
    from neighbourhoods
    group by all
    having count(*) >= {{ fewest_ships }} and avg(error) <= {{ largest_mean_error }}
        and (block >= {{ first_number }} or abs(median(typical_year - {{ year_by_number }})) <= {{ largest_mean_error }})
),

-- A year's lead is within the estimate's error; more means that the ship had an accident before it was built.
refuted_blocks as (
    select block
    from estimates
    inner join sightings using (imo)
    group by block
    having avg((year_built > accident_year + 1)::integer) > {{ largest_share_unbuilt }}
)

select imo, year_built
from estimates
semi join accurate_blocks using (block)
anti join refuted_blocks using (block)
