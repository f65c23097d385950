with places as (
    select accident_id, sea_area, port_distance::varchar as port_distance, time_of_day, waters
    from {{ source('derived', 'accident_places') }}
),

weather as (
    select * from {{ source('derived', 'accident_weather') }}
),

findings as (
    select columns(*)::varchar from {{ ref('int_text_findings') }}
),

links as (
    select * from {{ ref('int_ship_links') }}
),

-- The lower precedence wins. What was measured or computed goes before the report, which goes before the rest.
candidates as (
    select *, 2 as precedence from {{ ref('int_accident_values') }}

    union all by name
    select accident_id, 'wind_speed' as field, wind_speed::varchar as value, wind_source as source, 1 as precedence from weather
    union all by name
    select accident_id, 'wave_height' as field, wave_height::varchar as value, wave_source as source, 1 as precedence from weather

    union all by name
    select *, 'position' as source, if(field = 'waters', 3, 1) as precedence
    from (unpivot places on columns(* exclude (accident_id)) into name field value value)

    union all by name
    select accident_id, ship_no, 'imo' as field, imo::varchar as value, 'register' as source, 3 as precedence,
        'linked by ' || link_method as method
    from links

    {% for field in ['ship_type', 'gross_tonnage', 'class_society', 'year_built'] -%}
    union all by name
    select accident_id, ship_no, '{{ field }}' as field, {{ field }}::varchar as value, {{ field }}_source as source, 3 as precedence,
        if({{ field }}_source = 'imo_number', 'estimated', 'linked by ' || link_method) as method
    from links
    {% endfor %}
    union all by name
    select *, 'narrative' as source, 4 as precedence
    from (unpivot findings on columns(* exclude (accident_id)) into name field value value)
),

best as (
    select accident_id, coalesce(ship_no, 0) as ship_no, field, value, source, record_no, method
    from candidates
    where value is not null
    qualify row_number() over (partition by accident_id, coalesce(ship_no, 0), field order by precedence) = 1
)

select * from {{ with_corrections('best') }}
