{{ config(materialized='ephemeral') }}

with latest as (
    select
        day,
        mmsi,
        max(mid) as mid,
        {% for field in ['imo', 'name', 'call_sign', 'ship_type', 'cargo'] -%}
        -- AIS pads its text with @.
        nullif(trim(arg_max({{ field }}, (delivery, row)), '@ '), '') as {{ field }},
        {% endfor %}
    from {{ source('ais', 'particulars') }}
    group by day, mmsi
)

select
    day, mmsi, mid, name, call_sign,
    nullif(try_cast(replace(imo, 'IMO', '') as bigint), 0) as imo,
    {% for field in ['ship_type', 'cargo'] -%}
    nullif(coalesce(try_cast(replace({{ field }}, ',', '.') as integer), {{ field }}_words.code), 0) as {{ field }},
    {% endfor %}
from latest
{% for field in ['ship_type', 'cargo'] -%}
left join {{ ref('ais_type_words') }} as {{ field }}_words on {{ field }}_words.word = lower({{ field }})
{% endfor %}
