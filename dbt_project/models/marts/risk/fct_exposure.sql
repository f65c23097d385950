{{ config(tags=['risk']) }}

with delivered as (
    select
        scope || case
            when flag is not null and ship_type is not null then '_by_flag_and_type'
            when flag is not null then '_by_flag'
            when ship_type is not null then '_by_type'
            else ''
        end as fleet,
        year,
        flag,
        ship_type,
        delivery,
        release_no,
        sum(ships) as ships
    from {{ ref('stg_exposure__counts') }}
    where scope != 'register' and reject_reason is null
    group by fleet, year, flag, ship_type, delivery, release_no
    qualify release_no = max(release_no) over (partition by fleet, year, flag, ship_type)
)

-- Two files of one release may disagree, and then neither is believed.
select fleet, year, flag, ship_type, if(min(ships) = max(ships), max(ships), null) as ship_years, false as is_undated
from delivered
group by fleet, year, flag, ship_type
having max(ships) > 0
union all
select 'register', year, flag, ship_type, count(*), bool_or(is_undated)
from {{ ref('int_register_years') }}
group by year, flag, ship_type
order by fleet, year, flag, ship_type
