{{ config(materialized='ephemeral') }}

with seen as (
    select day, mmsi, sum(positions)::bigint as positions from {{ ref('stg_ais__legs') }} group by all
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
from {{ ref('stg_ais__particulars') }}
left join seen using (day, mmsi)
left join {{ ref('maritime_identification_digits') }} using (mid)
