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
        sum(ships) as ships,
        min(sum(ships)) over cell != max(sum(ships)) over cell as is_revised
    from {{ ref('stg_exposure__counts') }}
    where scope != 'register' and reject_reason is null
    group by fleet, year, flag, ship_type, delivery, release_no
    window cell as (partition by fleet, year, flag, ship_type)
    qualify release_no = max(release_no) over cell
)

-- Two files of one release may disagree, and then neither is believed.
select
    fleet,
    year,
    flag,
    ship_type,
    if(min(ships) = max(ships), max(ships), null) as ship_years,
    false as is_undated,
    bool_or(is_revised) as is_revised
from delivered
group by fleet, year, flag, ship_type
having max(ships) > 0
union all
select 'register', year, flag, ship_type, count(*), bool_or(is_undated), false
from {{ ref('int_register_years') }}
group by year, flag, ship_type
order by fleet, year, flag, ship_type
