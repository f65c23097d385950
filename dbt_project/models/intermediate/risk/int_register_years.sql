{{ config(tags=['risk']) }}

{% set columns = 'imo, flag, ship_type, year_built, valid_from, valid_to, released' %}

-- Public lists hold some ships only, and a register of the ships that had accidents is no fleet.
with own as (
    select {{ columns }}, precedence
    from {{ ref('stg_ships__register') }}
    where imo is not null and source not in ('eu_mrv', 'equasis', 'imo_mmsi', 'dismantled')
    qualify avg((imo in (select imo from {{ ref('fct_accident_ships') }} where imo is not null))::integer)
        over (partition by delivery) < 0.9
),

entries as (
    from own
    union all
    select {{ columns }}, (release_no << 32) + "row" from {{ ref('stg_exposure__counts') }} where scope = 'register'
),

years as (
    select distinct occurred_year as year from {{ ref('fct_accidents') }}
    union
    select year(released) from entries
)

-- As in UNCTAD's count, a ship is in a year's fleet if it was there on 1 January.
select imo, year::integer as year, flag, ship_type, valid_from is null and valid_to is null as is_undated
from entries
inner join years
    on year <= year(coalesce(valid_to, released))
    and year > coalesce(greatest(year(valid_from - 1), year_built), 0)
qualify row_number() over (partition by imo, year order by precedence desc) = 1
