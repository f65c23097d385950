{{ config(tags=['risk']) }}

with involved as (
    select
        accident_id,
        ship_no,
        ships.is_subject,
        ships.imo,
        ships.flag,
        ships.ship_type,
        accidents.occurred_year as year,
        coalesce(ships.ship_type not in ('fishing', 'recreational'), true)
        and coalesce(ships.gross_tonnage >= 100, true)
        and (
            ships.imo is not null
            or (
                ships.ship_type != 'other'
                and accidents.waters is distinct from 'inland'
                -- Where most ships have an IMO number, those without one, a size or waters are river and lake craft.
                and (
                    ships.gross_tonnage is not null
                    or accidents.waters is not null
                    or avg((ships.imo is not null)::integer) over (partition by accidents.source) < 0.5
                )
            )
        ) as is_merchant
    from {{ ref('fct_accident_ships') }} as ships
    inner join {{ ref('fct_accidents') }} as accidents using (accident_id)
),

counts as (
    select * from {{ ref('fct_exposure') }} where fleet != 'register' and ship_years is not null
),

candidates as (
    select
        involved.* replace (
            if(
                fleet like 'unctad%type' and ship_type in ('tanker', 'passenger', 'service', 'other'),
                'other_merchant',
                ship_type
            ) as ship_type
        ),
        fleet
    from involved
    cross join (select distinct fleet from counts)
    where is_merchant or fleet like 'table%'
)

select ships.fleet, accident_id, ship_no, is_subject, ships.flag, ships.ship_type
from candidates as ships
semi join counts
    on ships.fleet = counts.fleet
    and ships.year = counts.year
    and if(ships.fleet like '%flag%', ships.flag, '') = coalesce(counts.flag, '')
    and if(ships.fleet like '%type', ships.ship_type, '') = coalesce(counts.ship_type, '')
union all
select 'register', accident_id, ship_no, is_subject, listed.flag, listed.ship_type
from involved
inner join {{ ref('int_register_years') }} as listed using (imo, year)
order by fleet, accident_id, ship_no
