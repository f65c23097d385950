with reported as (
    select * from {{ ref('int_accident_values') }}
),

places as (
    select accident_id, sea_area, port_distance::varchar as port_distance, time_of_day, waters
    from {{ ref('stg_places__accidents') }}
),

weather as (
    select * from {{ ref('stg_weather__accidents') }}
),

findings as (
    select accident_id, wind_speed::varchar as wind_speed, wave_height::varchar as wave_height, accident_type, type_is_learnt
    from {{ ref('int_text_findings') }}
),

links as (
    select * from {{ ref('int_ship_links') }}
),

variables as (
    select * from {{ ref('stg_home__variables') }}
),

losses as (
    select accident_id from reported where field = 'total_loss' and value = 'yes'
),

-- Reported values that the rest of the record contradicts. They give way to the position or the narrative.
doubts as (
    select accident_id, 'waters' as field, 'the position is on the open sea' as doubt
    from reported
    inner join places using (accident_id)
    where field = 'waters' and value = 'inland' and places.waters = 'open_sea'
    union all
    select accident_id, 'accident_type', 'the ship was lost, and the narrative tells how'
    from reported
    semi join losses using (accident_id)
    where field = 'accident_type' and value = 'occupational'
),

-- The lower precedence wins. What was measured or computed goes before the report, which goes before the rest.
candidates as (
    select reported.*, if(doubt is null, 2, 5) as precedence, doubt from reported left join doubts using (accident_id, field)

    union all by name
    select *, 0 as precedence from {{ ref('int_accident_outcomes') }}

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
    select accident_id, field, value, 'narrative' as source, 4 as precedence,
        if(field = 'accident_type' and type_is_learnt, 'learnt', null) as method
    from (unpivot findings on wind_speed, wave_height, accident_type into name field value value)
    -- The story of a lost ship dwells on its crew.
    where not (value = 'occupational' and accident_id in (from losses))

    union all by name
    -- One text that cites a factor outweighs others that do not, and 'cited' sorts first.
    select accident_id, factor as field, min(state) as value, 'narrative' as source, 4 as precedence
    from {{ ref('fct_text_factors') }}
    where accident_id is not null and factor in (select name from variables where from_text)
    group by accident_id, factor
),

-- Registers and text speak in Highsea's states, which must not mix with those that a source keeps.
kept as (
    select accident_id, name as field from {{ ref('int_accidents') }}, variables where is_mapped and own and built_in
),

best as (
    select
        accident_id,
        coalesce(ship_no, 0) as ship_no,
        field,
        value,
        source,
        record_no,
        coalesce(if(doubt is null, max(doubt) over rivals, null), method) as method
    from candidates
    where value is not null and not (precedence in (3, 4) and (accident_id, field) in (select (accident_id, field) from kept))
    window rivals as (partition by accident_id, coalesce(ship_no, 0), field)
    qualify row_number() over (partition by accident_id, coalesce(ship_no, 0), field order by precedence) = 1
)

select * from {{ with_corrections('best') }}
