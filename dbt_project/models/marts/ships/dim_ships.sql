{% set fields = ['mmsi', 'name', 'flag', 'ship_type', 'gross_tonnage', 'class_society', 'year_built'] %}

-- Accident reports rank below every register, the latest first.
with reported as (
    select
        links.ship_id,
        links.imo,
        {% for field in fields -%}
        ships.{{ field }},
        {% endfor -%}
        accidents.source,
        -row_number() over (order by accidents.occurred_on desc nulls last, accident_id, ship_no) as precedence
    from {{ ref('int_accident_ships') }} as ships
    inner join {{ ref('int_accidents') }} as accidents using (accident_id)
    inner join {{ ref('int_ship_links') }} as links using (accident_id, ship_no)
    where links.ship_id is not null
),

entries as (
    select * from {{ ref('stg_ships__register') }}
    union all by name
    select * from reported
),

ships as (
    select
        ship_id,
        any_value(imo) as imo,
        {% for field in fields -%}
        {{ best_entry(field) }} as {{ field }}_entry,
        {% endfor -%}
        count(*) filter (precedence < 0) as accidents
    from entries
    group by ship_id
)

select
    ship_id,
    imo,
    {% for field in fields if field != 'year_built' -%}
    {{ field }}_entry.value as {{ field }},
    {{ field }}_entry.source as {{ field }}_source,
    {% endfor -%}
    coalesce(year_built_entry.value, estimates.year_built) as year_built,
    coalesce(year_built_entry.source, if(estimates.imo is null, null, 'imo_number')) as year_built_source,
    year_built_entry is null and estimates.imo is not null as year_built_estimated,
    accidents
from ships
left join {{ ref('int_ship_year_estimates') }} as estimates using (imo)
