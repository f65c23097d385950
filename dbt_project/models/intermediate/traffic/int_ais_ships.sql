{{ config(materialized='ephemeral') }}

-- A ship repeats its particulars thousands of times a day: count the versions first, then take the commonest.
with versions as (
    select day, mmsi, mid, imo, name, call_sign, ship_type, cargo, count(*) as reports
    from {{ ref('stg_ais__reports') }}
    where fault is null or fault = 'no position'
    group by all
),

commonest as (
    select
        day,
        mmsi,
        min(mid) as mid,
        {% for field in ['imo', 'name', 'call_sign', 'ship_type', 'cargo'] -%}
        arg_max({{ field }}, (reports, {{ field }})) as {{ field }},
        {% endfor %}
    from versions
    group by day, mmsi
),

seen as (
    select slot_start::date as day, mmsi, sum(positions)::bigint as positions from {{ ref('int_ais_legs') }} group by all
)

select
    day, mmsi, imo, name, call_sign, ship_type, flag,
    coalesce(positions, 0) as positions,
    flag in (select flag from {{ ref('open_registers') }}) as has_open_flag,
    -- The four-digit codes are those of NOAA's files of 2015 to 2017.
    ship_type between 70 and 89 or ship_type in (1003, 1004, 1016, 1017, 1024) as is_tanker_or_cargo,
    -- In these families of codes, a last digit of 1 to 4 declares hazardous cargo of category A to D.
    least(
        {% for code in ['ship_type', 'cargo'] -%}
        case when {{ code }} // 10 in (2, 4, 6, 7, 8, 9) and {{ code }} % 10 between 1 and 4 then {{ code }} % 10 end
        {{- ',' if not loop.last }}
        {% endfor %}
    ) as hazard
from commonest
left join seen using (day, mmsi)
left join {{ ref('maritime_identification_digits') }} using (mid)
